/* The part of a launch group that the kernel for passes works with. */
#ifndef STENCIL_PASS_STATE_H
#define STENCIL_PASS_STATE_H

#include "backends/pass_ops.h"
#include "compiler/codegen/passes.h"
#include "planner/passes.h"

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

#endif
