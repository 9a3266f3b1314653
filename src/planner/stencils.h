/* Chooses among the kernel families that step models. They share the layouts of
 * codegen_stencil, and one kernel, kernels/common/tasks.cl, for which each supplies the function
 * that does one task. The sizes on which all members agree are compiled in. */
#ifndef PLANNER_STENCILS_H
#define PLANNER_STENCILS_H

#include "planner/stencil_plan.h"

/* NULL past the last family, which accepts every model without passes on every device. */
const planner_stencil_family *planner_stencil_family_at(size_t index);

/* As the family's `plan`, but it also sets plan->family, and declines a plan that does not fit. */
bool planner_stencil_plan_by(const planner_stencil_family *family, const planner_stencil_job *job,
                             planner_stencil_plan *plan);

/* Past this many unrolled operations, a GPU's build takes over a second more than the plainest. */
enum { PLANNER_SLOW_BUILD = 4000 };

/* The first of the plans with the fewest cycles, unless that is slow to build and the job is brief.
 * It has no family if all decline. */
planner_stencil_plan planner_stencil_choose(const planner_stencil_job *job);

/* For a plan of several steps a launch: makes another of the same family and layout, if that is
 * much quicker for job->steps_at_a_time. */
bool planner_stencil_refit(const planner_stencil_job *job, const planner_stencil_plan *plan,
                           planner_stencil_plan *other);

/* The source of kernels/ops/init.cl and reduce.cl. */
void planner_stencil_ops_source(const codegen_stencil *stencil, const codegen_layout *layout,
                                size_t group_size, base_text *source);

#endif
