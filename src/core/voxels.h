/* How an array's values become the voxels of kernels/shared/volume.h. */
#ifndef CORE_VOXELS_H
#define CORE_VOXELS_H

#include "core/types.h"

/* A voxel is ((value - base) * factor - offset) * slope, rounded and clamped. `base` is only for
 * integers. `factor` is a power of two that keeps the rest from overflowing. */
typedef struct {
    int64_t base;
    double factor, offset, slope;
} core_voxel_scale;

/* The type in which that is computed. The scale's members are rounded to it first. */
static inline core_type core_voxel_arithmetic(core_type type)
{
    return type == CORE_FLOAT64 ? CORE_FLOAT64 : CORE_FLOAT32;
}

#endif
