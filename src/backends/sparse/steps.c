/* Steps a launch group of rules a stretch at a time, in whichever store holds it. */
#include <math.h>

#include "backends/sparse/group.h"
#include "base/clock.h"

/* The choice of a store needs the live boxes. Counting a tile costs about as much as stepping it,
 * so they are found only after this many visits for each tile, or when the run is an eighth longer.
 */
enum { VISITS_PER_CENSUS = 16 };

/* Along an unbounded axis that includes the margin, which is stepped like the rest. */
static void count_updates(sparse_group *group, uint64_t steps, gridstep_report *report)
{
    for (uint32_t i = 0; i < group->count; i++) {
        const double updates = core_box_area(dense_buffers_box(&group->bits, i)) * (double)steps;
        group->cell_updates[i] += updates;
        report->cell_updates += updates;
    }
}

static sparse_workload load_of(const sparse_group *group)
{
    sparse_workload load = {group->count,
                            .awake_tiles = group->is_sparse ? (double)group->sparse.awake : 0};
    for (uint32_t i = 0; i < group->count; i++) {
        const core_stats *stats = &group->member_stats[i];
        const double cells =
            core_box_area(dense_box_around(&group->config.members[i], stats->live));
        load.box_cells += cells;
        if (!group->is_sparse)
            load.awake_tiles +=
                fmin((double)stats->population, cells / CORE_TILE_SIDE / CORE_TILE_SIDE);
    }
    return load;
}

/* The other store being too large is no failure. */
static bool try_change(sparse_group *group, gridstep_error *err)
{
    gridstep_error cause = {0};
    sparse_note_change(&group->policy, group->is_sparse);
    const bool ok = sparse_group_change(group, &cause) || cause.status != GRIDSTEP_DEVICE ||
                    base_fail(err, cause.status, "%s", cause.message);
    gridstep_error_clear(&cause);
    return ok;
}

static bool wants_change(sparse_group *group, uint64_t steps)
{
    if (group->plane != RUNTIME_CHEAPER) return group->plane == RUNTIME_IN_TURNS;
    return sparse_should_change(&group->policy, &group->sparse.window, group->is_sparse,
                                load_of(group), steps);
}

static bool stretch_tiles(sparse_group *group, runtime_run *run, gridstep_error *err)
{
    sparse_tiles *sparse = &group->sparse;
    const uint64_t visits = sparse->visits - group->visits_at_stats;
    const bool is_due = !sparse->round ||
                        visits >= VISITS_PER_CENSUS * (uint64_t)sparse->pool.capacity ||
                        (visits > sparse->visits / 8 && visits > sparse->pool.counters.found);
    if ((is_due && !sparse_group_stats(group, err)) || !sparse_begin(sparse, err)) return false;
    sparse_group_touch(group);
    return sparse_stretch(sparse, run, group->cell_updates, err) &&
           runtime_run_continues(run, run->done, err);
}

/* A box that cannot follow its pattern any further may still fit as tiles. */
static bool follow_patterns(sparse_group *group, gridstep_error *err)
{
    dense_plain cells;
    if (!group->stats_are_current &&
        !(dense_buffers_plain(&group->bits, &cells, err) &&
          dense_plain_stats(&group->bits.ops, cells, false, group->member_stats, err)))
        return false;
    gridstep_error cause = {0};
    bool ok = dense_boxes_follow(&group->bits, group->member_stats, &group->safe_steps, &cause);
    if (!ok && cause.status != GRIDSTEP_DEVICE && group->plane != RUNTIME_BOXES)
        ok = try_change(group, &cause) && group->is_sparse;
    if (!ok) base_set_error(err, cause.status, "%s", cause.message);
    gridstep_error_clear(&cause);
    return ok;
}

static bool stretch_boxes(sparse_group *group, runtime_run *run, gridstep_error *err)
{
    if (!group->safe_steps && !follow_patterns(group, err)) return false;
    if (group->is_sparse) return true;
    if (!group->safe_steps) { /* an empty plane stays empty */
        run->done = run->steps;
        return true;
    }
    const uint64_t before = run->done;
    sparse_group_touch(group);
    const bool ok = dense_buffers_enqueue(
        &group->bits, BASE_MIN(group->safe_steps, run->steps - before), run, err);
    group->safe_steps -= run->done - before;
    count_updates(group, run->done - before, run->report);
    return ok;
}

static bool enqueue_run(sparse_group *group, runtime_run *run, gridstep_error *err)
{
    while (run->done < run->steps) {
        const uint64_t before = run->done;
        const bool ok = (group->is_sparse ? stretch_tiles : stretch_boxes)(group, run, err);
        if (!ok || (wants_change(group, run->done - before) && !try_change(group, err)))
            return false;
    }
    return true;
}

bool sparse_group_step(sparse_group *group, runtime_run *run, gridstep_error *err)
{
    if (!(group->is_sparse ? sparse_begin(&group->sparse, err)
                           : dense_buffers_begin(&group->bits, err)))
        return false;
    const double start = base_now();
    const bool enqueued = enqueue_run(group, run, err);
    const bool ended = runtime_stepper_end(
        group->is_sparse ? &group->sparse.pool.stepper : &group->bits.stepper, run, err);
    run->report->seconds += base_now() - start;
    return enqueued && ended;
}
