/* The families that step a cohort of models. They share one layout, that of codegen_stencil, and
 * one kernel, kernels/common/tasks.cl, for which each supplies what a work-group does with a piece
 * of a member. The sides on which all members agree are compiled in. */
#ifndef PLANNER_STENCILS_H
#define PLANNER_STENCILS_H

#include "compiler/codegen/stencil.h"
#include "planner/families.h"

typedef struct {
    planner_target target;
    const codegen_stencil *stencil;
    planner_pace pace;
    /* For tests, which want many small tiles and a depth that does not pay. 0 leaves it open. */
    uint32_t strips, depth;
    uint64_t steps_to_come, steps_at_a_time; /* 0 if that is not known */
    bool has_slow_subnormals;
} planner_stencil_job;

typedef struct {
    const char *kernel;
    size_t group_size;
    size_t most_groups; /* 0 for one group to each task */
    /* A task is a tile of this size along x, y and z, or else a stretch of cells in C order. */
    uint64_t tile[CORE_MAX_AXES], stretch;
} planner_launch;

/* For one member. */
uint64_t planner_stencil_tasks(const planner_launch *launch, const core_model *member);

typedef struct {
    uint32_t depth;      /* the steps that `full` takes in a launch or round */
    planner_launch full; /* for when that many are left */
    planner_launch rest; /* takes one step. Without a kernel, `full` can take fewer too */
    bool syncs;          /* launches may have rounds, with a barrier across groups */
    double cycles;       /* of a GPU for a step, as estimated; 0 in the forms for a CPU */
    double rest_cycles;  /* likewise, for one that is left to `rest` */
    uint64_t work;       /* in a step, as the stepper counts it */
    uint64_t scratch_bytes;
    uint64_t unrolled; /* operations in its loop, by which the time to build it goes */
    bool has_loops;    /* for long sums; a CPU's kernels always have, if the update is wide */
    bool can_scale;    /* with SCALED defined before it, the source avoids subnormal numbers */
    base_text source;  /* the caller frees it */
    const struct planner_stencil_entry *family;
} planner_stencil_plan;

typedef struct planner_stencil_entry {
    const char *name;
    bool (*suits)(const planner_target *target);
    /* False, with *plan untouched, if the model is beyond this family or would gain nothing. */
    bool (*plan)(const planner_stencil_job *job, planner_stencil_plan *plan);
} planner_stencil_entry;

/* NULL past the last, which takes every job on every device. */
const planner_stencil_entry *planner_stencil_at(size_t index);

/* As the entry's `plan`, but it also sets plan->family. */
bool planner_stencil_plan_by(const planner_stencil_entry *family, const planner_stencil_job *job,
                             planner_stencil_plan *plan);

/* Past this many unrolled operations, a GPU's build takes over a second more than the plainest. */
enum { PLANNER_SLOW_BUILD = 4000 };

/* The first of the plans with the fewest cycles, unless that is slow to build and the job is brief.
 */
planner_stencil_plan planner_stencil_choose(const planner_stencil_job *job);

/* The time that so many steps at a time spend on those that are left over from full launches. */
double planner_leftover_seconds(const planner_stencil_plan *plan, uint64_t steps);

/* Replaces a plan by one of the same family, if that is much quicker for job->steps_at_a_time. */
bool planner_stencil_refit(const planner_stencil_job *job, planner_stencil_plan *plan);

/* For the kernels whose work-items need no particular shape. */
size_t planner_stencil_group_size(const planner_target *target);

/* The source of kernels/ops/init.cl and survey.cl. */
void planner_stencil_ops_source(const codegen_stencil *stencil, size_t group_size,
                                base_text *source);

#endif
