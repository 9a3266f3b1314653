#include "backends/dense/edit.h"

#include <stdlib.h>

#include "backends/dense/render.h"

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

bool dense_patch_upload(runtime_ops *ops, const core_patch *patch, gridstep_error *err)
{
    return dense_render_build(ops, err) && (!patch->tiles.count || stage(ops, &patch->tiles, err));
}

dense_sides dense_sides_of(core_box box, int64_t x, int64_t y)
{
    return (dense_sides){box.origin[CORE_X] - x, box.origin[CORE_Y] - y,
                         core_box_end(box, CORE_X) - x, core_box_end(box, CORE_Y) - y};
}

bool dense_patch_box(dense_buffers *buffers, const core_patch *patch, gridstep_error *err)
{
    runtime_ops *ops = &buffers->ops;
    dense_plain cells;
    if (!dense_patch_upload(ops, patch, err) || !dense_buffers_edit(buffers, &cells, err))
        return false;

    const core_box erased = core_box_intersect(patch->erased, dense_buffers_box(buffers, 0));
    const dense_entry entry = *cells.entries;
    const dense_sides box = dense_sides_of(erased, entry.origin[CORE_X], entry.origin[CORE_Y]);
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
