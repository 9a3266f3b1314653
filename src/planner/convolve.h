/* Plans the convolutions among a model's passes, for kernels/common/convolve.cl. The members of a
 * launch group have weights of the same sides. */
#ifndef PLANNER_CONVOLVE_H
#define PLANNER_CONVOLVE_H

#include "planner/passes.h"

/* The cells times operations of the longest convolution, or 0. */
uint64_t planner_convolution_work(const codegen_stencil *stencil);

/* Adds any limit on registers that they need, which comes before the prelude. */
void planner_limit_convolutions(const planner_stencil_job *job, base_text *source);

/* Adds the function of each such pass to the plan's source, and sets its scratch_bytes. */
void planner_add_convolutions(const planner_stencil_job *job, planner_passes *plan);

#endif
