/* Plans kernels/families/passes.cl, which steps every model that has passes. */
#ifndef PLANNER_PASSES_H
#define PLANNER_PASSES_H

#include "planner/stencil_plan.h"

/* What the kernel is to do beside the passes. {0} is nothing. */
typedef struct {
    /* The fields for kernels/common/pass_observer.cl. Statistics are of all, in order. */
    int fields[CORE_MAX_ARRAYS], field_count;
    bool digests;
    bool fuses;       /* finds statistics in the pass that stores the fields, if there is one */
    bool only_looks;  /* at fields that a plan's kernels step; it runs none of the model's passes */
    bool flips_all;   /* a pass makes every slot change buffers */
    bool leaves_open; /* a launch ends no pass that it ran, so the host can change the results */
} planner_passes_options;

typedef struct {
    base_text source;            /* the caller frees it */
    size_t group_size, groups;   /* for each member */
    uint32_t max_passes;         /* over the cells, in a launch */
    int reductions;              /* the most partial results of a pass, and at least 1 */
    int observed;                /* the observer's among them */
    bool last_group_ends, syncs; /* as in the kernel */
    uint64_t scratch_bytes;      /* for all the members */
    uint64_t work;               /* in a launch; see device_profile.h */
    /* The passes of a step that count towards max_passes; 0 if the host cannot know, since there
     * are loops or a stop. Statistics may take more. */
    uint64_t passes_per_step;
} planner_passes;

/* If memory runs out, the source is marked as failed. */
planner_passes planner_plan_passes(const planner_stencil_job *job, const codegen_layout *layout,
                                   const planner_passes_options *options);

#endif
