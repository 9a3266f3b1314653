/* Steps a launch group of models that have passes. */
#ifndef STENCIL_PASSES_H
#define STENCIL_PASSES_H

#include "backends/backend.h"
#include "planner/passes.h"

typedef struct stencil_group stencil_group;

/* What a model with passes needs in place of a plan and the stepper's launches. */
typedef struct {
    planner_passes plan;
    device_buffer states[2], partials, traces; /* see kernels/families/passes.cl */
    int current;                               /* of the states */
    size_t state_bytes;                        /* of one member */
    char *copies; /* room for three copies of all the states; two arrive while the device goes on */
} stencil_passes;

bool stencil_passes_open(stencil_group *group, gridstep_error *err);
void stencil_passes_close(stencil_passes *passes);

/* The backend's `step`, for a model with passes. */
bool stencil_passes_step(stencil_group *group, runtime_run *run, backend_progress *members,
                         gridstep_error *err);

#endif
