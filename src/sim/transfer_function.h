/* What the values of a volume look like: which voxels they become, the colours and the opacities of
 * those, and where the surfaces lie. docs/how-to/volumes.md explains the defaults. */
#ifndef SIM_TRANSFER_FUNCTION_H
#define SIM_TRANSFER_FUNCTION_H

#include <kernels/shared/volume.h>

#include "core/voxels.h"
#include "formats/writers.h"

typedef struct {
    volume_mode mode;
    core_voxel_scale scale;
    double range[2]; /* of the colours */
    double level;    /* of the upper surface, or of what is clear */
} sim_transfer_function;

/* Also sets the scene's colours, `levels` and `clear`. `values` is the range of those shown. */
sim_transfer_function sim_choose_transfer_function(const formats_view *view, const double values[2],
                                                   volume_scene *scene);

#endif
