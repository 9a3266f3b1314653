/* Changes some of the cells of a launch group of one, where they lie on the device. */
#include "backends/sparse/patches.h"

#include <stdlib.h>

#include "backends/sparse/render.h"

/* Lays out the tiles in the staging buffer, as kernels/ops/patch.cl wants them. */
static bool stage(runtime_ops *ops, const core_tiles *tiles, gridstep_error *err)
{
    int64_t(*corners)[CORE_AXES] = calloc(tiles->count, sizeof *corners);
    if (!corners) return base_out_of_memory(err);
    for (size_t i = 0; i < tiles->count; i++) {
        corners[i][CORE_X] = tiles->tiles[i].x;
        corners[i][CORE_Y] = tiles->tiles[i].y;
    }
    const size_t word_bytes = tiles->count * core_tile_words(tiles) * sizeof *tiles->words;
    const size_t corner_bytes = tiles->count * sizeof *corners;
    const bool ok = runtime_ops_reserve(ops, word_bytes + corner_bytes, err) &&
                    device_write(ops->device, ops->staging, 0, tiles->words, word_bytes, err) &&
                    device_write(ops->device, ops->staging, word_bytes, corners, corner_bytes, err);
    free(corners);
    return ok;
}

static bool prepare(runtime_ops *ops, const core_patch *patch, gridstep_error *err)
{
    return sparse_render_build(ops, err) && (!patch->tiles.count || stage(ops, &patch->tiles, err));
}

typedef struct {
    int64_t left, top, right, bottom;
} sides;

static sides sides_of(core_box box, int64_t x, int64_t y)
{
    return (sides){box.origin[CORE_X] - x, box.origin[CORE_Y] - y, core_box_end(box, CORE_X) - x,
                   core_box_end(box, CORE_Y) - y};
}

/* ---- Boxes ---- */

/* Cells far from the box go into tiles instead, if the rule can have them. */
static bool reach(sparse_group *group, core_box wanted, gridstep_error *err)
{
    const core_box held = dense_buffers_box(&group->bits, 0);
    if (core_box_contains(held, wanted)) return true;
    const core_box larger = dense_box_around(group->config.members, core_box_union(held, wanted));
    if (group->plane != RUNTIME_BOXES && core_box_area(larger) > 2 * core_box_area(held) + 0x1p24)
        return sparse_group_change(group, err);
    return dense_buffers_move(&group->bits, &larger, true, err);
}

static bool patch_box(sparse_group *group, const core_patch *patch, gridstep_error *err)
{
    dense_buffers *bits = &group->bits;
    runtime_ops *ops = &bits->ops;
    dense_plain cells;
    if (!prepare(ops, patch, err) || !dense_buffers_edit(bits, &cells, err)) return false;
    if (group->config.job.grows) group->safe_steps = 0;

    const core_box erased = core_box_intersect(patch->erased, dense_buffers_box(bits, 0));
    const dense_entry entry = *cells.entries;
    const sides box = sides_of(erased, entry.origin[CORE_X], entry.origin[CORE_Y]);
    const size_t count = patch->tiles.count;
    return (core_box_is_empty(erased) ||
            device_launch(ops->view_program, "erase_box",
                          runtime_render_range(ops, (uint64_t)core_box_area(erased) / 64),
                          DEVICE_ARGUMENTS(DEVICE_BUFFER(cells.buffer), RUNTIME_BY_VALUE(entry),
                                           DEVICE_U32(cells.planes), RUNTIME_BY_VALUE(box)),
                          false, err)) &&
           (!count ||
            device_launch(ops->view_program, "patch_box",
                          runtime_render_range(ops, count * CORE_TILE_SIDE),
                          DEVICE_ARGUMENTS(DEVICE_BUFFER(cells.buffer), RUNTIME_BY_VALUE(entry),
                                           DEVICE_U32(cells.planes), DEVICE_BUFFER(ops->staging),
                                           DEVICE_U32(count)),
                          false, err));
}

/* ---- Tiles ---- */

static bool make_room(sparse_tiles *sparse, size_t tiles, gridstep_error *err)
{
    sparse_pool *pool = &sparse->pool;
    if (!sparse_pool_read_counters(pool, err)) return false;
    if (pool->counters.spare >= pool->counters.taken + tiles) return true;
    sparse->round = sparse->round_steps = 0;
    bool ok = sparse_pool_collect(pool, 0, err);
    while (ok && pool->counters.spare < tiles) ok = sparse_pool_grow(pool, err);
    return ok;
}

static bool patch_tiles(sparse_tiles *sparse, const core_patch *patch, gridstep_error *err)
{
    sparse_pool *pool = &sparse->pool;
    runtime_ops *ops = &pool->ops;
    const size_t count = patch->tiles.count;
    if (!make_room(sparse, count, err) || !prepare(ops, patch, err)) return false;
    sparse_pool_drop_bookmarks(pool);
    sparse->round_steps = 0;
    sparse->awake += count;

    const int side = pool->stepper.current, planes = patch->tiles.planes - 1;
    const device_buffer cells = pool->stepper.buffers[side];
    const sides box = sides_of(patch->erased, 0, 0);
    return (core_box_is_empty(patch->erased) ||
            device_launch(
                ops->view_program, "erase_tiles", runtime_render_range(ops, pool->capacity),
                DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), DEVICE_BUFFER(cells),
                                 DEVICE_U32(side), DEVICE_U32(planes), RUNTIME_BY_VALUE(box)),
                false, err)) &&
           device_launch(ops->view_program, "patch_tiles", runtime_render_range(ops, count),
                         DEVICE_ARGUMENTS(SPARSE_POOL_ARGUMENTS(pool), DEVICE_BUFFER(cells),
                                          DEVICE_U32(side), DEVICE_U32(planes),
                                          DEVICE_BUFFER(ops->staging), DEVICE_U32(count)),
                         false, err) &&
           sparse_pool_read_counters(pool, err);
}

bool sparse_patch_group(sparse_group *group, const core_patch *patch, gridstep_error *err)
{
    if (!group->is_sparse && !reach(group, patch->box, err)) return false;
    sparse_group_touch(group);
    return group->is_sparse ? patch_tiles(&group->sparse, patch, err)
                            : patch_box(group, patch, err);
}
