/* Reads a .npy array of any numbers into one of a model's arrays. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/fields.h"
#include "formats/formats.h"

static bool fail_as_short(const base_input *in, gridstep_error *err)
{
    return base_input_ok(in, err) &&
           base_invalid(err, "%s: the file ends before the array does; is it cut short?", in->name);
}

/* A constant's one axis alone, or else all the model's. */
static npy_header expected_shape(const model_stencil *model, int only_axis)
{
    if (only_axis != MODEL_NONE) return (npy_header){.axes = 1, .shape = {model->size[only_axis]}};
    npy_header header = {.axes = model->axes};
    for (int axis = 0; axis < model->axes; axis++)
        header.shape[model->axes - 1 - axis] = model->size[axis];
    return header;
}

/* Whether NumPy would spread this array over the grid with its values along that axis. */
static bool broadcasts_along(const npy_header *header, const model_stencil *model, int only_axis)
{
    bool fits = header->axes > only_axis && header->axes <= model->axes;
    for (int axis = 0; fits && axis < header->axes; axis++)
        fits =
            header->shape[header->axes - 1 - axis] == (axis == only_axis ? model->size[axis] : 1);
    return fits;
}

static bool check_shape(const formats_array_file *file, gridstep_error *err)
{
    static const char *const meanings[] = {", one value for each x", ", one value for each y",
                                           ", one value for each z"};
    const model_stencil *model = file->model;
    const model_array_spec *spec = &model->arrays[file->array];
    const npy_header *found = &file->header, expected = expected_shape(model, spec->axis);
    if (found->axes == expected.axes &&
        memcmp(found->shape, expected.shape, sizeof expected.shape) == 0)
        return true;
    if (spec->axis != MODEL_NONE && broadcasts_along(found, model, spec->axis)) return true;
    const char *meaning = model->axes > 1 ? ", with x last" : "";
    return base_invalid(err, "%s: the array has the shape %s, but %s '%s' needs %s%s",
                        file->in.name, npy_shape_text(found).text,
                        file->array < model->field_count ? "field" : "constant", spec->name,
                        npy_shape_text(&expected).text,
                        spec->axis == MODEL_NONE ? meaning : meanings[spec->axis]);
}

/* A pipe's length is not known until it has been read. */
static bool check_length(const formats_array_file *file, gridstep_error *err)
{
    const base_input *in = &file->in;
    struct stat info;
    if (fstat(in->fd, &info) != 0 || !S_ISREG(info.st_mode)) return true;
    const int64_t left = info.st_size - lseek(in->fd, 0, SEEK_CUR) + (in->end - in->at);
    return left / (int64_t)file->header.item_size >= model_array_cells(file->model, file->array) ||
           fail_as_short(in, err);
}

bool formats_open_array(const model_stencil *model, int array, formats_array_file *file,
                        gridstep_error *err)
{
    *file = (formats_array_file){.model = model, .array = array};
    base_input *in = &file->in;
    if (!base_input_open(in, model->arrays[array].file, err)) return false;
    if (!base_input_starts_with(in, FORMATS_NPY_MAGIC))
        return base_input_ok(in, err) &&
               base_invalid(err, "%s: this is not a .npy file; write one with numpy.save",
                            in->name);
    return npy_read_header(in, &file->header, err) && check_shape(file, err) &&
           check_length(file, err);
}

static bool has_type(const npy_header *header, model_type type)
{
    const npy_header own = npy_header_of(type);
    return header->kind == own.kind && header->item_size == own.item_size &&
           (header->big_endian == own.big_endian || own.item_size == 1);
}

static bool copy_values(base_input *in, char *values, size_t bytes, gridstep_error *err)
{
    for (size_t done = 0; done < bytes;) {
        if (!base_input_look(in, 1)) return fail_as_short(in, err);
        const size_t count = BASE_MIN(bytes - done, (size_t)(in->end - in->at));
        memcpy(values + done, in->at, count);
        in->at += count;
        done += count;
    }
    return true;
}

/* Follows the file's order through the array. */
typedef struct {
    int64_t index[MODEL_MOST_AXES], stride[MODEL_MOST_AXES]; /* in NumPy's order of axes */
    int64_t place;                                           /* in C order */
} cursor;

static cursor first_item(const npy_header *header)
{
    cursor c = {0};
    int64_t stride = 1;
    for (int i = header->axes - 1; i >= 0; stride *= header->shape[i--]) c.stride[i] = stride;
    return c;
}

static void advance(cursor *c, const npy_header *header)
{
    for (int n = 0; n < header->axes; n++) {
        const int i = header->fortran_order ? n : header->axes - 1 - n;
        c->place += c->stride[i];
        if (++c->index[i] < header->shape[i]) return;
        c->place -= c->index[i] * c->stride[i];
        c->index[i] = 0;
    }
}

/* Rounds once to a real type. False if an integer type cannot hold the value. */
static bool store(model_type type, long double value, void *values, int64_t place)
{
    switch (type) {
    case MODEL_FLOAT32: ((float *)values)[place] = (float)value; return true;
    case MODEL_FLOAT64: ((double *)values)[place] = (double)value; return true;
    case MODEL_INT32:
        return value >= INT32_MIN && value <= INT32_MAX &&
               (((int32_t *)values)[place] = (int32_t)value) == value;
    default:
        return value >= 0 && value <= UINT8_MAX &&
               (((uint8_t *)values)[place] = (uint8_t)value) == value;
    }
}

static bool refuse(const formats_array_file *file, const cursor *c, long double value,
                   gridstep_error *err)
{
    base_label index = {""};
    for (int i = 0; i < file->header.axes; i++)
        index = base_label_of("%s%s%" PRId64, index.text, i ? ", " : "", c->index[i]);
    const bool is_complex = file->header.kind == 'c' && isnan(value);
    return base_invalid(err, "%s: the value at [%s] is %s, which the model's %s cannot hold",
                        file->in.name, index.text,
                        is_complex ? "complex" : base_label_of("%.17Lg", value).text,
                        model_type_name(file->model->type));
}

static bool convert_values(formats_array_file *file, void *values, int64_t count,
                           gridstep_error *err)
{
    base_input *in = &file->in;
    const npy_header *header = &file->header;
    const size_t size = header->item_size;
    const bool is_double = has_type(header, MODEL_FLOAT64); /* NumPy's default, so made quick */
    cursor c = first_item(header);
    for (int64_t i = 0; i < count; i++, in->at += size, advance(&c, header)) {
        if ((size_t)(in->end - in->at) < size && base_input_look(in, size) < size)
            return fail_as_short(in, err);
        double plain = 0;
        if (is_double) memcpy(&plain, in->at, sizeof plain);
        const long double value = is_double ? plain : npy_value(header, in->at);
        if ((header->kind == 'c' && isnan(value)) ||
            !store(file->model->type, value, values, c.place))
            return refuse(file, &c, value, err);
    }
    return true;
}

bool formats_read_array(formats_array_file *file, base_warner warner, void *values,
                        gridstep_error *err)
{
    const npy_header *header = &file->header;
    const int64_t count = model_array_cells(file->model, file->array);
    const bool ok = has_type(header, file->model->type) && !header->fortran_order
                        ? copy_values(&file->in, values, (size_t)count * header->item_size, err)
                        : convert_values(file, values, count, err);
    if (ok && base_input_peek(&file->in) != BASE_INPUT_END)
        base_warn(warner, "%s: ignored the data after the array", file->in.name);
    return ok;
}
