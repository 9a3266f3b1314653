/* Renders a volume on a device, in the stages of kernels/shared/volume.h. */
#ifndef RUNTIME_VOLUME_H
#define RUNTIME_VOLUME_H

#include <kernels/shared/volume.h>

#include "core/sampling.h"
#include "core/voxels.h"
#include "runtime/ops.h"

/* Values on a device. */
typedef struct {
    device_context *device;
    device_buffer buffer;
    core_type type;
    volume_layout layout;
} runtime_array;

/* Start it as {0}. It serves one device. */
typedef struct {
    runtime_ops ops; /* its program makes voxels, and `staging` gets the pixels */
    core_type type;  /* that the program takes */
    device_program *rays[VOLUME_CUBES + 1];
    device_buffer voxels, bricks, scene;
} runtime_volume;

/* Finds the range of the finite values, which is the wrong way round if there are none. */
bool runtime_volume_measure(runtime_volume *volume, const runtime_array *array,
                            const volume_grid *grid, double range[2], gridstep_error *err);

/* Makes the voxels. */
bool runtime_volume_load(runtime_volume *volume, const runtime_array *array,
                         const volume_grid *grid, const core_voxel_scale *scale,
                         gridstep_error *err);

/* Draws the voxels that were made last. The rows of `pixels` start `pitch` bytes apart. */
bool runtime_volume_draw(runtime_volume *volume, const volume_scene *scene, volume_mode mode,
                         uint8_t *pixels, size_t pitch, gridstep_error *err);

void runtime_volume_close(runtime_volume *volume);

#endif
