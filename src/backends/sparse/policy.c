#include "backends/sparse/policy.h"

#include <math.h>

/* Following a pattern with a box costs this much more than stepping the box. */
#define BOX_OVERHEAD 1.3

/* Of the time in boxes, the share that counts towards trying tiles. */
#define CURIOSITY 0.05

static double seconds_for(const planner_window *window, double work)
{
    const planner_target *target = &window->job.target;
    return work / target->compute_units / (target->is_cpu ? 8e9 : 3e10);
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
static bool is_small(sparse_workload load)
{
    return load.awake_tiles <= 128.0 * load.members;
}

bool sparse_starts_in_boxes(const planner_window *window, sparse_workload load)
{
    return !is_small(load) && box_seconds(window, load) < tile_seconds(window, load);
}

bool sparse_should_change(sparse_policy *state, const planner_window *window, bool is_sparse,
                          sparse_workload load, uint64_t steps)
{
    if (is_sparse && is_small(load)) return false;
    const double boxes = box_seconds(window, load), tiles = tile_seconds(window, load);
    const double excess =
        is_sparse ? tiles - boxes : fmax(boxes - tiles, ldexp(CURIOSITY * boxes, -state->returns));
    state->regret = fmax(state->regret + excess * (double)steps, 0);
    /* The cells pass through the host, and the other store's kernels may have to be loaded. */
    const double planes = core_planes_for(window->job.rules[0]->states);
    return state->regret > 0.1 + load.box_cells * planes / 8 / 5e8;
}

void sparse_note_change(sparse_policy *state, bool was_sparse)
{
    *state = (sparse_policy){0, BASE_MIN(state->returns + was_sparse, 8)};
}
