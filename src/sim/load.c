#include "sim/load.h"

#include <stdlib.h>
#include <string.h>

enum { WINDOW_VALUES = 1 << 18 };

bool sim_load_cells(gridstep_sim *sim, core_start start, gridstep_error *err)
{
    const sim_group *group = sim->group;
    start.states = sim->job.rule->states;
    sim_touch(sim);
    sim->is_lost = !group->backend->start(group->cells, 0, sim->member, 1, &start, err);
    return !sim->is_lost;
}

bool sim_write_values(gridstep_sim *sim, int array, int64_t first, int64_t count,
                      const void *values, gridstep_error *err)
{
    const sim_group *group = sim->group;
    sim_touch(sim);
    sim->is_lost =
        !group->backend->write(group->cells, sim->member, array, first, count, values, err);
    return !sim->is_lost;
}

bool sim_compute_array(sim_group *group, int array, gridstep_error *err)
{
    return group->backend->start(group->cells, array, 0, group->count, NULL, err);
}

/* Reads the values once, in order. */
static bool stream(sim_targets to, core_type type, core_read_fn *read, void *owner, int source,
                   gridstep_error *err)
{
    const core_model *model = to.sims[0]->job.model;
    const int64_t cells = core_array_cells(model, to.array);
    void *window = malloc((size_t)BASE_MIN(cells, WINDOW_VALUES) * sizeof(double));
    if (!window) return base_out_of_memory(err);
    bool ok = true;
    for (int64_t first = 0; ok && first < cells; first += WINDOW_VALUES) {
        const int64_t count = BASE_MIN(cells - first, WINDOW_VALUES);
        ok = read(owner, source, first, count, window, err);
        if (ok) core_convert_all(type, core_array_type(model, to.array), window, count);
        for (size_t i = 0; ok && i < to.count; i++)
            ok = sim_write_values(to.sims[i], to.array, first, count, window, err);
    }
    free(window);
    for (size_t i = 0; !ok && i < to.count; i++) to.sims[i]->is_lost = true;
    return ok;
}

bool sim_load_array(sim_targets to, const core_state *from, int source, gridstep_error *err)
{
    return stream(to, core_array_type(from->job.model, source), from->read, from->owner, source,
                  err);
}

/* ---- Snapshots ---- */

typedef struct {
    archive_array *stored;
    size_t item_size;
} saved_array;

static bool read_saved(void *owner, int array, int64_t first, int64_t count, void *values,
                       gridstep_error *err)
{
    (void)array;
    const saved_array *saved = owner;
    return archive_read(saved->stored, (uint64_t)first * saved->item_size, values,
                        (size_t)count * saved->item_size, err);
}

bool sim_load_saved_array(sim_targets to, archive *a, const char *prefix, const core_model *saved,
                          int source, gridstep_error *err)
{
    saved_array from = {.item_size = core_item_size(saved, source)};
    const bool ok = snapshot_open_array(a, prefix, saved, source, &from.stored, err) &&
                    stream(to, core_array_type(saved, source), read_saved, &from, source, err) &&
                    archive_check_array(from.stored, err);
    archive_close_array(from.stored);
    return ok;
}

/* ---- Files ---- */

/* Adds to a failure the line of the model that names the file. */
static bool blame_file(const core_array_spec *array, gridstep_error *err)
{
    const char *place = array->file_place;
    const int prefix = place ? (int)strcspn(place, "\n") : 0;
    return place &&
           base_fail(err, err->status, "%.*s%s%s", prefix, place, err->message, place + prefix);
}

bool sim_open_array_file(const core_model *model, int array, formats_array_file *file,
                         gridstep_error *err)
{
    return formats_open_array(model, array, file, err) || blame_file(&model->arrays[array], err);
}

typedef struct {
    const formats_array_file *file;
    npy_items items;
} array_file;

static bool read_file(void *owner, int array, int64_t first, int64_t count, void *values,
                      gridstep_error *err)
{
    (void)first;
    array_file *from = owner;
    return formats_read_values(from->file, &from->items, count, values, err) ||
           blame_file(&from->file->model->arrays[array], err);
}

bool sim_load_array_file(sim_targets to, formats_array_file *file, gridstep_error *err)
{
    const core_model *model = to.sims[0]->job.model;
    bool ok = file->model || sim_open_array_file(model, to.array, file, err);
    array_file from = {file, {&file->in, file->header}};
    ok = ok && stream(to, core_array_type(model, to.array), read_file, &from, to.array, err) &&
         (npy_items_end(&from.items, to.sims[0]->logger, err) ||
          blame_file(&model->arrays[to.array], err));
    npy_items_free(&from.items);
    base_input_close(&file->in);
    return ok;
}
