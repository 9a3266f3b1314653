#include "sim/step.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/checkpoint.h"
#include "sim/context.h"
#include "sim/repeat.h"
#include "sim/rows.h"
#include "sim/shrink.h"

enum {
    BLOCK_BYTES = 16 << 20, /* of traces, and of rows */
    LOOK_AHEAD = 1 << 20    /* the evaluations of conditions of `t` before a block */
};

/* One call of the backend. */
typedef struct {
    runtime_run run;
    uint64_t every;              /* the steps between its rows; 0 if it has none */
    bool is_measured;            /* by step_measured; otherwise it ends at its only row */
    bool has_stop;               /* that reads the rows */
    backend_number *rows;        /* of each member in turn */
    base_text large_populations; /* as in backend_progress */
    sim_stopped *stopped;        /* the rules whose condition held in it */
    size_t stopped_count;
    bool is_cancelled; /* by an observer */
} block;

/* ---- Before a block ---- */

static bool has_stop_of_time(const gridstep_sim *sim)
{
    return sim->stop && !sim_stop_reads_population(sim->stop);
}

/* A condition of `t` alone is known in advance, so a block ends where the first one holds. */
static uint64_t steps_until_stop(const sim_group *group, uint64_t steps)
{
    const gridstep_sim *last = NULL;
    for (size_t i = 0; i < group->count; i++) {
        const gridstep_sim *sim = group->sims[i];
        if (!has_stop_of_time(sim) || !sim_is_running(sim)) continue;
        if (last && last->stop == sim->stop && last->report.step == sim->report.step) continue;
        steps = BASE_MIN(steps, last ? LOOK_AHEAD / group->count + 1 : LOOK_AHEAD);
        for (uint64_t n = 1; n < steps; n++)
            if (sim_stop_holds(sim->stop, sim->report.step + n, 0)) steps = n;
        last = sim;
    }
    return steps;
}

static bool plan_rows(sim_group *group, block *b, gridstep_error *err)
{
    const sim_schedule schedule = sim_schedule_of(group);
    if (schedule.wait > b->run.steps) return true;
    b->every = schedule.wait;
    b->is_measured = group->backend->step_measured && !group->makes_digests;
    b->run.skips_finish |= b->is_measured;
    b->has_stop = schedule.has_stop;
    uint64_t count =
        BASE_MIN(BLOCK_BYTES / sizeof *b->rows / schedule.length + 1, BACKEND_MAX_ROWS);
    count = b->is_measured && schedule.is_regular ? BASE_MIN(count, b->run.steps / b->every) : 1;
    if (b->has_stop && !sim_checkpoint_begin(group, &count, err)) return false;
    b->run.steps = count * b->every;
    b->rows = calloc(count * schedule.length, sizeof *b->rows);
    return b->rows || base_out_of_memory(err);
}

static bool make_room_for_traces(sim_traces *traces, uint64_t steps, char **room,
                                 gridstep_error *err)
{
    if (!traces->row_bytes) return true;
    const size_t used = traces->steps * traces->row_bytes,
                 needed = used + steps * traces->row_bytes;
    char *values = base_memory_fits(3.0 * (double)needed)
                       ? base_grow(traces->values, &traces->capacity, needed, 1)
                       : NULL;
    if (!values)
        return base_fail(err, GRIDSTEP_NO_MEMORY, "there is no memory for more than %s of traces",
                         base_bytes((double)used).text);
    traces->values = values;
    *room = values + used;
    return true;
}

/* Lowers b->run.steps to what one call can take, and fills in the members' progress. */
static bool plan_block(sim_group *group, block *b, gridstep_error *err)
{
    size_t trace_bytes = 0;
    for (size_t i = 0; i < group->count; i++) trace_bytes += group->sims[i]->traces.row_bytes;
    if (trace_bytes) b->run.steps = BASE_MIN(b->run.steps, BLOCK_BYTES / trace_bytes + 1);
    b->run.steps = steps_until_stop(group, b->run.steps);
    if (!sim_repeats_plan(group, &b->run, err)) return false;
    b->stopped = calloc(group->count, sizeof *b->stopped);
    if (!b->stopped) return base_out_of_memory(err);
    if (!plan_rows(group, b, err)) return false;
    backend_number *rows = b->rows;
    for (size_t i = 0; i < group->count; i++) {
        gridstep_sim *sim = group->sims[i];
        group->progress[i] = (backend_progress){.step = sim->report.step,
                                                .is_stopped = !sim_is_running(sim),
                                                .rows = rows,
                                                .large_populations = &b->large_populations};
        if (rows) rows += b->run.steps / b->every * backend_row_length(sim->job.model);
        if (!make_room_for_traces(&sim->traces, b->run.steps, &group->progress[i].trace, err))
            return false;
    }
    return true;
}

/* ---- After a block ---- */

static bool record_progress(gridstep_sim *sim, const backend_progress *progress, runtime_run *run,
                            gridstep_error *err)
{
    gridstep_report *report = &sim->report;
    const uint64_t steps = progress->step - report->step;
    report->step += steps;
    report->steps += steps;
    report->cell_updates += progress->cell_updates;
    if (run->report != report) run->report->cell_updates += progress->cell_updates;
    report->strategy = run->report->strategy;
    if (!steps) return true;
    sim_forget_stats(sim);
    report->stopped = progress->has_met_stop;
    sim->failure = progress->failure;
    if (!sim->traces.steps) sim->traces.first_step = report->step - steps + 1;
    sim->traces.steps += steps - (progress->is_stopped && !progress->has_met_stop);
    return !progress->is_stopped || progress->has_met_stop || run->lost ||
           (sim_find_nonfinite(sim, err) &&
            (sim_has_failed(sim) ||
             base_fail(err, GRIDSTEP_DEVICE,
                       "the device reported NaN or infinity, but holds none")));
}

/* Takes back from a rule's report the steps after the first one at which its condition held. */
static void apply_stop(const sim_group *group, gridstep_sim *sim, const backend_progress *progress,
                       uint64_t steps, block *b)
{
    gridstep_report *report = &sim->report;
    const bool has_rows = !has_stop_of_time(sim);
    for (uint64_t n = has_rows ? 1 : steps; n <= steps; n++) {
        const uint64_t extra = steps - n;
        if (!sim_stop_holds(sim->stop, report->step - extra,
                            has_rows ? progress->rows[n - 1].population : 0))
            continue;
        const double updates = progress->cell_updates * (double)extra / (double)steps;
        report->step -= extra;
        report->steps -= extra;
        report->cell_updates -= updates;
        if (b->run.report != report) b->run.report->cell_updates -= updates;
        report->stopped = true;
        b->stopped[b->stopped_count++] = (sim_stopped){.sim = sim, .clock = group->clock - extra};
        return;
    }
}

static bool end_member(const sim_group *group, size_t index, block *b, gridstep_error *err)
{
    gridstep_sim *sim = group->sims[index];
    backend_progress *progress = &group->progress[index];
    sim_repeat_trim(sim, progress);
    const uint64_t first = sim->report.step, steps = progress->step - first;
    if (sim->host_cells) return true;
    b->run.lost |= !record_progress(sim, progress, &b->run, err);
    if (!steps || b->run.lost) return !b->run.lost;
    if (b->every && !b->is_measured && sim_wants_row(sim) &&
        !sim_measure_row(sim, progress->rows, err))
        return false;
    if (sim->stop) apply_stop(group, sim, progress, steps, b);
    b->is_cancelled |=
        b->every && !sim_give_rows(sim, progress->rows, b->large_populations.data, first, b->every);
    return true;
}

/* ---- Runs ---- */

static bool call_backend(sim_group *group, block *b, gridstep_error *err)
{
    const backend_ops *backend = group->backend;
    runtime_run *run = &b->run;
    const uint64_t own_step = run->report->step;
    const double seconds = run->report->seconds;
    run->report->step = group->clock;
    const bool ok = b->is_measured
                        ? backend->step_measured(group->cells, run, b->every, group->progress, err)
                        : backend->step(group->cells, run, group->progress, err);
    run->report->step = own_step;
    group->clock += run->done;
    if (b->has_stop) sim_checkpoint_end(group, run->done, run->report->seconds - seconds);
    run->lost |= !ok && err->status == GRIDSTEP_DEVICE && run->done;
    return ok;
}

static bool take_block(sim_group *group, block *b, gridstep_error *err)
{
    runtime_run *run = &b->run;
    if (!plan_block(group, b, err)) return false;
    bool ok = call_backend(group, b, err);
    for (size_t i = 0; i < group->count; i++) ok &= end_member(group, i, b, err);
    if (!b->stopped_count || run->lost) return ok && !run->lost;

    const uint64_t end = group->clock;
    run->lost = !sim_settle_stopped(group, b->stopped, b->stopped_count, run->report, err);
    run->done -= end - group->clock;
    if (run->lost || ok || (group->sims[0]->is_in_batch && sim_any_runs(group)))
        return ok && !run->lost;
    gridstep_error_clear(err); /* what cut the block short came after the stop */
    return true;
}

static bool drop_stopped(sim_group *group, runtime_run *run, gridstep_error *err)
{
    if (!run->done || run->lost || !group->sims[0]->job.rule) return true;
    sim_repeats_settle(group);
    run->lost = !sim_shrink_group(group, run->report, err);
    return !run->lost;
}

/* Counts a block's progress from the start of the whole run. */
static bool report_block(void *whole, uint64_t done)
{
    const runtime_run *run = whole;
    return !run->on_progress || run->on_progress(run->user, run->done + done);
}

/* *is_finished says whether the last block ended with a clFinish. */
static bool take_blocks(sim_group *group, runtime_run *run, bool *is_finished, gridstep_error *err)
{
    const gridstep_sim *first = group->sims[0];
    for (;;) {
        block b = {.run = {.steps = run->steps - run->done,
                           .on_progress = report_block,
                           .user = run,
                           .report = run->report}};
        bool ok = take_block(group, &b, err);
        ok &= drop_stopped(group, &b.run, err);
        free(b.rows);
        base_text_free(&b.large_populations);
        free(b.stopped);
        run->done += b.run.done;
        run->lost = b.run.lost;
        *is_finished = !b.run.skips_finish;
        if (!ok || b.run.done < b.run.steps || run->done == run->steps || !sim_any_runs(group) ||
            (!first->is_in_batch && first->report.stopped))
            return ok;
        if (b.is_cancelled) return base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
        if (!runtime_run_continues(run, run->done, err)) return false;
    }
}

bool sim_group_step(sim_group *group, runtime_run *run, gridstep_error *err)
{
    if (!run->steps || !sim_any_runs(group)) return true;
    /* A simulation that is alone may have been put at another step. */
    if (group->count == 1) group->clock = group->sims[0]->report.step;
    bool is_finished;
    const uint64_t launches = run->report->launches;
    const bool ok = take_blocks(group, run, &is_finished, err);
    if (!is_finished && !run->lost &&
        (group->backend->uses_device || run->report->launches > launches)) {
        run->report->finishes++;
        run->lost = !device_finish(group->context->device, err);
    }
    if (!run->lost) return ok;
    for (size_t i = 0; i < group->count; i++) group->sims[i]->is_lost = true;
    err->status = GRIDSTEP_DEVICE;
    return false;
}

static bool step(gridstep_sim *sim, runtime_run *run, gridstep_error *err)
{
    if (sim->is_in_batch)
        return base_invalid(err, "a member steps only with its batch; use gridstep_batch_step");
    if (!sim_can_change(sim, err) || !sim_has_cells(sim, err)) return false;
    if (run->steps > CORE_MAX_STEP - sim->report.step)
        return base_invalid(err, "the step count would pass its limit of 2^63 - 1");
    const bool ok = sim_group_step(sim->group, run, err);
    return !sim->is_lost && sim_is_finite(sim, err) && ok;
}

gridstep_status gridstep_sim_step(gridstep_sim *sim, uint64_t steps,
                                  gridstep_progress_fn *on_progress, void *user,
                                  gridstep_error *err)
{
    gridstep_error inner = {0};
    runtime_run run = {
        .steps = steps, .on_progress = on_progress, .user = user, .report = &sim->report};
    return base_return_status(step(sim, &run, &inner), &inner, err);
}
