#include "engine/rule_cohort.h"

#include <stdlib.h>

#include "base/clock.h"

static const engine_member *member_at(const engine_rule_cohort *cohort, uint32_t index)
{
    return &cohort->bits.lineup.members[index];
}

bool engine_rule_cohort_open(engine_rule_cohort *cohort, const engine_member *members,
                             uint32_t count, device_context *device, const engine_choices *choices,
                             gridstep_error *err)
{
    *cohort = (engine_rule_cohort){.count = count,
                                   .censuses = calloc(count, sizeof(model_census)),
                                   .boxes = calloc(count, sizeof(model_box)),
                                   .cell_updates = calloc(count, sizeof(double))};
    return engine_bits_open(&cohort->bits, members, count, device, choices, err) &&
           ((cohort->censuses && cohort->boxes && cohort->cell_updates) || base_out_of_memory(err));
}

void engine_rule_cohort_close(engine_rule_cohort *cohort)
{
    engine_bits_close(&cohort->bits);
    free(cohort->censuses);
    free(cohort->boxes);
    free(cohort->cell_updates);
}

/* A wide margin wastes work, and a narrow one needs frequent looks, each as dear as some steps. */
static int64_t margin_for(const engine_member *member, model_box live)
{
    const int64_t radius = member->rule->radius;
    const int64_t usual =
        BASE_MIN(64 + BASE_MIN(live.size[MODEL_X], live.size[MODEL_Y]) / 32, 1024);
    return BASE_MAX(usual, BASE_CLAMP(16 * radius, 0, BASE_MAX(2 * radius, 256)));
}

model_box engine_box_around(const engine_member *member, model_box live)
{
    model_box box;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const uint64_t least = (uint64_t)(live.size[axis] + 2 * margin_for(member, live));
        box.size[axis] = (int64_t)base_round_up(least, axis == MODEL_X ? FAMILIES_WIDTH_UNIT : 1);
        box.origin[axis] = live.origin[axis] - (box.size[axis] - live.size[axis]) / 2;
    }
    return model_domain_extent(&member->domain, box);
}

bool engine_rule_cohort_start(engine_rule_cohort *cohort, uint32_t first, uint32_t count,
                              const engine_start *starts, gridstep_error *err)
{
    for (uint32_t i = 0; i < cohort->count; i++) {
        const engine_start *start = i - first < count ? &starts[i - first] : NULL;
        cohort->boxes[i] =
            start ? engine_box_around(member_at(cohort, i),
                                      start->soup.threshold ? start->soup.box : start->box)
                  : engine_bits_box(&cohort->bits, i);
    }
    if (!engine_bits_move(&cohort->bits, cohort->boxes, count < cohort->count, err)) return false;
    cohort->census_is_current = false;
    cohort->safe_steps = cohort->bits.lineup.job.grows ? 0 : UINT64_MAX;
    engine_plain cells;
    return engine_bits_plain(&cohort->bits, &cells, err) &&
           engine_plain_start(&cohort->bits.ops, cells, first, count, starts, err);
}

bool engine_rule_cohort_census(engine_rule_cohort *cohort, gridstep_error *err)
{
    engine_plain cells;
    if (!cohort->census_is_current)
        cohort->census_is_current =
            engine_bits_plain(&cohort->bits, &cells, err) &&
            engine_plain_census(&cohort->bits.ops, cells, cohort->censuses, err);
    return cohort->census_is_current;
}

/* The least distance from a member's live cells to an unbounded side of a box. */
static int64_t margin_in(const engine_member *member, model_box live, model_box box)
{
    int64_t margin = INT64_MAX;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        if (member->domain.axes[axis].size) continue;
        margin = BASE_MIN(margin, live.origin[axis] - box.origin[axis]);
        margin = BASE_MIN(margin, model_box_end(box, axis) - model_box_end(live, axis));
    }
    return margin;
}

static bool must_move(const engine_member *member, model_box live, model_box box)
{
    return margin_in(member, live, box) < margin_for(member, live) / 2 ||
           model_box_area(box) > 2 * model_box_area(engine_box_around(member, live));
}

/* Sets safe_steps, which stays 0 only if no cell is alive. */
static bool follow_patterns(engine_rule_cohort *cohort, gridstep_error *err)
{
    if (!engine_rule_cohort_census(cohort, err)) return false;
    bool moves = false;
    for (uint32_t i = 0; i < cohort->count; i++) {
        const model_box live = cohort->censuses[i].live;
        cohort->boxes[i] = engine_box_around(member_at(cohort, i), live);
        moves |= !model_box_is_empty(live) &&
                 must_move(member_at(cohort, i), live, engine_bits_box(&cohort->bits, i));
    }
    if (moves && !engine_bits_move(&cohort->bits, cohort->boxes, true, err)) return false;

    int64_t margin = INT64_MAX;
    for (uint32_t i = 0; i < cohort->count; i++) {
        const model_box live = cohort->censuses[i].live;
        if (!model_box_is_empty(live))
            margin = BASE_MIN(
                margin, margin_in(member_at(cohort, i), live, engine_bits_box(&cohort->bits, i)));
    }
    if (margin == INT64_MAX) return true;
    const uint64_t steps = (uint64_t)(margin / member_at(cohort, 0)->rule->radius);
    const uint64_t depth = cohort->bits.arena.plan.depth;
    cohort->safe_steps = steps < depth ? steps : steps - steps % depth;
    return true;
}

static void count_updates(engine_rule_cohort *cohort, uint64_t steps, gridstep_report *report)
{
    for (uint32_t i = 0; i < cohort->count; i++) {
        const model_box extent =
            model_domain_extent(&member_at(cohort, i)->domain, cohort->censuses[i].live);
        cohort->cell_updates[i] += model_box_area(extent) * (double)steps;
        report->cell_updates += model_box_area(extent) * (double)steps;
    }
}

static bool enqueue_run(engine_rule_cohort *cohort, engine_run *run, gridstep_error *err)
{
    while (run->done < run->steps) {
        if (!cohort->safe_steps && !follow_patterns(cohort, err)) return false;
        if (!cohort->safe_steps) { /* an empty plane stays empty */
            run->done = run->steps;
            break;
        }
        const uint64_t before = run->done;
        cohort->census_is_current = false;
        const bool ok = engine_bits_enqueue(
            &cohort->bits, BASE_MIN(cohort->safe_steps, run->steps - before), run, err);
        cohort->safe_steps -= run->done - before;
        count_updates(cohort, run->done - before, run->report);
        if (!ok) return false;
    }
    return true;
}

bool engine_rule_cohort_step(engine_rule_cohort *cohort, engine_run *run, gridstep_error *err)
{
    if (!engine_bits_begin(&cohort->bits, err)) return false;
    const double start = base_now();
    const bool enqueued = enqueue_run(cohort, run, err);
    const bool ended = engine_stepper_end(&cohort->bits.stepper, run, err);
    run->report->seconds += base_now() - start;
    return enqueued && ended;
}
