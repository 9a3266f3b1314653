/* Pictures of a field on an OpenCL device. */
#ifndef ENGINE_FIELD_CAMERA_H
#define ENGINE_FIELD_CAMERA_H

#include "engine/core/exposure.h"
#include "engine/models/fields.h"
#include "formats/fields.h"

/* The means of a field's blocks. They last until the staging buffer's next use. */
typedef struct {
    engine_ops *ops;
    model_type type;
    engine_exposure exposure;
} engine_means;

/* Does as a reference_averager does, for the plane that the view shows. */
bool engine_means_take(engine_means *means, engine_array_place place, const formats_view *view,
                       const model_lens *lens, int64_t stride, double range[2],
                       gridstep_error *err);
bool engine_means_read(const engine_means *means, double *values, gridstep_error *err);
bool engine_means_tint(const engine_means *means, const double range[2],
                       const model_palette *palette, model_pixel *pixels, gridstep_error *err);

#endif
