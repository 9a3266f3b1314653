/* What rules and models share in making a picture on an OpenCL device. It is made in the staging
 * buffer of whoever holds the cells. */
#ifndef RUNTIME_IMAGE_H
#define RUNTIME_IMAGE_H

#include "core/sampling.h"
#include "runtime/ops.h"

/* `exposure` in kernels/common/lens.cl. */
typedef struct {
    uint64_t edges[CORE_AXES], colours, pixels;
    uint32_t count[CORE_AXES];
} runtime_image;

#define RUNTIME_BY_VALUE(value) ((device_argument){&(value), sizeof(value)})

/* The launch for a kernel of a picture, which wants far more work-items on a GPU than the others.
 */
device_range runtime_render_range(const runtime_ops *ops, uint64_t items);

size_t runtime_blocks_of(const runtime_image *e);

/* Puts the edges and then the colours behind the first `used` bytes, in one transfer. */
bool runtime_load_sampling(runtime_ops *ops, const core_sampling *sampling, uint64_t used,
                           const void *colours, size_t colour_bytes, runtime_image *e,
                           gridstep_error *err);
bool runtime_read_pixels(const runtime_ops *ops, const runtime_image *e, core_pixel *pixels,
                         gridstep_error *err);

#endif
