/* Some CPUs are very slow at subnormal numbers. On such a CPU this samples a model's cells now and
 * then. While they meet subnormal numbers, launches use a second program, which gives the same bits
 * with the arithmetic of kernels/common/scaled.cl. */
#ifndef STENCIL_SUBNORMAL_CHECK_H
#define STENCIL_SUBNORMAL_CHECK_H

#include "backends/stencil/group.h"

/* Samples the cells if a sample is due, which waits for the queue. *steps comes in as the steps
 * left in the run, and is lowered to the steps that may be taken before the next call. */
bool stencil_watch_subnormals(stencil_group *group, const runtime_run *run, uint64_t *steps,
                              gridstep_error *err);

#endif
