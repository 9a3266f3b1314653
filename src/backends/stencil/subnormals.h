/* What subnormal_check.h keeps for a launch group. */
#ifndef STENCIL_SUBNORMALS_H
#define STENCIL_SUBNORMALS_H

#include "device/device.h"

/* Start it as {0}. */
typedef struct {
    bool are_slow;       /* on this device and in this model's type; if false, the rest is unused */
    bool are_met;        /* in the last sample, often enough to matter */
    bool uses_scaled;    /* for the launches to come */
    uint64_t steps, due; /* the steps so far, and the step of the next sample */
    double seconds_lost; /* to subnormal numbers before `scaled` was built, as estimated */
    device_program *scaled;
} stencil_subnormals;

#endif
