/* Steps a launch group of models that have passes. */
#ifndef STENCIL_PASSES_H
#define STENCIL_PASSES_H

#include "backends/pass_ops.h"
#include "compiler/codegen/passes.h"
#include "planner/passes.h"

typedef struct stencil_group stencil_group;

/* What a model with passes needs in place of a plan and the stepper's launches, and what any needs
 * for observer.c. */
typedef struct {
    planner_passes_options options;
    planner_passes plan;
    device_program *program; /* built when first needed */
    uint64_t every;          /* the steps between the observer's rows */
    uint64_t time_outs;      /* of all the members, as reported so far */
    device_buffer states[2], partials, flags, traces, scratch,
        rows;           /* see kernels/families/passes.cl */
    int current;        /* of the states */
    size_t state_bytes; /* of one member */
    char *copies; /* room for three copies of all the states; two arrive while the device goes on */

    /* Only for stencil_pass_ops. */
    codegen_pass *analysed;
    passes_partial *host_partials;
} stencil_passes;

/* Plans the kernel, unless it has been planned with these options last. */
bool stencil_passes_open(stencil_group *group, const planner_passes_options *options,
                         gridstep_error *err);
void stencil_passes_close(stencil_passes *passes);

/* The backend's `step`, for a model with passes. */
bool stencil_passes_step(stencil_group *group, runtime_run *run, backend_progress *members,
                         gridstep_error *err);

/* ---- The parts of that, from which single_passes.c makes these calls ---- */

extern const struct backend_pass_ops stencil_pass_ops;

/* Builds the program, and unless `steps` is 0 gives the device the members' states. */
bool stencil_passes_begin(stencil_group *group, const backend_progress *members, uint64_t steps,
                          gridstep_error *err);
bool stencil_passes_launch(stencil_group *group, uint64_t goal, uint32_t max_passes, bool marked,
                           runtime_run *run, gridstep_error *err);

/* These two need the last states in the first of the `copies`. */
bool stencil_passes_read_trace(const stencil_group *group, size_t member, char *to,
                               gridstep_error *err);
bool stencil_passes_end(stencil_group *group, runtime_run *run, backend_progress *members,
                        gridstep_error *err);

#endif
