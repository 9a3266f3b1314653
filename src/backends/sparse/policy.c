#include "backends/sparse/policy.h"

#include <math.h>

/* Following a pattern with a box costs this much more than stepping the box. */
#define BOX_OVERHEAD 1.3

/* The share of the time in boxes that counts towards trying tiles. */
#define EXPLORATION 0.05

static double seconds_for(const planner_window *window, double work)
{
    const device_profile *target = &window->job.target;
    return work / (double)target->about.compute_units / target->work_per_second;
}

static double box_seconds(const planner_window *window, sparse_workload load)
{
    return seconds_for(window, BOX_OVERHEAD * load.box_cells * window->work_per_cell);
}

static double tile_seconds(const planner_window *window, sparse_workload load)
{
    return seconds_for(window, load.awake_tiles * (double)window->plan.work);
}

/* A small pattern is cheap either way, and will most likely spread. */
static bool is_small(const planner_window *window, sparse_workload load)
{
    return load.awake_tiles <= window->job.target.small_pattern_tiles * load.members;
}

bool sparse_starts_in_boxes(const planner_window *window, sparse_workload load)
{
    return !is_small(window, load) && box_seconds(window, load) < tile_seconds(window, load);
}

bool sparse_should_change(sparse_policy *state, const planner_window *window, bool is_sparse,
                          sparse_workload load, uint64_t steps)
{
    if (is_sparse && is_small(window, load)) return false;
    const double boxes = box_seconds(window, load), tiles = tile_seconds(window, load);
    const double excess = is_sparse
                              ? tiles - boxes
                              : fmax(boxes - tiles, ldexp(EXPLORATION * boxes, -state->returns));
    state->excess_seconds = fmax(state->excess_seconds + excess * (double)steps, 0);
    /* The cells pass through the host. */
    const double planes = core_planes_for(window->job.rules[0]->states);
    return state->excess_seconds >
           window->job.target.switch_seconds +
               load.box_cells * planes / 8 / window->job.target.host_bytes_per_second;
}

void sparse_note_change(sparse_policy *state, bool was_sparse)
{
    *state = (sparse_policy){.returns = BASE_MIN(state->returns + was_sparse, 8)};
}
