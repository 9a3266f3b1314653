#include "sim/repeat.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "sim/confirm.h"
#include "sim/search_ahead.h"
#include "sim/shrink.h"

enum {
    /* Members keep so many steps behind the search. When a short cycle is found they have not
     * passed its start, and so their clones have not far to go. */
    LAG = 16,
    MAX_OVERSHOOT = 256 /* the steps past its repeat that a member may be taken */
};

static bool begin_repeat(gridstep_sim *sim, gridstep_error *err)
{
    gridstep_sim *origin;
    if (gridstep_sim_copy(sim, NULL, 0, &origin, err) != GRIDSTEP_OK) return false;
    sim->repeat = calloc(1, sizeof *sim->repeat);
    if (sim->repeat) sim->repeat->origin = origin;
    return sim_keep_if(sim->repeat || base_out_of_memory(err), &origin);
}

/* The step of its first repeat, or UINT64_MAX if that is not known. */
static uint64_t end_of(const gridstep_sim *sim)
{
    return sim->repeat && sim->repeat->at_end ? sim->repeat->at_end->report.step : UINT64_MAX;
}

/* A stop condition must not see later steps. */
static bool may_overshoot(const gridstep_sim *sim)
{
    return sim->group->count > 1 && !sim->stop;
}

/* 0 if the search must go on first. */
static uint64_t steps_allowed(const gridstep_sim *sim)
{
    const uint64_t now = sim->report.step;
    const sim_repeat *repeat = sim->repeat;
    if (!repeat) return 1; /* after the first repeat, every step is one */
    if (repeat->at_end)
        return BASE_MAX(end_of(sim), now + 1) - now + (may_overshoot(sim) ? MAX_OVERSHOOT : 0);
    const uint64_t clear = repeat->origin->report.step + sim_sightings_clear(&repeat->seen);
    return BASE_MAX(clear, now + LAG) - now - LAG;
}

static bool plan_members(sim_group *group, uint64_t *steps, bool *has_candidates,
                         gridstep_error *err)
{
    for (size_t i = 0; i < group->count; i++) {
        gridstep_sim *sim = group->sims[i];
        if (!sim->report.until_stable || !sim_is_running(sim)) continue;
        if (!sim->report.period && !sim->repeat && !begin_repeat(sim, err)) return false;
        const uint64_t allowed = steps_allowed(sim);
        *steps = BASE_MIN(*steps, allowed);
        *has_candidates |= sim->repeat && sim->repeat->found.period && !sim->repeat->at_end;
    }
    return true;
}

bool sim_repeats_plan(sim_group *group, runtime_run *run, gridstep_error *err)
{
    for (;;) {
        uint64_t steps = run->steps;
        bool has_candidates = false;
        if (!plan_members(group, &steps, &has_candidates, err)) return false;
        if (steps && !has_candidates) {
            run->skips_finish = steps < run->steps; /* the search waits for the device anyway */
            run->steps = steps;
            return true;
        }
        if (!runtime_run_continues(run, 0, err) ||
            !(has_candidates ? sim_confirm_repeats(group, run, err)
                             : sim_search_on(group, run->report, err)))
            return false;
    }
}

void sim_repeat_trim(const gridstep_sim *sim, backend_progress *progress)
{
    const uint64_t first = sim->report.step, end = BASE_MAX(end_of(sim), first + 1);
    if (progress->step <= end) return;
    progress->cell_updates *= (double)(end - first) / (double)(progress->step - first);
    progress->step = end;
}

static void stop_at_repeat(const sim_group *group, gridstep_sim *sim)
{
    sim_repeat *repeat = sim->repeat;
    sim->report.period = repeat->found.period;
    sim->report.start = end_of(sim) - repeat->found.period;
    if (group->count > 1 && !sim->host_cells) {
        sim->report.step = end_of(sim);
        *sim->known = *repeat->at_end->known;
        sim_leave_group(sim, repeat->at_end);
        repeat->at_end = NULL;
    }
    sim_drop_repeat(sim);
}

void sim_repeats_settle(sim_group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        gridstep_sim *sim = group->sims[i];
        if (sim->report.step >= end_of(sim)) stop_at_repeat(group, sim);
        if (sim->report.period) sim->report.stopped = true;
    }
}
