/* gridstep run, and gridstep record, which is a run that steps through a recorder. */
#include "apps/cli/run.h"

#include <inttypes.h>
#include <stdlib.h>

#include "apps/cli/arguments.h"
#include "apps/cli/job.h"
#include "apps/cli/profile.h"
#include "apps/cli/progress.h"
#include "apps/cli/resume_hint.h"
#include "apps/cli/signals.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "gridstep.h"

typedef struct {
    const cli_run_hooks *hooks; /* or NULL */
    cli_options options;
    gridstep_profiler *profiler; /* with --profile */
    gridstep_sim *sim;
    cli_job job;
    gridstep_recorder *recorder;
    double started_at;
    gridstep_error stopped; /* why stepping ended early, if the cells are still good */
} run;

static bool create(run *r, gridstep_error *err)
{
    cli_options *o = &r->options;
    gridstep_sim_params params = o->sim;
    params.expected_steps = o->has_until   ? o->until
                            : o->has_steps ? BASE_MAX(o->steps, 1)
                                           : INT64_MAX;
    if (r->hooks) o->launcher = r->hooks->launcher;
    if (r->hooks && o->verify)
        return base_invalid(err, "cannot split --verify, whose reference holds the whole grid; "
                                 "compare the hash with that of `gridstep run --verify`");
    return cli_create_sim(params, r->profiler, r->hooks ? r->hooks->comm : NULL, &r->sim, err);
}

static bool prepare(run *r, gridstep_error *err)
{
    const cli_options *o = &r->options;
    if (o->profile) r->profiler = gridstep_profiler_create(r->started_at);
    if (o->profile && !r->profiler) return base_out_of_memory(err);
    return cli_job_check(o, err) && create(r, err) && cli_job_open(&r->job, o, r->sim, 0, err) &&
           (!o->recording || gridstep_recorder_create(r->sim, r->job.last_step - r->job.first_step,
                                                      o->every, &r->recorder, err) == GRIDSTEP_OK);
}

/* The main loop: writes the outputs that are due, and steps until the next ones are. */
static bool simulate(run *r, gridstep_error *err)
{
    cli_job *job = &r->job;
    cli_progress progress = cli_progress_start("stepping", job->last_step - job->first_step);
    progress.must_stop = &job->outputs.writer.has_failed;
    for (;;) {
        const gridstep_report now = cli_report_of(r->sim);
        progress.before = now.steps;
        const bool is_last =
            !cli_progress_update(&progress, 0) || cli_job_is_over(job, &now) || r->stopped.status;
        gridstep_profiler_enter(r->profiler, GRIDSTEP_OUTPUT);
        if (!cli_job_write_due(job, now.step, is_last, err)) return false;
        if (is_last) return true;

        gridstep_profiler_enter(r->profiler, cli_stepping_phase(&now));
        const uint64_t steps = cli_job_steps_until_due(job, now.step);
        const gridstep_status status =
            r->recorder
                ? gridstep_recorder_step(r->recorder, steps, cli_progress_update, &progress,
                                         &r->stopped)
                : gridstep_sim_step(r->sim, steps, cli_progress_update, &progress, &r->stopped);
        /* The rows and frames that lead up to a NaN are the best clue to its cause. */
        if (cli_is_model_failure(status) && !cli_job_finish(job, err)) cli_fail(err);
        if (status != GRIDSTEP_OK && status != GRIDSTEP_CANCELLED && status != GRIDSTEP_NO_MEMORY)
            return base_fail(err, status, "%s", r->stopped.message);
    }
}

/* Only a complete run is recorded, since a shorter recording would be mistaken for it. */
static bool save_recording(const run *r, gridstep_error *err)
{
    if (!r->recorder) return true;
    const gridstep_report now = cli_report_of(r->sim);
    if (cli_job_is_over(&r->job, &now))
        return gridstep_recorder_save(r->recorder, r->options.recording, err) == GRIDSTEP_OK;
    cli_progress_erase();
    fprintf(stderr, "gridstep: the run did not end, so %s is not written\n", r->options.recording);
    return true;
}

static bool verify(run *r, gridstep_error *err)
{
    if (!r->options.verify || r->stopped.status || cli_signal()) return true;
    gridstep_profiler_enter(r->profiler, GRIDSTEP_VERIFY);
    const bool ok = cli_job_verify(&r->job, err);
    gridstep_profiler_enter(r->profiler, GRIDSTEP_OUTPUT);
    return ok;
}

static bool summarise(const run *r, int *status, gridstep_error *err)
{
    const gridstep_report report = cli_report_of(r->sim);
    json_t *more = r->hooks ? r->hooks->json(&report) : NULL;
    return cli_job_summarise(&r->job, r->started_at, r->profiler, more, status, err);
}

/* Saves the recording, verifies and prints the summary. Returns the exit status. */
static int finish(run *r, gridstep_error *err)
{
    int status = CLI_EXIT_DONE;
    if (!save_recording(r, err) || !verify(r, err) || !summarise(r, &status, err))
        return cli_fail(err);
    if (r->stopped.status == GRIDSTEP_NO_MEMORY)
        status = cli_fail(&r->stopped);
    else if (cli_signal())
        status = CLI_EXIT_SIGNAL + cli_signal();
    else
        return r->job.verdict == CLI_DIFFERS ? CLI_EXIT_DIFFERENT : status;
    fprintf(stderr, "gridstep: %s at step %" PRIu64 "%s\n",
            cli_signal() ? "interrupted" : "stopped", cli_report_of(r->sim).step,
            r->options.outputs.count ? ", which the outputs hold" : "");
    if (!r->recorder) cli_print_resume_hint(&r->job);
    return status;
}

int cli_run_with(cli_command command, int argc, char **argv, const cli_run_hooks *hooks)
{
    run r = {.hooks = hooks, .started_at = base_now()};
    gridstep_error err = {0};
    int status;
    if (cli_options_parse(command, argc, argv, &r.options, &err) && prepare(&r, &err))
        status = simulate(&r, &err) ? finish(&r, &err) : cli_fail(&err);
    else
        status = cli_signal() ? CLI_EXIT_SIGNAL + cli_signal() : cli_fail(&err);
    cli_job_free(&r.job);
    gridstep_recorder_destroy(r.recorder);
    gridstep_sim_destroy(r.sim);
    gridstep_profiler_destroy(r.profiler);
    cli_options_free(&r.options);
    gridstep_error_clear(&r.stopped);
    gridstep_error_clear(&err);
    return status;
}

int cli_run(int argc, char **argv)
{
    return cli_run_with(CLI_RUN, argc, argv, NULL);
}

int cli_record(int argc, char **argv)
{
    return cli_run_with(CLI_RECORD, argc, argv, NULL);
}
