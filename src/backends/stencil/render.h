/* Pictures of a field on an OpenCL device. */
#ifndef STENCIL_RENDER_H
#define STENCIL_RENDER_H

#include "backends/fields.h"
#include "formats/fields.h"
#include "runtime/image.h"

/* The means of a field's blocks. They last until the staging buffer's next use. */
typedef struct {
    runtime_ops *ops;
    core_type type;
    runtime_image image;
} stencil_means;

/* Does as a reference_averager does, for the plane that the view shows. */
bool stencil_means_take(stencil_means *means, backend_array_place place, const formats_view *view,
                        const core_sampling *sampling, int64_t stride, double range[2],
                        gridstep_error *err);
bool stencil_means_read(const stencil_means *means, double *values, gridstep_error *err);
bool stencil_means_tint(const stencil_means *means, const double range[2],
                        const core_palette *palette, core_pixel *pixels, gridstep_error *err);

#endif
