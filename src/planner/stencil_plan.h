/* What a stencil family is given, and the plan that it makes. */
#ifndef PLANNER_STENCIL_PLAN_H
#define PLANNER_STENCIL_PLAN_H

#include "compiler/codegen/stencil.h"
#include "planner/families.h"

typedef struct {
    device_profile target;
    planner_tunables tunables;
    const codegen_stencil *stencil;
    planner_mode mode;

    uint64_t steps_to_come, steps_at_a_time; /* 0 if that is not known */
    bool has_slow_subnormals;
    bool must_be_in_place;     /* the other layout does not fit the device */
    bool must_be_out_of_place; /* the cells lie so already */
} planner_stencil_job;

typedef struct {
    const char *kernel;
    size_t group_size;
    size_t max_groups; /* 0 for one group to each task */
    /* A task is a tile of this size along x, y and z, or else a span of cells in C order. */
    uint64_t tile[CORE_MAX_AXES], span;
} planner_launch;

typedef struct {
    uint32_t depth;      /* the steps that `full` takes in a launch or round */
    planner_launch full; /* used when at least `depth` steps are left */
    planner_launch rest; /* takes one step; if it has no kernel, `full` takes any number */
    bool syncs;          /* launches may have rounds, with a barrier across groups */
    bool in_place;       /* it has that layout; only with a depth of 1, and if it never syncs */
    double cycles;       /* a GPU's estimated time for a step; 0 in the plans for a CPU */
    double rest_seconds; /* the estimate for a step that does not fill a launch */
    uint64_t work;       /* in a step; see device_profile.h */
    uint64_t scratch_bytes;
    uint64_t unrolled; /* operations in the unrolled loop, which predict the build time */
    bool has_loops;    /* long sums are loops; on a CPU, always for a wide update */
    bool can_scale;    /* with SCALED defined before it, the source avoids subnormal numbers */
    uint32_t shape;    /* if its family has several kernels, the tunable that asks for this one */
    base_text source;  /* the caller frees it */
    const struct planner_stencil_family *family;
} planner_stencil_plan;

static inline const codegen_layout *planner_layout_of(const codegen_stencil *stencil,
                                                      const planner_stencil_plan *plan)
{
    return plan->in_place ? &stencil->in_place : &stencil->out_of_place;
}

typedef struct planner_stencil_family {
    const char *name;
    bool (*suits)(const device_profile *target);
    /* False, with *plan untouched, if the family cannot step the model or would gain nothing. */
    bool (*plan)(const planner_stencil_job *job, planner_stencil_plan *plan);
    /* It is also offered the models that have both passes and model->stages. It then touches only
     * the fields, and the stencil's radius and costs mean nothing. */
    bool takes_stages;
} planner_stencil_family;

#endif
