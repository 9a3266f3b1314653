#include "engine/core/exposure.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GPU_GROUPS = 1 << 14 };

device_range engine_camera_range(const engine_ops *ops, uint64_t items)
{
    if (!device_describe(ops->device)->is_gpu) return engine_ops_range(ops, items);
    const uint64_t groups = base_ceil_div(items, ops->group_size);
    return (device_range){BASE_CLAMP(groups, 1, MOST_GPU_GROUPS), ops->group_size};
}

size_t engine_blocks_of(const engine_exposure *e)
{
    return (size_t)e->count[MODEL_X] * e->count[MODEL_Y];
}

bool engine_load_lens(engine_ops *ops, const model_lens *lens, uint64_t used, const void *colours,
                      size_t colour_bytes, engine_exposure *e, gridstep_error *err)
{
    const uint64_t first = base_round_up(used, sizeof(int64_t));
    e->colours = first;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        e->count[axis] = (uint32_t)lens->count[axis];
        e->edges[axis] = e->colours;
        e->colours += sizeof(int64_t) * (e->count[axis] + 1);
    }
    const size_t bytes = e->colours - first + colour_bytes;
    char *tables = calloc(bytes, 1);
    if (!tables) return base_out_of_memory(err);
    for (int axis = 0; axis < MODEL_AXES; axis++)
        memcpy(tables + (e->edges[axis] - first), lens->edges[axis],
               sizeof(int64_t) * (e->count[axis] + 1));
    if (colours) memcpy(tables + (e->colours - first), colours, colour_bytes);
    const bool ok = engine_ops_reserve(ops, first + bytes, err) &&
                    device_write(ops->device, ops->staging, first, tables, bytes, err);
    free(tables);
    return ok;
}

bool engine_read_pixels(const engine_ops *ops, const engine_exposure *e, model_pixel *pixels,
                        gridstep_error *err)
{
    return device_read(ops->device, ops->staging, e->pixels, pixels,
                       engine_blocks_of(e) * sizeof *pixels, err);
}
