/* The voxels that a launch group's last picture of a volume was drawn from. They are kept so that a
 * turn of the camera costs only the rays. */
#ifndef SIM_VOXEL_CACHE_H
#define SIM_VOXEL_CACHE_H

#include <stdlib.h>

#include "core/model.h"
#include "runtime/volume.h"

/* {0} holds none. */
typedef struct {
    const gridstep_sim *sim; /* whose array was measured, or NULL */
    uint64_t changes;        /* its count of them at the time */
    int array;
    core_block block;
    double range[2];

    bool has_voxels;
    core_voxel_scale scale;
    volume_grid grid;
    runtime_volume device;
    uint16_t *host;
} sim_voxel_cache;

static inline void sim_voxel_cache_close(sim_voxel_cache *cache)
{
    runtime_volume_close(&cache->device);
    free(cache->host);
}

#endif
