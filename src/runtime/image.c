#include "runtime/image.h"

#include <stdlib.h>
#include <string.h>

device_range runtime_render_range(const runtime_ops *ops, uint64_t items)
{
    const device_profile *profile = device_describe(ops->device);
    if (!profile->is_gpu) return runtime_ops_range(ops, items);
    const uint64_t groups = base_ceil_div(items, ops->group_size);
    return (device_range){BASE_CLAMP(groups, 1, profile->gpu.render_groups), ops->group_size};
}

size_t runtime_blocks_of(const runtime_image *e)
{
    return (size_t)e->count[CORE_X] * e->count[CORE_Y];
}

bool runtime_load_sampling(runtime_ops *ops, const core_sampling *sampling, uint64_t used,
                           const void *colours, size_t colour_bytes, runtime_image *e,
                           gridstep_error *err)
{
    const uint64_t first = base_round_up(used, sizeof(int64_t));
    e->colours = first;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        e->count[axis] = (uint32_t)sampling->count[axis];
        e->edges[axis] = e->colours;
        e->colours += sizeof(int64_t) * (e->count[axis] + 1);
    }
    const size_t bytes = e->colours - first + colour_bytes;
    char *tables = calloc(bytes, 1);
    if (!tables) return base_out_of_memory(err);
    for (int axis = 0; axis < CORE_AXES; axis++)
        memcpy(tables + (e->edges[axis] - first), sampling->edges[axis],
               sizeof(int64_t) * (e->count[axis] + 1));
    if (colours) memcpy(tables + (e->colours - first), colours, colour_bytes);
    const bool ok = runtime_ops_reserve(ops, first + bytes, err) &&
                    device_write(ops->device, ops->staging, first, tables, bytes, err);
    free(tables);
    return ok;
}

bool runtime_read_pixels(const runtime_ops *ops, const runtime_image *e, core_pixel *pixels,
                         gridstep_error *err)
{
    return device_read(ops->device, ops->staging, e->pixels, pixels,
                       runtime_blocks_of(e) * sizeof *pixels, err);
}
