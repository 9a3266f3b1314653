#include "apps/cli/wave.h"

#include <stdlib.h>

#include "apps/cli/profile.h"
#include "apps/cli/progress.h"
#include "apps/cli/signals.h"
#include "base/memory.h"
#include "base/numbers.h"

/* Each is a process of its own. */
enum { MAX_FILMS = 16 };

/* ---- Starting ---- */

static bool create_batch(cli_wave *wave, const uint64_t *indices, size_t count, gridstep_error *err)
{
    const cli_shared *s = wave->shared;
    gridstep_sim_params *params = calloc(count, sizeof *params);
    const gridstep_sim_params **list =
        (const gridstep_sim_params **)calloc(count, sizeof(gridstep_sim_params *));
    bool ok = (params && list) || base_out_of_memory(err);
    for (size_t i = 0; ok && i < count; i++) {
        list[i] = &params[i];
        ok = cli_member_params(&s->members, indices[i], &params[i], err);
    }
    uint64_t culprit = UINT64_MAX;
    ok = ok && gridstep_wave_create(GRIDSTEP_BATCH_PARAMS(.members = list, .count = count,
                                                          .device = s->options.sim.device,
                                                          .strategy = s->options.sim.strategy,
                                                          .memory = s->options.memory),
                                    s->shelf, s->profiler, &wave->batch, &culprit, err);
    if (culprit < count) cli_member_blame(&s->members, indices[culprit], err);
    for (size_t i = 0; params && i < count; i++) cli_member_params_free(&params[i]);
    free(params);
    free((void *)list);
    return ok;
}

/* The most that a job's reference and its space-time pictures will take on the host. */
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

/* Leaves wave->count below the batch's if the host runs out of room first. */
static bool open_jobs(cli_wave *wave, const uint64_t *indices, gridstep_error *err)
{
    const size_t count = gridstep_batch_count(wave->batch);
    wave->runners = calloc(count, sizeof *wave->runners);
    if (!wave->runners) return base_out_of_memory(err);
    const double all = (double)base_memory_limit() / 4;
    for (double room = all; wave->count < count && room > 0;) {
        const size_t i = wave->count++;
        cli_job *job = &wave->runners[i].job;
        if (!cli_job_open(job, &wave->shared->options, gridstep_batch_member(wave->batch, i),
                          indices[i], err))
            return cli_member_blame(&wave->shared->members, indices[i], err);
        job->outputs.files = wave->shared->files;
        room -= host_bytes(job) + (double)cli_outputs_films(&job->outputs) * all / MAX_FILMS;
    }
    return true;
}

bool cli_wave_open(cli_wave *wave, const cli_shared *shared, const uint64_t *indices, size_t count,
                   gridstep_error *err)
{
    for (;;) {
        *wave = (cli_wave){shared};
        if (!create_batch(wave, indices, count, err) || !open_jobs(wave, indices, err))
            return false;
        if (wave->count == gridstep_batch_count(wave->batch)) return true;
        count = wave->count;
        cli_wave_close(wave);
    }
}

void cli_wave_close(cli_wave *wave)
{
    for (size_t i = 0; i < wave->count; i++) {
        cli_job_free(&wave->runners[i].job);
        free(wave->runners[i].result.summary.fields);
        gridstep_error_clear(&wave->runners[i].result.error);
    }
    free(wave->runners);
    gridstep_batch_destroy(wave->batch);
    gridstep_error_clear(&wave->stopped);
    *wave = (cli_wave){0};
}

/* ---- Running ---- */

static bool verify(const cli_wave *wave, cli_runner *runner, gridstep_error *err)
{
    if (!runner->job.reference || runner->result.outcome != CLI_FINISHED || cli_signal())
        return true;
    gridstep_profiler_enter(wave->shared->profiler, GRIDSTEP_VERIFY);
    const bool ok = cli_job_verify(&runner->job, err);
    gridstep_profiler_enter(wave->shared->profiler, GRIDSTEP_OUTPUT);
    runner->result.verdict = runner->job.verdict;
    return ok;
}

/* A blow-up is a result like any other, and its error says where it was. */
static bool conclude(const cli_wave *wave, cli_runner *runner, gridstep_error *err)
{
    cli_job *job = &runner->job;
    cli_result *result = &runner->result;
    gridstep_sheet *sheet = wave->shared->sheet;
    if (cli_summary_measure(&result->summary, job->sim, &result->error)) {
        const uint64_t step = result->summary.report.step;
        result->outcome = step == job->last_step ? CLI_FINISHED : CLI_STOPPED;
        if (!cli_job_visit(job, step, true, err) || !verify(wave, runner, err)) return false;
    } else if (gridstep_sim_fault(job->sim, &result->fault)) {
        result->outcome = CLI_BLOWN_UP;
        if (!cli_job_finish(job, err)) return false;
    } else {
        return base_fail(err, result->error.status, "%s", result->error.message);
    }
    return !sheet || gridstep_sheet_add(sheet, job->index, job->sim, err);
}

/* One member's failure to write stops the wave, but the others still write what they can. */
static void visit(cli_wave *wave, cli_runner *runner, bool must_stop)
{
    cli_job *job = &runner->job;
    const gridstep_report now = cli_report_of(job->sim);
    gridstep_fault fault;
    gridstep_error err = {0};
    runner->is_over =
        must_stop || now.step == job->last_step || gridstep_sim_fault(job->sim, &fault);
    if (runner->is_over ? conclude(wave, runner, &err) : cli_job_visit(job, now.step, false, &err))
        return;
    runner->is_over = true;
    runner->result.outcome = CLI_FAILED;
    runner->result.summary.report = now;
    base_set_error(&runner->result.error, err.status, "%s", err.message);
    if (!wave->stopped.status) {
        cli_member_blame(&wave->shared->members, job->index, &err);
        base_set_error(&wave->stopped, err.status, "%s", err.message);
    }
    gridstep_error_clear(&err);
}

/* Returns the steps to the next stop, or UINT64_MAX if every member is over. */
static uint64_t visit_all(cli_wave *wave, bool must_stop)
{
    gridstep_profiler_enter(wave->shared->profiler, GRIDSTEP_OUTPUT);
    uint64_t wait = UINT64_MAX;
    for (cli_runner *r = wave->runners; r < wave->runners + wave->count; r++) {
        if (!r->is_over) visit(wave, r, must_stop);
        if (r->is_over) continue;
        const uint64_t own = cli_job_wait(&r->job, cli_report_of(r->job.sim).step);
        wait = BASE_MIN(wait, own);
    }
    return wait;
}

/* With --until, members that start at different steps end at different times. One that is over
 * goes on stepping with the rest, unheeded. */
bool cli_wave_run(cli_wave *wave, const char *label, gridstep_error *err)
{
    cli_progress progress = cli_progress_start(label, 0);
    for (const cli_runner *r = wave->runners; r < wave->runners + wave->count; r++)
        progress.total = BASE_MAX(progress.total, r->job.last_step - r->job.first_step);
    for (;;) {
        const gridstep_report now = cli_report_of_batch(wave->batch);
        progress.before = now.steps;
        const uint64_t wait =
            visit_all(wave, !cli_progress_update(&progress, 0) || wave->stopped.status);
        if (wait == UINT64_MAX) return true;
        if (wave->stopped.status) continue;

        gridstep_profiler_enter(wave->shared->profiler, cli_stepping_phase(&now));
        const gridstep_status status =
            gridstep_batch_step(wave->batch, wait, cli_progress_update, &progress, &wave->stopped);
        if (status == GRIDSTEP_CANCELLED)
            gridstep_error_clear(&wave->stopped);
        else if (status == GRIDSTEP_NO_MEMORY && wave->count == 1)
            cli_member_blame(&wave->shared->members, wave->runners->job.index, &wave->stopped);
        else if (status != GRIDSTEP_OK)
            return base_fail(err, status, "%s", wave->stopped.message);
    }
}
