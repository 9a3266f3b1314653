/* The geometry of a picture of a volume: the camera, the lamp and the outline of the box. */
#ifndef SIM_CAMERA_H
#define SIM_CAMERA_H

#include <kernels/shared/volume.h>

#include "gridstep.h"

/* The scene has its counts, its size and its background. `extent` is the box in any one unit. */
void sim_aim_camera(volume_scene *scene, const gridstep_view *view, const double extent[3]);

#endif
