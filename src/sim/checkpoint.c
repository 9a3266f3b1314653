#include "sim/checkpoint.h"

#include <assert.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/numbers.h"
#include "sim/shrink.h"

/* A block takes about this long, which makes the wait at its end cheap and its replay short. */
#define BLOCK_SECONDS 0.02

/* As multiples of the time that the copies take: a block's length, and how long they are kept. */
enum { MIN_BLOCK_COSTS = 4, MAX_AGE_COSTS = 32 };

/* It is no failure if there is no room for the copies. */
static bool make_copies(sim_group *group, gridstep_error *err)
{
    sim_checkpoint *c = &group->checkpoint;
    const double started_at = base_now();
    gridstep_error cause = {0};
    sim_drop_checkpoint(group);
    c->copies = (gridstep_sim **)calloc(group->count, sizeof(void *));
    bool ok = c->copies || base_out_of_memory(&cause);
    for (size_t i = 0; ok && i < group->count; i++)
        ok = group->sims[i]->host_cells ||
             gridstep_sim_copy(group->sims[i], NULL, 0, &c->copies[i], &cause) == GRIDSTEP_OK;
    if (!ok) sim_drop_checkpoint(group);
    c->clock = group->clock;
    c->cost = base_now() - started_at;
    c->age = 0;
    c->lacks_room = cause.status == GRIDSTEP_NO_MEMORY;
    ok = ok || c->lacks_room || base_fail(err, cause.status, "%s", cause.message);
    gridstep_error_clear(&cause);
    return ok;
}

bool sim_checkpoint_begin(sim_group *group, uint64_t *steps, gridstep_error *err)
{
    const sim_checkpoint *c = &group->checkpoint;
    *steps = BASE_MIN(*steps, BASE_MAX(c->steps, 1));
    const bool is_due = !c->copies || c->age > BASE_MAX(MAX_AGE_COSTS * c->cost, BLOCK_SECONDS);
    if (*steps > 1 && is_due && !c->lacks_room && !make_copies(group, err)) return false;
    if (!c->copies) *steps = 1;
    return true;
}

void sim_checkpoint_end(sim_group *group, uint64_t steps, double seconds)
{
    sim_checkpoint *c = &group->checkpoint;
    const double wanted = BASE_MAX(MIN_BLOCK_COSTS * c->cost, BLOCK_SECONDS);
    c->age += seconds;
    if (seconds > 2 * wanted) c->steps = steps / 2;
    if (seconds < wanted / 2 && steps >= c->steps) c->steps = 4 * steps;
}

/* ---- Going back ---- */

/* A member that had stopped before the copies were made gets no cells. */
static bool restore_copies(sim_group *group, gridstep_error *err)
{
    const sim_checkpoint *c = &group->checkpoint;
    assert(c->copies);
    core_start *starts = calloc(group->count, sizeof *starts);
    bool ok = starts || base_out_of_memory(err);
    for (size_t i = 0; ok && i < group->count; i++) {
        gridstep_sim *own = group->sims[i]->host_cells;
        core_state state = {0};
        ok = sim_state(own ? own : c->copies[i], &state, err);
        starts[i].states = group->sims[i]->job.rule->states;
        starts[i].cells = state.cells;
        if (!own) starts[i].box = state.live;
    }
    ok = ok && group->backend->start(group->cells, 0, 0, group->count, starts, err);
    free(starts);
    group->clock = c->clock;
    return ok;
}

/* These steps were counted when they were first taken. */
static bool step_to(sim_group *group, uint64_t clock, gridstep_report *report, gridstep_error *err)
{
    if (clock == group->clock) return true;
    gridstep_report work = {.step = group->clock};
    runtime_run run = {.steps = clock - group->clock, .report = &work, .skips_finish = true};
    for (size_t i = 0; i < group->count; i++)
        group->progress[i] = (backend_progress){.step = group->clock};
    const bool ok = group->backend->step(group->cells, &run, group->progress, err);
    group->clock = clock;
    sim_add_launches(report, &work);
    return ok;
}

static bool take_out_of_group(gridstep_sim *sim, gridstep_error *err)
{
    gridstep_sim *copy;
    if (gridstep_sim_copy(sim, NULL, 0, &copy, err) != GRIDSTEP_OK) return false;
    sim_leave_group(sim, copy);
    return true;
}

/* The group goes on stepping the cells of a member that has stopped, and they could outgrow any
 * memory. */
static bool clear_stopped(sim_group *group, gridstep_error *err)
{
    return core_job_is_finite(&group->sims[0]->job) ||
           (make_copies(group, err) && (!group->checkpoint.copies || restore_copies(group, err)));
}

static int by_clock(const void *first, const void *second)
{
    const sim_stopped *a = first, *b = second;
    return (a->clock > b->clock) - (a->clock < b->clock);
}

bool sim_settle_stopped(sim_group *group, sim_stopped *stopped, size_t count,
                        gridstep_report *report, gridstep_error *err)
{
    const double started_at = base_now();
    const uint64_t end = group->clock;
    qsort(stopped, count, sizeof *stopped, by_clock);
    bool ok = stopped->clock == end || restore_copies(group, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = step_to(group, stopped[i].clock, report, err) &&
             (group->count == 1 || take_out_of_group(stopped[i].sim, err));
    sim_drop_checkpoint(group);
    if (ok && group->count > 1 && sim_any_runs(group))
        ok = step_to(group, end, report, err) && clear_stopped(group, err);
    report->seconds += base_now() - started_at;
    return ok;
}
