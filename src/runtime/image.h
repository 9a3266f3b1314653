/* The buffer layout and transfers for rendering on a device, for rules and models alike. A picture
 * is made in the staging buffer of the runtime_ops that it is given. */
#ifndef RUNTIME_IMAGE_H
#define RUNTIME_IMAGE_H

#include <kernels/shared/image.h>

#include "core/sampling.h"
#include "runtime/ops.h"

#define RUNTIME_BY_VALUE(value) ((device_argument){&(value), sizeof(value)})

/* The launch range for a rendering kernel, which needs far more work-items on a GPU than other
 * kernels. */
device_range runtime_render_range(const runtime_ops *ops, uint64_t items);

size_t runtime_blocks_of(const runtime_image *e);

/* Puts the edges and then the colours behind the first `used` bytes, in one transfer. */
bool runtime_load_sampling(runtime_ops *ops, const core_sampling *sampling, uint64_t used,
                           const void *colours, size_t colour_bytes, runtime_image *e,
                           gridstep_error *err);
bool runtime_read_pixels(const runtime_ops *ops, const runtime_image *e, core_pixel *pixels,
                         gridstep_error *err);

#endif
