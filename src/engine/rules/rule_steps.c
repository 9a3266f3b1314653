/* Steps a cohort of rules a stretch at a time, in whichever store holds it. */
#include <math.h>

#include "base/clock.h"
#include "engine/rules/rule_cohort.h"

/* The choice of a store needs the live boxes. Counting a tile costs about as much as stepping it,
 * so they are found only after this many visits for each tile, or when the run is an eighth longer.
 */
enum { VISITS_PER_CENSUS = 16 };

/* Along an unbounded axis that includes the margin, which is stepped like the rest. */
static void count_updates(engine_rule_cohort *cohort, uint64_t steps, gridstep_report *report)
{
    for (uint32_t i = 0; i < cohort->count; i++) {
        const double updates = model_box_area(engine_bits_box(&cohort->bits, i)) * (double)steps;
        cohort->cell_updates[i] += updates;
        report->cell_updates += updates;
    }
}

static engine_load load_of(const engine_rule_cohort *cohort)
{
    engine_load load = {cohort->count,
                        .awake_tiles = cohort->is_sparse ? (double)cohort->sparse.awake : 0};
    for (uint32_t i = 0; i < cohort->count; i++) {
        const model_census *census = &cohort->censuses[i];
        const double cells =
            model_box_area(engine_box_around(&cohort->lineup.members[i], census->live));
        load.box_cells += cells;
        if (!cohort->is_sparse)
            load.awake_tiles +=
                fmin((double)census->population, cells / MODEL_TILE_SIDE / MODEL_TILE_SIDE);
    }
    return load;
}

/* The other store being too large is no failure. */
static bool try_change(engine_rule_cohort *cohort, gridstep_error *err)
{
    gridstep_error cause = {0};
    engine_note_change(&cohort->changeover, cohort->is_sparse);
    const bool ok = engine_rule_cohort_change(cohort, &cause) || cause.status != GRIDSTEP_DEVICE ||
                    base_fail(err, cause.status, "%s", cause.message);
    gridstep_error_clear(&cause);
    return ok;
}

static bool wants_change(engine_rule_cohort *cohort, uint64_t steps)
{
    if (cohort->plane != ENGINE_CHEAPER) return cohort->plane == ENGINE_IN_TURNS;
    return engine_should_change(&cohort->changeover, &cohort->sparse.window, cohort->is_sparse,
                                load_of(cohort), steps);
}

static bool stretch_tiles(engine_rule_cohort *cohort, engine_run *run, gridstep_error *err)
{
    engine_sparse *sparse = &cohort->sparse;
    const uint64_t visits = sparse->visits - cohort->visits_at_census;
    const bool is_due = !sparse->round ||
                        visits >= VISITS_PER_CENSUS * (uint64_t)sparse->atlas.capacity ||
                        (visits > sparse->visits / 8 && visits > sparse->atlas.ledger.found);
    if ((is_due && !engine_rule_cohort_census(cohort, err)) || !engine_sparse_begin(sparse, err))
        return false;
    engine_rule_cohort_touch(cohort);
    return engine_sparse_stretch(sparse, run, cohort->cell_updates, err) &&
           engine_run_continues(run, run->done, err);
}

/* A box that cannot follow its pattern any further may still fit as tiles. */
static bool follow_patterns(engine_rule_cohort *cohort, gridstep_error *err)
{
    engine_plain cells;
    if (!cohort->census_is_current &&
        !(engine_bits_plain(&cohort->bits, &cells, err) &&
          engine_plain_census(&cohort->bits.ops, cells, false, cohort->censuses, err)))
        return false;
    gridstep_error cause = {0};
    bool ok = engine_boxes_follow(&cohort->bits, cohort->censuses, &cohort->safe_steps, &cause);
    if (!ok && cause.status != GRIDSTEP_DEVICE && cohort->plane != ENGINE_BOXES)
        ok = try_change(cohort, &cause) && cohort->is_sparse;
    if (!ok) base_set_error(err, cause.status, "%s", cause.message);
    gridstep_error_clear(&cause);
    return ok;
}

static bool stretch_boxes(engine_rule_cohort *cohort, engine_run *run, gridstep_error *err)
{
    if (!cohort->safe_steps && !follow_patterns(cohort, err)) return false;
    if (cohort->is_sparse) return true;
    if (!cohort->safe_steps) { /* an empty plane stays empty */
        run->done = run->steps;
        return true;
    }
    const uint64_t before = run->done;
    engine_rule_cohort_touch(cohort);
    const bool ok = engine_bits_enqueue(
        &cohort->bits, BASE_MIN(cohort->safe_steps, run->steps - before), run, err);
    cohort->safe_steps -= run->done - before;
    count_updates(cohort, run->done - before, run->report);
    return ok;
}

static bool enqueue_run(engine_rule_cohort *cohort, engine_run *run, gridstep_error *err)
{
    while (run->done < run->steps) {
        const uint64_t before = run->done;
        const bool ok = (cohort->is_sparse ? stretch_tiles : stretch_boxes)(cohort, run, err);
        if (!ok || (wants_change(cohort, run->done - before) && !try_change(cohort, err)))
            return false;
    }
    return true;
}

bool engine_rule_cohort_step(engine_rule_cohort *cohort, engine_run *run, gridstep_error *err)
{
    if (!(cohort->is_sparse ? engine_sparse_begin(&cohort->sparse, err)
                            : engine_bits_begin(&cohort->bits, err)))
        return false;
    const double start = base_now();
    const bool enqueued = enqueue_run(cohort, run, err);
    const bool ended = engine_stepper_end(
        cohort->is_sparse ? &cohort->sparse.atlas.stepper : &cohort->bits.stepper, run, err);
    run->report->seconds += base_now() - start;
    return enqueued && ended;
}
