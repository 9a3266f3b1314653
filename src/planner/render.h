/* The programs that render and edit a grid. They are built only for a run that needs them. */
#ifndef PLANNER_RENDER_H
#define PLANNER_RENDER_H

#include <kernels/shared/volume.h>

#include "base/text.h"
#include "core/code.h"

void planner_cells_view_source(size_t group_size, base_text *source);
void planner_field_view_source(core_type type, size_t group_size, base_text *source);
void planner_voxels_source(core_type type, size_t group_size, base_text *source);
void planner_rays_source(volume_mode mode, size_t group_size, base_text *source);

#endif
