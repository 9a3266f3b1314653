#include "engine/rules/plain.h"

#include <stdlib.h>
#include <string.h>

#include "engine/rules/tally.h"

/* As in kernels/ops/soup.cl. */
typedef struct {
    uint64_t threshold, seed;
    uint32_t corner[MODEL_AXES], size[MODEL_AXES];
    uint32_t states, unused;
} recipe;

engine_entry engine_entry_of(model_box box)
{
    return (engine_entry){.origin = {box.origin[MODEL_X], box.origin[MODEL_Y]},
                          .size = {(uint32_t)box.size[MODEL_X], (uint32_t)box.size[MODEL_Y]}};
}

model_box engine_entry_box(const engine_entry *entry)
{
    return (model_box){{entry->origin[MODEL_X], entry->origin[MODEL_Y]},
                       {entry->size[MODEL_X], entry->size[MODEL_Y]}};
}

static uint64_t bytes_in(model_box box, int planes)
{
    return 8 * model_row_words(box) * (uint64_t)planes * (uint64_t)box.size[MODEL_Y];
}

static device_range range_of(const engine_ops *ops, const engine_entry *entries, uint32_t count)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++)
        bytes = BASE_MAX(bytes, bytes_in(engine_entry_box(&entries[i]), 1));
    return engine_share_range(ops->device, ops->group_size, bytes / 8, count);
}

/* ---- Starting ---- */

typedef struct {
    device_context *device;
    engine_plain to;
    const engine_entry *entry;
    int source_planes;
} upload;

static bool write_band(const upload *up, model_box band, const uint64_t *rows, gridstep_error *err)
{
    model_box above = band;
    above.size[MODEL_Y] = band.origin[MODEL_Y] - up->entry->origin[MODEL_Y];
    return device_write(up->device, up->to.buffer,
                        up->entry->start + bytes_in(above, up->to.planes), rows,
                        bytes_in(band, up->to.planes), err);
}

static bool upload_band(void *context, model_box band, const uint64_t *rows, gridstep_error *err)
{
    const upload *up = context;
    if (up->source_planes == up->to.planes) return write_band(up, band, rows, err);
    uint64_t *fitted = calloc(bytes_in(band, up->to.planes), 1);
    if (!fitted) return base_out_of_memory(err);
    const size_t words = model_row_words(band);
    const size_t from = words * (size_t)up->source_planes, to = words * (size_t)up->to.planes;
    for (size_t y = 0; y < (size_t)band.size[MODEL_Y]; y++)
        memcpy(fitted + y * to, rows + y * from, BASE_MIN(from, to) * sizeof *rows);
    const bool ok = write_band(up, band, fitted, err);
    free(fitted);
    return ok;
}

static bool load(engine_ops *ops, engine_plain to, const engine_entry *entry,
                 const engine_start *start, gridstep_error *err)
{
    model_box box = start->box;
    box.origin[MODEL_X] = entry->origin[MODEL_X];
    box.size[MODEL_X] = entry->size[MODEL_X];
    return model_each_band(start->cells, box, upload_band,
                           &(upload){ops->device, to, entry, start->cells.planes}, err);
}

static recipe recipe_of(const engine_start *start, const engine_entry *entry)
{
    const model_soup *soup = &start->soup;
    recipe made = {soup->threshold, soup->seed, .states = (uint32_t)start->states};
    for (int axis = 0; soup->threshold && axis < MODEL_AXES; axis++) {
        made.corner[axis] = (uint32_t)(soup->box.origin[axis] - entry->origin[axis]);
        made.size[axis] = (uint32_t)soup->box.size[axis];
    }
    return made;
}

/* A member that is to have no soup is cleared. */
static bool pour_soups(engine_ops *ops, engine_plain to, uint32_t first, uint32_t count,
                       const engine_start *starts, gridstep_error *err)
{
    if (to.count == 1 && !starts->soup.threshold)
        return device_clear(ops->device, to.buffer,
                            bytes_in(engine_entry_box(to.entries), to.planes), err);
    recipe *recipes = calloc(count, sizeof *recipes);
    if (!recipes) return base_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++) recipes[i] = recipe_of(&starts[i], &to.entries[first + i]);
    const bool ok =
        engine_ops_reserve(ops, count * sizeof *recipes, err) &&
        device_write(ops->device, ops->staging, 0, recipes, count * sizeof *recipes, err) &&
        device_launch(ops->program, "soup", range_of(ops, to.entries + first, count),
                      DEVICE_ARGUMENTS(DEVICE_BUFFER(to.buffer), DEVICE_BUFFER(to.table),
                                       DEVICE_U32(first), DEVICE_U32(to.planes),
                                       DEVICE_BUFFER(ops->staging)),
                      false, err);
    free(recipes);
    return ok;
}

bool engine_plain_start(engine_ops *ops, engine_plain to, uint32_t first, uint32_t count,
                        const engine_start *starts, gridstep_error *err)
{
    bool ok = pour_soups(ops, to, first, count, starts, err);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = starts[i].soup.threshold || load(ops, to, &to.entries[first + i], &starts[i], err);
    return ok;
}

/* ---- Copying ---- */

static bool crop(engine_ops *ops, engine_plain from, uint32_t first, engine_plain to,
                 gridstep_error *err)
{
    return device_launch(ops->program, "crop", range_of(ops, to.entries, to.count),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(from.buffer), DEVICE_BUFFER(from.table),
                                          DEVICE_U32(first), DEVICE_BUFFER(to.buffer),
                                          DEVICE_BUFFER(to.table), DEVICE_U32(to.planes)),
                         false, err);
}

bool engine_plain_crop(engine_ops *ops, engine_plain from, engine_plain to, gridstep_error *err)
{
    return crop(ops, from, 0, to, err);
}

bool engine_plain_fold(engine_ops *ops, engine_plain from, device_buffer to, engine_seams seams,
                       gridstep_error *err)
{
    return device_launch(ops->program, "fold", range_of(ops, from.entries, from.count),
                         DEVICE_ARGUMENTS(DEVICE_BUFFER(from.buffer), DEVICE_BUFFER(to),
                                          DEVICE_BUFFER(from.table), DEVICE_U32(from.planes),
                                          DEVICE_U32(seams.kinds[MODEL_X]),
                                          DEVICE_U32(seams.kinds[MODEL_Y])),
                         false, err);
}

bool engine_plain_read(engine_ops *ops, engine_plain cells, uint32_t member, model_box box,
                       uint64_t *rows, gridstep_error *err)
{
    if (model_box_is_empty(model_box_intersect(box, engine_entry_box(&cells.entries[member]))))
        return true;
    /* Whole rows with no rim are in the buffer just as they are wanted. */
    const engine_entry *own = &cells.entries[member];
    model_box above = engine_entry_box(own);
    if (!own->rim[MODEL_X] && !own->rim[MODEL_Y] && box.size[MODEL_X] == above.size[MODEL_X] &&
        model_box_contains(above, box)) {
        above.size[MODEL_Y] = box.origin[MODEL_Y] - above.origin[MODEL_Y];
        return device_read(ops->device, cells.buffer, own->start + bytes_in(above, cells.planes),
                           rows, bytes_in(box, cells.planes), err);
    }
    /* The staging buffer holds a table of one entry, and then the cells. */
    engine_entry entry = engine_entry_of(box);
    entry.start = 128;
    const uint64_t bytes = bytes_in(box, cells.planes);
    return engine_ops_reserve(ops, entry.start + bytes, err) &&
           device_write(ops->device, ops->staging, 0, &entry, sizeof entry, err) &&
           crop(ops, cells, member,
                (engine_plain){ops->staging, ops->staging, &entry, 1, cells.planes}, err) &&
           device_read(ops->device, ops->staging, entry.start, rows, bytes, err);
}

/* ---- Counting ---- */

bool engine_plain_census(engine_ops *ops, engine_plain cells, bool hashes, model_census *censuses,
                         gridstep_error *err)
{
    const device_range range = range_of(ops, cells.entries, cells.count);
    const size_t bytes = range.groups * cells.count * sizeof(engine_tally);
    engine_tally *tallies = malloc(bytes + 1);
    if (!tallies) return base_out_of_memory(err);
    const bool ok =
        engine_ops_reserve(ops, bytes, err) &&
        device_launch(ops->program, "census", range,
                      DEVICE_ARGUMENTS(DEVICE_BUFFER(cells.buffer), DEVICE_BUFFER(cells.table),
                                       DEVICE_U32(cells.planes), DEVICE_U32(hashes),
                                       DEVICE_BUFFER(ops->staging)),
                      false, err) &&
        device_read(ops->device, ops->staging, 0, tallies, bytes, err);
    for (uint32_t i = 0; ok && i < cells.count; i++) {
        censuses[i] = (model_census){0};
        for (size_t g = 0; g < range.groups; g++)
            engine_tally_add(&censuses[i], &tallies[i * range.groups + g]);
    }
    free(tallies);
    return ok;
}
