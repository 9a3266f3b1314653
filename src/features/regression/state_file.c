#include "features/regression/state_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "formats/table.h"
#include "formats/vti.h"
#include "sim/model_input.h"

/* ---- Snapshots ---- */

static bool read_member(void *owner, int field, int64_t first, int64_t count, void *values,
                        gridstep_error *err)
{
    const regression_state_file *file = owner;
    const size_t size = core_item_size(file->state.job.model, field);
    return archive_read(file->members[field], (uint64_t)first * size, values, (size_t)count * size,
                        err);
}

bool regression_state_open_saved(regression_state_file *file, archive *a, const char *prefix,
                                 core_model *model, gridstep_error *err)
{
    core_state *state = &file->state;
    *state = (core_state){.job.model = model, .read = read_member, .owner = file};
    for (int i = 0; model && i < model->field_count; i++)
        if (!snapshot_open_array(a, prefix, model, i, &file->members[i], err)) return false;
    if (model) return true;
    if (!snapshot_get_grid(a, &state->job.domain, &(int){0}, err) ||
        !snapshot_open_cells(a, prefix, &file->cells, err))
        return false;
    state->cells = snapshot_cells_rows(file->cells);
    state->live = snapshot_cells_box(file->cells);
    return true;
}

static bool open_snapshot(regression_state_file *file, gridstep_error *err)
{
    return archive_open(&file->in, &file->archive, err) && archive_verify(file->archive, err) &&
           sim_saved_model(file->archive, false, &file->model, err) &&
           regression_state_open_saved(file, file->archive, "", file->model, err);
}

/* ---- Arrays ---- */

static bool begin_arrays(regression_state_file *file, gridstep_error *err)
{
    file->model = core_model_new();
    file->state =
        (core_state){.job.model = file->model, .read = core_values_read, .owner = file->spans};
    return file->model || base_out_of_memory(err);
}

/* A size that the file cannot hold is the file's fault, and not this machine's. */
static bool make_room(regression_state_file *file, int field, gridstep_error *err)
{
    const base_input *in = &file->in;
    if (base_input_is_short(in, (uint64_t)core_array_cells(file->model, field)))
        return npy_fail_as_short(in, err);
    const size_t bytes = core_array_bytes(file->model, field);
    file->spans[field] = (core_values){.end = core_array_cells(file->model, field),
                                       .item_size = core_item_size(file->model, field)};
    if (base_memory_fits((double)bytes * (field + 1)))
        file->spans[field].values = malloc(bytes + 1);
    return file->spans[field].values || base_fail(err, GRIDSTEP_NO_MEMORY, "%s: no memory for %s",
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

static bool open_npy(regression_state_file *file, base_logger logger, gridstep_error *err)
{
    npy_header header = {0};
    if (!begin_arrays(file, err) || !npy_read_header(&file->in, &header, err) ||
        !take_shape(file, &header, err) || !make_room(file, 0, err))
        return false;
    formats_array_file array = {file->in, header, file->model};
    const bool ok = formats_read_array(&array, logger, file->spans[0].values, err);
    file->in = array.in;
    return ok;
}

static bool open_vti(regression_state_file *file, gridstep_error *err)
{
    if (!begin_arrays(file, err) || !formats_read_vti_header(&file->in, file->model, err))
        return false;
    for (int i = 0; i < file->model->field_count; i++)
        if (!make_room(file, i, err) ||
            !formats_read_vti_field(&file->in, file->model, i, file->spans[i].values, err))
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

static bool open_pattern(regression_state_file *file, base_logger logger, gridstep_error *err)
{
    file->is_picture = formats_by_magic(&file->in) == FORMATS_PNG;
    if (!formats_read(&file->in, logger, &file->pattern, err)) return false;
    file->state = (core_state){.job.domain = core_pattern_grid(&file->pattern)};
    if (file->is_picture) core_domain_resize(&file->state.job.domain, file->pattern.size);
    regression_state_place(file, &file->state.job.domain);
    return true;
}

/* ---- Any ---- */

bool regression_state_open(regression_state_file *file, const char *path, base_logger logger,
                           gridstep_error *err)
{
    base_input *in = &file->in;
    if (!formats_open(path, in, err)) return false;
    if (archive_recognises(in)) return open_snapshot(file, err);
    if (formats_by_magic(in) == FORMATS_NPY) return open_npy(file, logger, err);
    if (formats_is_vti(in)) return open_vti(file, err);
    if (!sim_is_model(in)) return open_pattern(file, logger, err);
    return base_invalid(err, "%s is a model, not a saved state; `gridstep run` can write one",
                        in->name);
}

void regression_state_close(regression_state_file *file)
{
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) {
        archive_close_array(file->members[i]);
        free(file->spans[i].values);
    }
    snapshot_close_cells(file->cells);
    archive_close(file->archive);
    core_pattern_free(&file->pattern);
    core_model_free(file->model);
    base_input_close(&file->in);
    *file = (regression_state_file){0};
}
