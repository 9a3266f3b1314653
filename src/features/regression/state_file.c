/* Opens a saved state of any format, without a device and without looking for its rule. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "features/regression/state.h"
#include "formats/vti.h"
#include "sim/snapshot.h"

/* ---- Snapshots ---- */

static bool read_member(void *holder, int field, int64_t first, int64_t count, void *values,
                        gridstep_error *err)
{
    const regression_state_file *file = holder;
    const size_t size = core_type_size(file->state.model->type);
    return archive_read(file->members[field], (uint64_t)first * size, values, (size_t)count * size,
                        err);
}

bool regression_state_open_saved(regression_state_file *file, archive *a, const char *prefix,
                                 const core_model *model, gridstep_error *err)
{
    regression_state *state = &file->state;
    *state = (regression_state){archive_name(a), model, read_member, file};
    for (int i = 0; model && i < model->field_count; i++)
        if (!snapshot_open_array(a, prefix, model, i, &file->members[i], err)) return false;
    if (model) return true;
    if (!snapshot_get_grid(a, &state->domain, &(int){0}, err) ||
        !snapshot_open_cells(a, prefix, &file->cells, err))
        return false;
    state->cells = snapshot_cells_rows(file->cells);
    state->live = snapshot_cells_box(file->cells);
    return true;
}

static bool open_snapshot(regression_state_file *file, gridstep_error *err)
{
    return archive_open(&file->in, &file->archive, err) && archive_verify(file->archive, err) &&
           sim_saved_model(file->archive, &file->model, err) &&
           regression_state_open_saved(file, file->archive, "", file->model, err);
}

/* ---- Arrays ---- */

static bool read_values(void *holder, int field, int64_t first, int64_t count, void *values,
                        gridstep_error *err)
{
    (void)err;
    const regression_state_file *file = holder;
    const size_t size = core_type_size(file->model->type);
    memcpy(values, (const char *)file->values[field] + (size_t)first * size, (size_t)count * size);
    return true;
}

static bool begin_arrays(regression_state_file *file, gridstep_error *err)
{
    file->model = core_model_new();
    file->state = (regression_state){file->in.name, file->model, read_values, file};
    return file->model || base_out_of_memory(err);
}

/* A size that the file cannot hold is the file's fault, and not this machine's. */
static bool make_room(regression_state_file *file, int field, gridstep_error *err)
{
    const base_input *in = &file->in;
    if (base_input_lacks(in, (uint64_t)core_array_cells(file->model, field)))
        return npy_fail_as_short(in, err);
    const size_t bytes = sim_array_bytes(file->model, field);
    if (base_memory_has((double)bytes * (field + 1))) file->values[field] = malloc(bytes + 1);
    return file->values[field] || base_fail(err, GRIDSTEP_NO_MEMORY, "%s: no memory for %s",
                                            in->name, base_bytes((double)bytes).text);
}

/* One that loses nothing, or refuses what it cannot hold. */
static core_type type_for(const npy_header *header)
{
    const size_t size = header->item_size;
    switch (header->kind) {
    case 'b': return CORE_UINT8;
    case 'u': return size == 1 ? CORE_UINT8 : size == 4 ? CORE_FLOAT64 : CORE_INT32;
    case 'i': return CORE_INT32;
    default: return size <= sizeof(float) ? CORE_FLOAT32 : CORE_FLOAT64;
    }
}

static bool take_shape(regression_state_file *file, const npy_header *header, gridstep_error *err)
{
    core_model *model = file->model;
    if (header->axes < 1 || header->axes > CORE_MAX_AXES)
        return base_invalid(err, "%s: the array has %d axes, but a state has one to three",
                            file->in.name, header->axes);
    model->axes = header->axes;
    model->type = type_for(header);
    model->field_count = model->array_count = 1;
    model->arrays[0] = (core_array_spec){.axis = CORE_NONE};
    uint64_t bound = 1;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        model->size[axis] = axis < header->axes ? header->shape[header->axes - 1 - axis] : 1;
        bound = base_saturating_mul(bound, (uint64_t)BASE_MAX(model->size[axis], 1));
    }
    return bound <= CORE_MAX_CELLS ||
           base_invalid(err, "%s: an array is limited to 2^48 values", file->in.name);
}

static bool open_npy(regression_state_file *file, base_warner warner, gridstep_error *err)
{
    npy_header header = {0};
    if (!begin_arrays(file, err) || !npy_read_header(&file->in, &header, err) ||
        !take_shape(file, &header, err) || !make_room(file, 0, err))
        return false;
    formats_array_file array = {file->in, header, file->model};
    const bool ok = formats_read_array(&array, warner, file->values[0], err);
    file->in = array.in;
    return ok;
}

static bool open_vti(regression_state_file *file, gridstep_error *err)
{
    if (!begin_arrays(file, err) || !formats_read_vti_header(&file->in, file->model, err))
        return false;
    for (int i = 0; i < file->model->field_count; i++)
        if (!make_room(file, i, err) ||
            !formats_read_vti_field(&file->in, file->model, file->values[i], err))
            return false;
    return base_input_finish(&file->in, err);
}

/* ---- Patterns ---- */

void regression_state_place(regression_state_file *file, const core_domain *domain)
{
    if (file->archive) return;
    core_cells *cells = &file->pattern.cells;
    core_pattern_corner(&file->pattern, domain, cells->shift);
    file->state.cells = core_cells_rows(cells);
    file->state.live = core_cells_box(cells);
}

static bool open_pattern(regression_state_file *file, base_warner warner, gridstep_error *err)
{
    file->is_picture = base_input_starts_with(&file->in, "\x89PNG");
    if (!formats_read(&file->in, warner, &file->pattern, err)) return false;
    file->state = (regression_state){file->in.name, .domain = core_pattern_grid(&file->pattern)};
    if (file->is_picture) core_domain_resize(&file->state.domain, file->pattern.size);
    regression_state_place(file, &file->state.domain);
    return true;
}

/* ---- Any ---- */

bool regression_state_open(regression_state_file *file, const char *path, base_warner warner,
                           gridstep_error *err)
{
    base_input *in = &file->in;
    if (!formats_open(path, in, err)) return false;
    if (archive_recognises(in)) return open_snapshot(file, err);
    if (base_input_starts_with(in, FORMATS_NPY_MAGIC)) return open_npy(file, warner, err);
    if (formats_is_vti(in)) return open_vti(file, err);
    if (!sim_is_model(in)) return open_pattern(file, warner, err);
    return base_invalid(err, "%s is a model, not a saved state; `gridstep run` can write one",
                        in->name);
}

void regression_state_close(regression_state_file *file)
{
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) {
        archive_close_array(file->members[i]);
        free(file->values[i]);
    }
    snapshot_close_cells(file->cells);
    archive_close(file->archive);
    core_pattern_free(&file->pattern);
    core_model_free(file->model);
    base_input_close(&file->in);
    *file = (regression_state_file){0};
}
