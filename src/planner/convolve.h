/* Plans the convolutions among a model's passes, for kernels/common/convolve.cl. The members of a
 * launch group have weights of the same sides. */
#ifndef PLANNER_CONVOLVE_H
#define PLANNER_CONVOLVE_H

#include "planner/stencil_plan.h"

/* The cells times operations of the longest convolution, or 0. */
uint64_t planner_convolution_work(const codegen_stencil *stencil);

/* Adds the function of each such pass, for `groups` work-groups a member. Returns the bytes of
 * scratch that they need. */
uint64_t planner_add_convolutions(const planner_stencil_job *job, size_t groups, base_text *source);

#endif
