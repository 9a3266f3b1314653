#include "engine/rules/tile_changes.h"

#include <stdlib.h>
#include <string.h>

enum {
    PASSES_PER_PRUNING = 16,
    /* Passing over this many entries of the list costs about as much as working on one tile. */
    ENTRIES_PER_TILE = 16,
};

/* No round has the number 0, which to the kernels means all tiles. */
static engine_bookmark bookmark_at(const engine_atlas *atlas, uint32_t round)
{
    return (engine_bookmark){.round = BASE_MAX(round, 1), .entries = atlas->changes.entries};
}

/* A bookmark that nobody comes back to would keep the list long for ever. It is dropped once that
 * may have cost as much as going over all the tiles. */
static uint32_t oldest_round_wanted(engine_atlas *atlas)
{
    engine_changes *c = &atlas->changes;
    uint32_t oldest = UINT32_MAX;
    for (engine_bookmark *b = c->bookmarks; b < c->bookmarks + BASE_COUNT(c->bookmarks); b++) {
        if (c->entries - b->entries > ENTRIES_PER_TILE * (uint64_t)atlas->capacity) b->round = 0;
        if (b->round) oldest = BASE_MIN(oldest, b->round);
    }
    return oldest;
}

static bool prune(engine_atlas *atlas, gridstep_error *err)
{
    engine_ops *ops = &atlas->ops;
    const uint32_t count = atlas->ledger.changed;
    const size_t bytes = count * sizeof(uint32_t);
    if (!engine_ops_reserve(ops, bytes, err) ||
        !device_copy(ops->device, atlas->numbers, 3 * sizeof(uint32_t) * atlas->capacity,
                     ops->staging, 0, bytes, err))
        return false;
    atlas->ledger.changed = 0;
    const bool ok = engine_atlas_write_ledger(atlas, err) &&
                    engine_atlas_launch(
                        atlas, "prune", count,
                        DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(atlas), DEVICE_BUFFER(ops->staging),
                                         DEVICE_U32(count), DEVICE_U32(oldest_round_wanted(atlas))),
                        err) &&
                    engine_atlas_read_ledger(atlas, err);
    atlas->changes.is_incomplete |= !ok;
    return ok;
}

/* Comes before each pass over the list, and may drop any bookmark. */
static bool begin_pass(engine_atlas *atlas, gridstep_error *err)
{
    engine_changes *c = &atlas->changes;
    if (c->is_incomplete) engine_atlas_drop_bookmarks(atlas);
    c->entries += atlas->ledger.changed;
    return !atlas->ledger.changed || ++c->passes % PASSES_PER_PRUNING || prune(atlas, err);
}

/* ---- Counting ---- */

/* The caller frees *findings, of which there is one for each entry of the list. */
static bool find_changed(engine_atlas *atlas, uint32_t since, engine_finding **findings,
                         gridstep_error *err)
{
    engine_ops *ops = &atlas->ops;
    const size_t count = atlas->ledger.changed, bytes = count * sizeof **findings;
    if (!count) return true;
    *findings = malloc(bytes);
    return (*findings || base_out_of_memory(err)) &&
           engine_ops_reserve(ops, atlas->capacity * sizeof **findings, err) &&
           engine_atlas_launch(atlas, "census", count,
                               DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(atlas),
                                                ENGINE_ATLAS_CELLS(atlas),
                                                DEVICE_U32(atlas->stepper.current),
                                                DEVICE_U32(since), DEVICE_BUFFER(ops->staging)),
                               err) &&
           device_read(ops->device, ops->staging, 0, *findings, bytes, err);
}

bool engine_tiles_count(engine_atlas *atlas, engine_tile_totals *totals, uint32_t round,
                        model_census *censuses, gridstep_error *err)
{
    if (!begin_pass(atlas, err)) return false;
    const uint32_t members = atlas->lineup->job.members;
    engine_bookmark *bookmark = &atlas->changes.bookmarks[0];
    engine_finding *findings = NULL;
    bool ok = bookmark->round ? find_changed(atlas, bookmark->round, &findings, err)
                              : engine_tile_totals_reset(totals, members, atlas->capacity, err) &&
                                    engine_atlas_find_all(atlas, &findings, err);
    const size_t count = bookmark->round ? atlas->ledger.changed : atlas->ledger.found;
    for (size_t i = 0; ok && i < count; i++) {
        const engine_finding *f = &findings[i];
        ok = !f->number || engine_tile_totals_set(totals, f->number, f->member, &f->sum, err);
    }
    free(findings);
    *bookmark = ok ? bookmark_at(atlas, round) : (engine_bookmark){0};
    for (uint32_t i = 0; ok && i < members; i++) censuses[i] = engine_tile_totals_of(totals, i);
    return ok;
}

/* ---- Waking ----
 * A round leaves a tile as it is if the last round of the same length did, and nothing within reach
 * has changed since that began. What came between does not matter. */

void engine_tiles_stepped(engine_atlas *atlas, uint32_t steps, uint32_t round)
{
    atlas->changes.bookmarks[steps] = bookmark_at(atlas, round - 1);
}

bool engine_tiles_wake(engine_atlas *atlas, uint32_t steps, uint32_t round, gridstep_error *err)
{
    if (!begin_pass(atlas, err)) return false;
    memset(atlas->ledger.counts, 0, sizeof atlas->ledger.counts);
    atlas->ledger.stalled_at = 0;
    if (!engine_atlas_write_ledger(atlas, err)) return false;
    const engine_bookmark last = atlas->changes.bookmarks[steps];
    const uint32_t reach = steps * (uint32_t)atlas->lineup->rules[0]->radius;
    return engine_atlas_launch(atlas, "rouse", last.round ? atlas->ledger.changed : atlas->capacity,
                               DEVICE_ARGUMENTS(ENGINE_ATLAS_ARGUMENTS(atlas),
                                                ENGINE_ATLAS_CELLS(atlas), DEVICE_U32(reach),
                                                DEVICE_U32(last.round), DEVICE_U32(round)),
                               err);
}
