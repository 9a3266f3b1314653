/* The cost model that the two stencil families for a CPU share. */
#ifndef PLANNER_STENCIL_CPU_H
#define PLANNER_STENCIL_CPU_H

#include "planner/stencil_source.h"

/* The cost of an operation on a vector of `width` cells. */
static inline double planner_vector_cost(const planner_stencil_job *job, uint64_t width)
{
    return width * planner_number_bytes(job->stencil) > PLANNER_VECTOR_BYTES
               ? job->target.cpu.wide_vector_cost
               : 1;
}

/* Whether an update is so short that keeping its loads in registers is worth those registers. */
static inline bool planner_is_light(const codegen_stencil *stencil)
{
    return stencil->operations < 40;
}

/* Adds the cost of threads: they are slow to wake, wait for the slowest, and find cells in each
 * other's caches. */
static inline double planner_with_sharing(const device_cpu_profile *cpu, double step_cost,
                                          uint64_t threads, uint64_t depth)
{
    return threads > 1 ? cpu->shared_slowdown * step_cost + cpu->shared_launch_cost / (double)depth
                       : step_cost;
}

/* The cost of a step with stencil_cpu.cl, or else stencil_rows.cl; infinite if neither will do. */
double planner_ring_cost(const planner_stencil_job *job);

#endif
