#include "apps/cli/chunk.h"

#include <stdlib.h>

#include "apps/cli/profile.h"
#include "apps/cli/progress.h"
#include "apps/cli/signals.h"
#include "base/memory.h"
#include "base/numbers.h"

/* Each film is encoded by a process of its own. */
enum { MAX_FILMS = 16 };

/* A chunk is carried over once only this part of it runs. Its members are counted after an eighth
 * of its steps so far, but no sooner than after MIN_SLICE. */
enum { CARRIED_PART = 3, MIN_SLICE = 32 };

/* ---- Starting ---- */

/* Creates the batch, or adds to it. */
static bool fill_batch(cli_chunk *chunk, const uint64_t *indices, size_t count, gridstep_error *err)
{
    const cli_sweep_state *s = chunk->shared;
    gridstep_sim_params *params = calloc(count + 1, sizeof *params);
    const gridstep_sim_params **list =
        (const gridstep_sim_params **)calloc(count + 1, sizeof(gridstep_sim_params *));
    bool ok = (params && list) || base_out_of_memory(err);
    for (size_t i = 0; ok && i < count; i++) {
        list[i] = &params[i];
        ok = cli_member_params(&s->members, indices[i], &params[i], err);
    }
    uint64_t failed_member = UINT64_MAX;
    const gridstep_batch_params *first =
        GRIDSTEP_BATCH_PARAMS(.members = list, .count = count, .strategy = s->options.sim.strategy,
                              .memory = s->options.sim.memory, .context = s->context,
                              .failed_member = &failed_member);
    ok = ok && (chunk->batch ? gridstep_batch_add(chunk->batch, list, count, err)
                             : gridstep_batch_create(first, &chunk->batch, err)) == GRIDSTEP_OK;
    if (failed_member < count) cli_member_prefix_error(&s->members, indices[failed_member], err);
    for (size_t i = 0; params && i < count; i++) cli_member_params_free(&params[i]);
    free(params);
    free((void *)list);
    return ok;
}

/* An upper bound on the host memory for a job's reference and its space-time pictures. */
static double host_bytes(const cli_job *job)
{
    const size_t histories = cli_outputs_histories(&job->outputs);
    gridstep_state state = {.struct_size = sizeof state};
    if ((!job->reference && !histories) || gridstep_sim_measure(job->sim, &state, NULL)) return 0;
    const uint64_t *size = state.extent.size, fields = cli_report_of(job->sim).field_count;
    const double cells = (double)size[0] * (double)size[1] * (double)size[2];
    const uint64_t rows = (job->last_step - job->first_step) / BASE_MAX(job->options->every, 1) + 1;
    const double reference = 0x1p17 + 2 * cells * (fields ? sizeof(double) * (double)fields : 1);
    const double history = sizeof(double) * BASE_MIN(cells * (double)rows, 0x1p24);
    return (job->reference ? reference : 0) + (double)histories * history;
}

static void free_run(cli_member_run *run)
{
    cli_job_free(&run->job);
    cli_summary_free(&run->result.summary);
    gridstep_error_clear(&run->result.error);
    free(run);
}

static bool open_job(cli_chunk *chunk, uint64_t index, gridstep_error *err)
{
    cli_member_run *run = calloc(1, sizeof *run);
    if (!run) return base_out_of_memory(err);
    if (!cli_job_open(&run->job, &chunk->shared->options,
                      gridstep_batch_member(chunk->batch, chunk->count), index, err)) {
        free_run(run);
        return cli_member_prefix_error(&chunk->shared->members, index, err);
    }
    run->job.outputs.files = chunk->shared->files;
    chunk->runs[chunk->count++] = run;
    return true;
}

/* Leaves chunk->count below the batch's if the host runs out of room first. */
static bool open_jobs(cli_chunk *chunk, const uint64_t *indices, gridstep_error *err)
{
    const size_t count = gridstep_batch_count(chunk->batch);
    cli_member_run **runs = (cli_member_run **)realloc((void *)chunk->runs, count * sizeof(void *));
    if (!runs) return base_out_of_memory(err);
    chunk->runs = runs;
    const double all = (double)base_memory_limit() / 4;
    double room = all;
    for (size_t i = 0; i < count && room > 0; i++) {
        if (i == chunk->count && !open_job(chunk, *indices++, err)) return false;
        const cli_job *job = &runs[i]->job;
        room -= host_bytes(job) + (double)cli_traces_bytes(job->options) +
                (double)cli_outputs_films(&job->outputs) * all / MAX_FILMS;
    }
    return true;
}

bool cli_chunk_open(cli_chunk *chunk, const cli_sweep_state *shared, const uint64_t *indices,
                    size_t count, gridstep_error *err)
{
    for (;;) {
        *chunk = (cli_chunk){.shared = shared};
        if (!fill_batch(chunk, indices, count, err) || !open_jobs(chunk, indices, err))
            return false;
        if (chunk->count == gridstep_batch_count(chunk->batch)) return true;
        count = chunk->count;
        cli_chunk_close(chunk);
    }
}

void cli_chunk_close(cli_chunk *chunk)
{
    for (size_t i = 0; i < chunk->count; i++) free_run(chunk->runs[i]);
    free((void *)chunk->runs);
    gridstep_batch_destroy(chunk->batch);
    gridstep_error_clear(&chunk->stopped);
    *chunk = (cli_chunk){0};
}

/* ---- Carrying over ---- */

size_t cli_chunk_running(const cli_chunk *chunk)
{
    size_t running = 0;
    for (size_t i = 0; i < chunk->count; i++) running += !chunk->runs[i]->is_over;
    return running;
}

/* Removes the members that are over, or have no job. After a failure nothing else has changed. */
static bool remove_members(cli_chunk *chunk, gridstep_error *err)
{
    const size_t count = gridstep_batch_count(chunk->batch);
    bool *removes = calloc(count, sizeof *removes);
    if (!removes) return base_out_of_memory(err);
    for (size_t i = 0; i < count; i++) removes[i] = i >= chunk->count || chunk->runs[i]->is_over;
    /* A job must not outlive its simulation. */
    for (size_t i = 0; i < chunk->count; i++)
        if (removes[i]) cli_job_free(&chunk->runs[i]->job);
    const bool ok = gridstep_batch_remove(chunk->batch, removes, err) == GRIDSTEP_OK;
    size_t kept = 0;
    for (size_t i = 0; ok && i < chunk->count; i++) {
        if (removes[i])
            free_run(chunk->runs[i]);
        else
            chunk->runs[kept++] = chunk->runs[i];
    }
    if (ok) chunk->count = kept;
    free(removes);
    return ok;
}

/* Whether to go on after a failure, which is then forgotten. */
static bool can_do_without(cli_chunk *chunk, gridstep_error *err)
{
    chunk->is_final = true;
    if (err->status == GRIDSTEP_DEVICE) return false;
    gridstep_error_clear(err);
    return true;
}

bool cli_chunk_carry_over(cli_chunk *chunk, const uint64_t *indices, size_t count,
                          gridstep_error *err)
{
    const bool has_removed = remove_members(chunk, err);
    chunk->carried = chunk->count;
    if (!has_removed) return can_do_without(chunk, err);
    if (!(fill_batch(chunk, indices, count, err) && open_jobs(chunk, indices, err)) &&
        !can_do_without(chunk, err))
        return false;
    chunk->is_final |= count && chunk->count == chunk->carried;
    return chunk->count == gridstep_batch_count(chunk->batch) || remove_members(chunk, err);
}

/* The steps to take before asking again, or 0 if it is to be carried over now. */
static uint64_t steps_until_carried(const cli_chunk *chunk, uint64_t next, uint64_t done)
{
    const cli_member_run *first = NULL;
    bool may_stop = false, has_overrun = false;
    for (size_t i = 0; !chunk->is_final && i < chunk->count; i++) {
        const cli_member_run *run = chunk->runs[i];
        const gridstep_report *last = &run->result.summary.report;
        has_overrun |= run->is_over && !last->stopped && !last->has_failed;
        may_stop = may_stop || cli_report_of(run->job.sim).has_stop;
        if (!first && !run->is_over) first = run;
    }
    /* A carried member that has reached its last step would go on stepping with the later ones. */
    if (has_overrun && chunk->carried) return 0;
    if (!first || !may_stop || next == chunk->shared->members.count) return UINT64_MAX;
    const size_t running = cli_chunk_running(chunk);
    const bool has_room_for_rows = next + running <= first->job.index + CLI_MAX_HELD_ROWS;
    if (has_room_for_rows && running * CARRIED_PART <= chunk->count) return 0;
    return BASE_MAX(MIN_SLICE, done / 8);
}

/* ---- Running ---- */

static bool verify(const cli_chunk *chunk, cli_member_run *run, gridstep_error *err)
{
    if (!run->job.reference || run->result.outcome != CLI_FINISHED || cli_signal()) return true;
    gridstep_profiler_enter(chunk->shared->profiler, GRIDSTEP_VERIFY);
    const bool ok = cli_job_verify(&run->job, err);
    gridstep_profiler_enter(chunk->shared->profiler, GRIDSTEP_OUTPUT);
    run->result.verdict = run->job.verdict;
    return ok;
}

/* A member that became NaN or infinite, or did not converge, has a result like any other, whose
 * error says where. */
static bool finish_member(const cli_chunk *chunk, cli_member_run *run, gridstep_error *err)
{
    cli_job *job = &run->job;
    cli_result *result = &run->result;
    gridstep_sheet *sheet = chunk->shared->sheet;
    if (cli_summary_measure(&result->summary, job->sim, &result->error)) {
        const uint64_t step = result->summary.report.step;
        result->outcome =
            cli_job_is_over(job, &result->summary.report) ? CLI_FINISHED : CLI_STOPPED;
        if (!cli_job_write_due(job, step, true, err) || !verify(chunk, run, err)) return false;
    } else if (result->summary.report.has_failed) {
        result->outcome =
            result->error.status == GRIDSTEP_NOT_FINITE ? CLI_NOT_FINITE : CLI_NOT_CONVERGED;
        if (!cli_job_finish(job, err)) return false;
    } else {
        return base_fail(err, result->error.status, "%s", result->error.message);
    }
    return !sheet || gridstep_sheet_add(sheet, job->index, job->sim, err) == GRIDSTEP_OK;
}

/* One member's failure to write stops the chunk, but the others still write what they can. */
static void advance_member(cli_chunk *chunk, cli_member_run *run, bool must_stop)
{
    cli_job *job = &run->job;
    const gridstep_report now = cli_report_of(job->sim);
    gridstep_error err = {0};
    run->is_over = must_stop || cli_job_is_over(job, &now) || now.has_failed;
    if (run->is_over ? finish_member(chunk, run, &err)
                     : cli_job_write_due(job, now.step, false, &err))
        return;
    cli_name_options_in_error(&err);
    run->is_over = true;
    run->result.outcome = CLI_FAILED;
    run->result.summary.report = now;
    base_set_error(&run->result.error, err.status, "%s", err.message);
    if (!chunk->stopped.status) {
        cli_member_prefix_error(&chunk->shared->members, job->index, &err);
        base_set_error(&chunk->stopped, err.status, "%s", err.message);
    }
    gridstep_error_clear(&err);
}

/* Returns the steps until an output is due, or UINT64_MAX if every member has finished. */
static uint64_t advance_members(cli_chunk *chunk, bool must_stop)
{
    gridstep_profiler_enter(chunk->shared->profiler, GRIDSTEP_OUTPUT);
    uint64_t steps = UINT64_MAX;
    for (size_t i = 0; i < chunk->count; i++) {
        cli_member_run *r = chunk->runs[i];
        if (!r->is_over) advance_member(chunk, r, must_stop);
        if (r->is_over) continue;
        const uint64_t own_steps = cli_job_steps_until_due(&r->job, cli_report_of(r->job.sim).step);
        steps = BASE_MIN(steps, own_steps);
    }
    return steps;
}

/* With --until, members that start at different steps end at different times. A finished member
 * goes on stepping with the rest, and is ignored. */
bool cli_chunk_run(cli_chunk *chunk, const char *label, uint64_t next, gridstep_error *err)
{
    cli_progress progress = cli_progress_start(label, 0);
    for (size_t i = 0; i < chunk->count; i++) {
        const cli_job *job = &chunk->runs[i]->job;
        progress.total = BASE_MAX(progress.total, job->last_step - job->first_step);
    }
    for (;;) {
        const gridstep_report now = cli_report_of_batch(chunk->batch);
        progress.before = now.steps;
        const uint64_t steps =
            advance_members(chunk, !cli_progress_update(&progress, 0) || chunk->stopped.status);
        if (steps == UINT64_MAX) return true;
        if (chunk->stopped.status) continue;
        const uint64_t slice = steps_until_carried(chunk, next, now.steps);
        if (!slice) return true;

        gridstep_profiler_enter(chunk->shared->profiler, cli_stepping_phase(&now));
        const gridstep_status status = gridstep_batch_step(
            chunk->batch, BASE_MIN(steps, slice), cli_progress_update, &progress, &chunk->stopped);
        if (status == GRIDSTEP_CANCELLED)
            gridstep_error_clear(&chunk->stopped);
        else if (status == GRIDSTEP_NO_MEMORY && chunk->count == 1)
            cli_member_prefix_error(&chunk->shared->members, chunk->runs[0]->job.index,
                                    &chunk->stopped);
        else if (status != GRIDSTEP_OK)
            return base_fail(err, status, "%s", chunk->stopped.message);
    }
}
