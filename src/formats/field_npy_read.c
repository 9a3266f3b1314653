/* Reads a .npy array of any numbers into one of a model's arrays. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "formats/fields.h"

/* A constant's one axis alone, or else all the model's. */
static npy_header expected_shape(const core_model *model, int only_axis)
{
    if (only_axis != CORE_NONE) return (npy_header){.axes = 1, .shape = {model->size[only_axis]}};
    npy_header header = {.axes = model->axes};
    for (int axis = 0; axis < model->axes; axis++)
        header.shape[model->axes - 1 - axis] = model->size[axis];
    return header;
}

/* Whether NumPy would spread this array over the grid with its values along that axis. */
static bool broadcasts_along(const npy_header *header, const core_model *model, int only_axis)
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
    const core_model *model = file->model;
    const core_array_spec *spec = &model->arrays[file->array];
    const npy_header *found = &file->header, expected = expected_shape(model, spec->axis);
    if (found->axes == expected.axes &&
        memcmp(found->shape, expected.shape, sizeof expected.shape) == 0)
        return true;
    if (spec->axis != CORE_NONE && broadcasts_along(found, model, spec->axis)) return true;
    const char *meaning = model->axes > 1 ? ", with x last" : "";
    return base_invalid(err, "%s: the array has the shape %s, but %s '%s' needs %s%s",
                        file->in.name, npy_shape_text(found).text,
                        file->array < model->field_count ? "field" : "constant", spec->name,
                        npy_shape_text(&expected).text,
                        spec->axis == CORE_NONE ? meaning : meanings[spec->axis]);
}

bool formats_open_array(const core_model *model, int array, formats_array_file *file,
                        gridstep_error *err)
{
    *file = (formats_array_file){.model = model, .array = array};
    base_input *in = &file->in;
    if (!base_input_open(in, model->arrays[array].file, err)) return false;
    if (!base_input_starts_with(in, FORMATS_NPY_MAGIC)) {
        const npy_header wanted = expected_shape(model, model->arrays[array].axis);
        return formats_open_text_array(file, &wanted, err) && check_shape(file, err);
    }
    return npy_read_header(in, &file->header, err) && check_shape(file, err) &&
           (!base_input_is_short(in, npy_data_bytes(&file->header)) || npy_fail_as_short(in, err));
}

static bool has_type(const npy_header *header, core_type type)
{
    const npy_header own = npy_header_of(type);
    return header->kind == own.kind && header->item_size == own.item_size &&
           (header->big_endian == own.big_endian || own.item_size == 1);
}

static core_type type_of(const formats_array_file *file)
{
    return core_array_type(file->model, file->array);
}

/* Rounds to a real type. False if an integer type cannot hold the value, or float16 overflows. */
static bool store(core_type type, long double value, void *values, int64_t position)
{
    switch (type) {
    case CORE_FLOAT32: ((float *)values)[position] = (float)value; return true;
    case CORE_FLOAT64: ((double *)values)[position] = (double)value; return true;
    default: break;
    }
    if (type != CORE_FLOAT16 && !(fabsl(value) <= 0x1p31)) return false;
    const core_bits bits = core_bits_of(type, (double)value);
    memcpy((char *)values + (size_t)position * core_type_size(type), &bits, core_type_size(type));
    const double stored = core_value_of(type, bits);
    return type == CORE_FLOAT16 ? isfinite(stored) || !isfinite(value) : stored == value;
}

/* `position` is in C order. */
static bool refuse(const formats_array_file *file, int64_t position, long double value,
                   gridstep_error *err)
{
    base_str index = {""};
    for (int i = file->header.axes; i--; position /= file->header.shape[i])
        index = base_strf("%s%" PRId64 "%s", i ? ", " : "", position % file->header.shape[i],
                          index.text);
    const bool is_complex = file->header.kind == 'c' && isnan(value);
    return base_invalid(err, "%s: the value at [%s] is %s, which the model's %s cannot hold",
                        file->in.name, index.text,
                        is_complex ? "complex" : base_strf("%.17Lg", value).text,
                        core_type_name(type_of(file)));
}

static bool convert_values(const formats_array_file *file, npy_run run, void *values,
                           gridstep_error *err)
{
    const npy_header *header = &file->header;
    if (has_type(header, type_of(file))) {
        memcpy(values, run.bytes, (size_t)run.count * header->item_size);
        return true;
    }
    const bool is_double = has_type(header, CORE_FLOAT64); /* NumPy's default, so made quick */
    for (int64_t i = 0; i < run.count; i++, run.bytes += header->item_size) {
        double plain = 0;
        if (is_double) memcpy(&plain, run.bytes, sizeof plain);
        const long double value = is_double ? plain : npy_value(header, run.bytes);
        if ((header->kind == 'c' && isnan(value)) || !store(type_of(file), value, values, i))
            return refuse(file, run.first + i, value, err);
    }
    return true;
}

bool formats_read_values(const formats_array_file *file, npy_items *items, int64_t count,
                         void *values, gridstep_error *err)
{
    npy_run run;
    for (char *to = values; count; count -= run.count) {
        if (!npy_items_take(items, count, &run, err) || !convert_values(file, run, to, err))
            return false;
        to += (size_t)run.count * core_type_size(type_of(file));
    }
    return true;
}

bool formats_read_array(formats_array_file *file, base_logger logger, void *values,
                        gridstep_error *err)
{
    npy_items items = {&file->in, file->header};
    const bool ok = formats_read_values(file, &items, core_array_cells(file->model, file->array),
                                        values, err) &&
                    npy_items_end(&items, logger, err);
    npy_items_free(&items);
    return ok;
}
