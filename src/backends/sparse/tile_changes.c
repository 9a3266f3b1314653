#include "backends/sparse/tile_changes.h"

#include <stdlib.h>
#include <string.h>

enum {
    PASSES_PER_PRUNING = 16,
    /* Passing over this many entries of the list costs about as much as working on one tile. */
    ENTRIES_PER_TILE = 16,
};

/* No round has the number 0, which to the kernels means all tiles. */
static sparse_bookmark bookmark_at(const sparse_pool *pool, uint32_t round)
{
    return (sparse_bookmark){.round = BASE_MAX(round, 1), .entries = pool->changes.entries};
}

/* A bookmark that is never used again would keep the list long for ever. It is dropped once the
 * long list may have cost as much as one pass over all the tiles. */
static uint32_t oldest_round_wanted(sparse_pool *pool)
{
    sparse_changes *c = &pool->changes;
    uint32_t oldest = UINT32_MAX;
    for (sparse_bookmark *b = c->bookmarks; b < c->bookmarks + BASE_COUNT(c->bookmarks); b++) {
        if (c->entries - b->entries > ENTRIES_PER_TILE * (uint64_t)pool->capacity) b->round = 0;
        if (b->round) oldest = BASE_MIN(oldest, b->round);
    }
    return oldest;
}

static bool prune(sparse_pool *pool, gridstep_error *err)
{
    runtime_ops *ops = &pool->ops;
    const uint32_t count = pool->counters.changed;
    const size_t bytes = count * sizeof(uint32_t);
    if (!runtime_ops_reserve(ops, bytes, err) ||
        !device_copy(ops->device, pool->numbers,
                     SPARSE_CHANGED_LIST * sizeof(uint32_t) * pool->capacity, ops->staging, 0,
                     bytes, err))
        return false;
    pool->counters.changed = 0;
    const bool ok = sparse_pool_write_counters(pool, err) &&
                    sparse_pool_launch(
                        pool, "prune", count,
                        DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), DEVICE_BUFFER(ops->staging),
                                         DEVICE_U32(count), DEVICE_U32(oldest_round_wanted(pool))),
                        err) &&
                    sparse_pool_read_counters(pool, err);
    pool->changes.is_incomplete |= !ok;
    return ok;
}

/* Comes before each pass over the list, and may drop any bookmark. */
static bool begin_pass(sparse_pool *pool, gridstep_error *err)
{
    sparse_changes *c = &pool->changes;
    if (c->is_incomplete) sparse_pool_drop_bookmarks(pool);
    c->entries += pool->counters.changed;
    return !pool->counters.changed || ++c->passes % PASSES_PER_PRUNING || prune(pool, err);
}

/* ---- Counting ---- */

/* Gives a result for each entry of the list of changes. The caller frees *results. */
static bool find_changed(sparse_pool *pool, uint32_t since, sparse_tile_stats **results,
                         gridstep_error *err)
{
    runtime_ops *ops = &pool->ops;
    const size_t count = pool->counters.changed, bytes = count * sizeof **results;
    if (!count) return true;
    *results = malloc(bytes);
    return (*results || base_out_of_memory(err)) &&
           runtime_ops_reserve(ops, pool->capacity * sizeof **results, err) &&
           sparse_pool_launch(pool, "count_tiles", count,
                              DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), SPARSE_POOL_CELLS(pool),
                                               DEVICE_U32(pool->stepper.current), DEVICE_U32(since),
                                               DEVICE_BUFFER(ops->staging)),
                              err) &&
           device_read(ops->device, ops->staging, 0, *results, bytes, err);
}

bool sparse_tiles_count(sparse_pool *pool, sparse_tile_totals *totals, uint32_t round,
                        core_stats *member_stats, gridstep_error *err)
{
    if (!begin_pass(pool, err)) return false;
    const uint32_t members = pool->config->job.members;
    sparse_bookmark *bookmark = &pool->changes.bookmarks[0];
    sparse_tile_stats *results = NULL;
    bool ok = bookmark->round ? find_changed(pool, bookmark->round, &results, err)
                              : sparse_tile_totals_reset(totals, members, pool->capacity, err) &&
                                    sparse_pool_find_all(pool, &results, err);
    const size_t count = bookmark->round ? pool->counters.changed : pool->counters.found;
    for (size_t i = 0; ok && i < count; i++) {
        const sparse_tile_stats *f = &results[i];
        ok = !f->number || sparse_tile_totals_set(totals, f->number, f->member, &f->sum, err);
    }
    free(results);
    *bookmark = ok ? bookmark_at(pool, round) : (sparse_bookmark){0};
    for (uint32_t i = 0; ok && i < members; i++) member_stats[i] = sparse_tile_totals_of(totals, i);
    return ok;
}

/* ---- Waking ----
 * A round leaves a tile as it is if the last round of the same length did, and nothing within reach
 * has changed since that began. What came between does not matter. */

void sparse_tiles_stepped(sparse_pool *pool, uint32_t steps, uint32_t round)
{
    pool->changes.bookmarks[steps] = bookmark_at(pool, round - 1);
}

bool sparse_tiles_wake(sparse_pool *pool, uint32_t steps, uint32_t round, gridstep_error *err)
{
    if (!begin_pass(pool, err)) return false;
    memset(pool->counters.counts, 0, sizeof pool->counters.counts);
    pool->counters.stalled_at = 0;
    if (!sparse_pool_write_counters(pool, err)) return false;
    const sparse_bookmark last = pool->changes.bookmarks[steps];
    const uint32_t reach = steps * (uint32_t)pool->config->rules[0]->radius;
    return sparse_pool_launch(
        pool, "wake_tiles", last.round ? pool->counters.changed : pool->capacity,
        DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), SPARSE_POOL_CELLS(pool), DEVICE_U32(reach),
                         DEVICE_U32(last.round), DEVICE_U32(round)),
        err);
}
