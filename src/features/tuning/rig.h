/* The inside of a gridstep_rig. */
#ifndef TUNING_RIG_H
#define TUNING_RIG_H

#include "device/device.h"
#include "gridstep_rig.h"

struct gridstep_rig {
    device_context *device; /* NULL for the reference */
    base_warner warner;
};

#endif
