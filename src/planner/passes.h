/* Plans kernels/families/passes.cl, which steps every model that has passes. */
#ifndef PLANNER_PASSES_H
#define PLANNER_PASSES_H

#include "planner/stencil_plan.h"

typedef struct {
    base_text source;          /* the caller frees it */
    size_t group_size, groups; /* for each member */
    uint32_t max_passes;       /* over the cells, in a launch */
    int reductions;            /* the most in a pass, and at least 1 */
    uint64_t scratch_bytes;    /* for all the members */
    uint64_t work;             /* in a launch; see device_profile.h */
    /* The passes over the cells in a step; 0 if the host cannot know, since there are loops or a
     * stop. */
    uint64_t passes_per_step;
} planner_passes;

/* If memory runs out, the source is marked as failed. */
planner_passes planner_plan_passes(const planner_stencil_job *job);

#endif
