/* Pictures of a rule's cells on an OpenCL device. */
#ifndef ENGINE_CELL_CAMERA_H
#define ENGINE_CELL_CAMERA_H

#include "engine/core/exposure.h"
#include "engine/rules/atlas.h"

/* Builds the program of families_cells_view_source, unless it is there. */
bool engine_camera_build(engine_ops *ops, gridstep_error *err);

/* These two colour the blocks of a member, which must lie on its grid. */
bool engine_shoot_box(engine_ops *ops, engine_plain cells, uint32_t member, const model_lens *lens,
                      const model_inks *inks, model_pixel *pixels, gridstep_error *err);
bool engine_shoot_tiles(engine_atlas *atlas, uint32_t member, const model_lens *lens,
                        const model_inks *inks, model_pixel *pixels, gridstep_error *err);

#endif
