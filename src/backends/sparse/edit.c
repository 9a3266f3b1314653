/* Applies a patch to a lone member on the plane. */
#include "backends/dense/edit.h"

#include "backends/sparse/group.h"
#include "runtime/image.h"

static bool make_room(sparse_tiles *sparse, size_t tiles, gridstep_error *err)
{
    sparse_pool *pool = &sparse->pool;
    if (!sparse_pool_read_counters(pool, err)) return false;
    if (pool->counters.free_count >= pool->counters.taken + tiles) return true;
    sparse->round = sparse->round_steps = 0;
    bool ok = sparse_pool_collect(pool, 0, err);
    while (ok && pool->counters.free_count < tiles) ok = sparse_pool_grow(pool, err);
    return ok;
}

static bool patch_tiles(sparse_tiles *sparse, const core_patch *patch, gridstep_error *err)
{
    sparse_pool *pool = &sparse->pool;
    runtime_ops *ops = &pool->ops;
    const size_t count = patch->tiles.count;
    if (!make_room(sparse, count, err) || !dense_patch_upload(ops, patch, err)) return false;
    sparse_pool_drop_bookmarks(pool);
    sparse->round_steps = 0;
    sparse->awake += count;

    const int side = pool->stepper.current, planes = patch->tiles.planes - 1;
    const device_buffer cells = pool->stepper.buffers[side];
    const dense_sides box = dense_sides_of(patch->erased, 0, 0);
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

/* Cells far from the box are better kept in tiles than in a box that reaches them. */
static bool is_far_from_box(const dense_group *dense, core_box wanted)
{
    const core_box held = dense_buffers_box(&dense->buffers, 0);
    const core_box larger = dense_box_around(dense->config.members, core_box_union(held, wanted));
    return !core_box_contains(held, wanted) &&
           core_box_area(larger) > 2 * core_box_area(held) + 0x1p24;
}

bool sparse_patch(void *group, const core_patch *patch, gridstep_error *err)
{
    sparse_group *own = group;
    if (!own->is_tiled && own->dense.can_use_tiles && is_far_from_box(&own->dense, patch->box) &&
        !sparse_group_switch(own, err))
        return false;
    sparse_group_touch(own);
    return own->is_tiled ? patch_tiles(&own->sparse, patch, err)
                         : dense_backend.patch(&own->dense, patch, err);
}
