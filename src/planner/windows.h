/* Plans the kernels of the plane's tiles. Each tile is stepped inside a window of its neighbours,
 * as a small grid of whichever family suits the rule. */
#ifndef PLANNER_WINDOWS_H
#define PLANNER_WINDOWS_H

#include "planner/families.h"

/* A window reaches no further than the next tiles. */
enum { PLANNER_MAX_WINDOW_RADIUS = 64, PLANNER_MAX_ROUND_STEPS = 30 };

typedef struct {
    planner_job job; /* for one window */
    const planner_family *family;
    planner_variant variant;
    planner_plan plan;
    uint32_t halo;
    uint32_t depth;         /* the steps in a full round */
    double work_per_cell;   /* of a large box */
    uint64_t scratch_bytes; /* for one work-group */
} planner_window;

/* For the rules, target and mode of `job`. False if they cannot be stepped as tiles. `forced` may
 * be NULL. */
bool planner_plan_window(const planner_job *job, const planner_family *forced,
                         planner_window *window);

/* The program with advance_tiles. */
bool planner_window_source(const planner_window *window, base_text *source, gridstep_error *err);

/* The source of kernels/ops/tile_pool.cl. */
void planner_pool_source(const device_profile *target, size_t group_size, base_text *source);

#endif
