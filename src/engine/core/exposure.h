/* What rules and models share in making a picture on an OpenCL device. It is made in the staging
 * buffer of whoever holds the cells. */
#ifndef ENGINE_EXPOSURE_H
#define ENGINE_EXPOSURE_H

#include "engine/core/ops.h"
#include "model/lens.h"

/* `exposure` in kernels/common/lens.cl. */
typedef struct {
    uint64_t edges[MODEL_AXES], colours, pixels;
    uint32_t count[MODEL_AXES];
} engine_exposure;

#define ENGINE_BY_VALUE(value) ((device_argument){&(value), sizeof(value)})

/* The launch for a kernel of a picture, which wants far more work-items on a GPU than the others.
 */
device_range engine_camera_range(const engine_ops *ops, uint64_t items);

size_t engine_blocks_of(const engine_exposure *e);

/* Puts the edges and then the colours behind the first `used` bytes, in one transfer. */
bool engine_load_lens(engine_ops *ops, const model_lens *lens, uint64_t used, const void *colours,
                      size_t colour_bytes, engine_exposure *e, gridstep_error *err);
bool engine_read_pixels(const engine_ops *ops, const engine_exposure *e, model_pixel *pixels,
                        gridstep_error *err);

#endif
