/* What the two stencil families for a CPU share. */
#ifndef PLANNER_STENCIL_CPU_H
#define PLANNER_STENCIL_CPU_H

#include "planner/stencil_source.h"

/* Costs are in the time of an operation on 32 bytes, as measured on AMD's Zen 3. */
enum { PLANNER_CPU_LAUNCH = 60000 };

/* What a kernel may keep in a core's second cache. Cores with AVX-512 have larger ones. */
static inline uint64_t planner_second_cache(const planner_stencil_job *job)
{
    return (uint64_t)(430 << 10) << job->target.has_avx512;
}

/* Of a vector of so many cells. The wider kind is as measured on Intel's Sapphire Rapids. */
static inline double planner_vector_cost(const codegen_stencil *stencil, uint64_t width)
{
    return width * planner_number_bytes(stencil) > PLANNER_VECTOR_BYTES ? 1.5 : 1;
}

/* Sharing and holding loads matters only for a light update, and it takes registers. */
static inline bool planner_is_light(const codegen_stencil *stencil)
{
    return stencil->operations < 40;
}

/* Threads are slow to wake, wait for the last of them, and find cells in each other's caches. */
static inline double planner_with_sharing(double step_cost, uint64_t threads, uint64_t depth)
{
    return threads > 1 ? 1.2 * step_cost + 4.0 * PLANNER_CPU_LAUNCH / (double)depth : step_cost;
}

/* The cost of a step with stencil_cpu.cl, or else stencil_rows.cl; infinite if neither will do. */
double planner_ring_cost(const planner_stencil_job *job);

#endif
