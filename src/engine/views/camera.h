/* Pictures on an OpenCL device. They are made in the staging buffer of whoever holds the cells. */
#ifndef ENGINE_CAMERA_H
#define ENGINE_CAMERA_H

#include "engine/models/fields.h"
#include "engine/rules/atlas.h"
#include "formats/fields.h"

/* `exposure` in kernels/common/lens.cl. */
typedef struct {
    uint64_t edges[MODEL_AXES], colours, pixels;
    uint32_t count[MODEL_AXES];
} engine_exposure;

#define ENGINE_BY_VALUE(value) ((device_argument){&(value), sizeof(value)})

/* Builds the program of families_cells_view_source, unless it is there. */
bool engine_camera_build(engine_ops *ops, gridstep_error *err);

/* The launch for one of its kernels, which want far more work-items on a GPU than the others. */
device_range engine_camera_range(const engine_ops *ops, uint64_t items);

/* These two colour the blocks of a member, which must lie on its grid. */
bool engine_shoot_box(engine_ops *ops, engine_plain cells, uint32_t member, const model_lens *lens,
                      const model_inks *inks, model_pixel *pixels, gridstep_error *err);
bool engine_shoot_tiles(engine_atlas *atlas, uint32_t member, const model_lens *lens,
                        const model_inks *inks, model_pixel *pixels, gridstep_error *err);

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
