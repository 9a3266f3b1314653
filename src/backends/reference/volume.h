/* The twins of kernels/ops/render_voxels.cl and render_rays.cl. They also draw whatever has no
 * single buffer on a device. */
#ifndef REFERENCE_VOLUME_H
#define REFERENCE_VOLUME_H

#include <kernels/shared/volume.h>

#include "core/sampling.h"
#include "core/state.h"
#include "core/voxels.h"

/* Finds the range of a block's finite values, which is the wrong way round if there are none. */
bool reference_measure(const core_state *state, int array, core_block block, double range[2],
                       gridstep_error *err);

/* Reads the block once, a few megabytes at a time. */
bool reference_make_voxels(const core_state *state, int array, core_block block,
                           const volume_grid *grid, const core_voxel_scale *scale, uint16_t *voxels,
                           gridstep_error *err);

core_pixel reference_volume_pixel(const volume_scene *scene, volume_mode mode,
                                  const uint16_t *voxels, uint32_t column, uint32_t row);

#endif
