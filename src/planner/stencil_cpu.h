/* What the planners of a CPU's stencil kernels share. A cost is for a step, and its unit is that of
 * device_cpu_profile. */
#ifndef PLANNER_STENCIL_CPU_H
#define PLANNER_STENCIL_CPU_H

#include "planner/stencil_source.h"

enum {
    PLANNER_MAX_CPU_STEPS = 48,         /* in a launch, unless a tunable asks for more */
    PLANNER_MAX_CPU_SCRATCH = 64 << 20, /* bytes for a thread, even then */
};

/* What the tunable `shape` chooses from. The numbers are percentages of the default. */
typedef struct {
    uint64_t batch, x, cache;
    enum { PLANNER_ANY_KERNEL, PLANNER_WAVEFRONT, PLANNER_NO_WAVEFRONT } kernel;
} planner_cpu_option;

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

/* The cost of the model's update for a vector. In a wide one, each term waits for the one before.
 */
static inline double planner_update_cost(const codegen_stencil *stencil)
{
    return stencil->operations + (planner_is_wide(stencil) ? 10 * stencil->reads : 0);
}

/* Adds the cost of threads: they are slow to wake, wait for the slowest, and find cells in each
 * other's caches. */
static inline double planner_with_sharing(const device_cpu_profile *cpu, double step_cost,
                                          uint64_t threads, uint64_t depth)
{
    return threads > 1 ? cpu->shared_slowdown * step_cost + cpu->shared_launch_cost / (double)depth
                       : step_cost;
}

/* The size, at most `limit`, at which equal pieces cover `whole`. */
static inline uint64_t planner_even_piece(uint64_t whole, uint64_t limit, uint64_t unit)
{
    return base_round_up(base_ceil_div(whole, base_ceil_div(whole, BASE_MAX(limit, unit))), unit);
}

/* ---- stencil_cpu.c ---- */

/* The cells in a vector. */
uint64_t planner_cpu_width(const planner_stencil_job *job);

/* The threads that are worth waking, given the operations in a cell's update. */
uint64_t planner_cpu_threads(const planner_stencil_job *job, int operations);

/* Sets tile->planes, given its other sides. */
void planner_cut_planes(const planner_stencil_job *job, uint64_t threads, planner_extent *tile);

/* Whether the arrays are too large to stay in the caches from one launch to the next. */
bool planner_is_in_memory(const planner_stencil_job *job);

/* The cost of the family's best kernel; infinite if none will do. */
double planner_cpu_cost(const planner_stencil_job *job);

/* ---- stencil_ring.c and stencil_wavefront.c ---- */

/* Each returns its kernel's cost, which is infinite if it cannot take the job. Otherwise it also
 * makes the plan, unless that is NULL. */
double planner_ring(const planner_stencil_job *job, planner_cpu_option option,
                    planner_stencil_plan *plan);
double planner_wavefront(const planner_stencil_job *job, planner_cpu_option option,
                         planner_stencil_plan *plan);

#endif
