/* gridstep run */
#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/numbers.h"
#include "cli/outputs.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/stats.h"
#include "cli/summary.h"

typedef struct {
    cli_options options;
    gridstep_sim *sim;
    gridstep_sim *reference; /* with --verify */
    cli_outputs outputs;
    cli_stats stats;
    uint64_t first_step, last_step;
    double started_at;
    gridstep_error stopped; /* why stepping ended early, if the cells are still good */
    cli_verdict verdict;
} run;

static bool find_last_step(run *r, gridstep_error *err)
{
    const cli_options *o = &r->options;
    r->first_step = cli_report_of(r->sim).step;
    r->last_step = o->has_until ? o->until : r->first_step + o->steps;
    if (r->last_step < r->first_step)
        return base_invalid(err, "--until %" PRIu64 ": the input is at step %" PRIu64 " already",
                            o->until, r->first_step);
    return r->last_step <= INT64_MAX ||
           base_invalid(err, "--steps: the step count would pass its limit of 2^63 - 1");
}

static bool prepare(run *r, gridstep_error *err)
{
    const cli_options *o = &r->options;
    return cli_outputs_check(o, err) && gridstep_sim_create(&o->sim, &r->sim, err) == GRIDSTEP_OK &&
           find_last_step(r, err) && cli_outputs_open(&r->outputs, o, r->sim, err) &&
           (!o->stats || cli_stats_open(&r->stats, o->stats, r->sim, err)) &&
           (!o->verify || gridstep_sim_fork_reference(r->sim, &r->reference, err));
}

static bool keep_stats(run *r, gridstep_error *err)
{
    return !r->options.stats || base_output_commit(&r->stats.out, err);
}

/* Steps from stop to stop, writing what is due at each, and everything at the last. */
static bool simulate(run *r, gridstep_error *err)
{
    const cli_options *o = &r->options;
    cli_progress progress = cli_progress_start("stepping", r->last_step - r->first_step);
    for (uint64_t step = r->first_step;;) {
        progress.before = step - r->first_step;
        const bool is_last =
            !cli_progress_update(&progress, 0) || step == r->last_step || r->stopped.status;
        if (cli_is_multiple(step, o->stats_every) && !cli_stats_add(&r->stats, step, err))
            return false;
        if (!cli_outputs_visit(&r->outputs, step, is_last, err)) return false;
        if (is_last) return keep_stats(r, err);

        const uint64_t to_stop = BASE_MIN(cli_outputs_wait(&r->outputs, step),
                                          cli_steps_to_multiple(step, o->stats_every));
        const gridstep_status status =
            gridstep_sim_step(r->sim, BASE_MIN(to_stop, r->last_step - step), cli_progress_update,
                              &progress, &r->stopped);
        /* The rows that lead up to a blow-up are the best clue to its cause. */
        if (status == GRIDSTEP_NOT_FINITE && !keep_stats(r, err)) cli_fail(err);
        if (status != GRIDSTEP_OK && status != GRIDSTEP_CANCELLED && status != GRIDSTEP_NO_MEMORY)
            return base_fail(err, status, "%s", r->stopped.message);
        step = cli_report_of(r->sim).step;
    }
}

static bool verify(run *r, gridstep_error *err)
{
    if (!r->reference || r->stopped.status || cli_signal()) return true;
    cli_progress progress = cli_progress_start("verifying", r->last_step - r->first_step);
    const gridstep_status status =
        gridstep_sim_step(r->reference, progress.total, cli_progress_update, &progress, err);
    if (status == GRIDSTEP_NOT_FINITE) {
        r->verdict = CLI_DIFFERS;
        cli_progress_erase();
        fprintf(stderr, "gridstep: only on the reference, at %s\n", err->message);
        return true;
    }
    if (status != GRIDSTEP_OK) return status == GRIDSTEP_CANCELLED;

    gridstep_difference difference;
    if (!gridstep_sim_compare(r->sim, r->reference, &difference, err)) return false;
    r->verdict = difference.cells ? CLI_DIFFERS : CLI_VERIFIED;
    cli_progress_erase();
    if (difference.cells)
        fprintf(stderr,
                "gridstep: at step %" PRIu64 ", %" PRIu64 " cells differ from the reference; the "
                "first is %s, which is %s but should be %s\n",
                r->last_step, difference.cells, difference.place, difference.values[0],
                difference.values[1]);
    return true;
}

static bool summarise(const run *r, int *status, gridstep_error *err)
{
    cli_progress_erase();
    if (r->options.prints_data) return true;
    cli_summary summary = {.verdict = r->verdict};
    if (!cli_summary_measure(&summary, r->sim, err)) return false;
    summary.total_seconds = base_now() - r->started_at;
    if (r->options.json)
        *status = cli_print_json(cli_summary_json(&summary));
    else
        cli_summary_print(&summary);
    free(summary.fields);
    return true;
}

static int conclude(run *r, gridstep_error *err)
{
    int status = CLI_EXIT_DONE;
    if (!simulate(r, err) || !verify(r, err) || !summarise(r, &status, err)) return cli_fail(err);
    if (r->stopped.status == GRIDSTEP_NO_MEMORY)
        status = cli_fail(&r->stopped);
    else if (cli_signal())
        status = CLI_EXIT_SIGNAL + cli_signal();
    else
        return r->verdict == CLI_DIFFERS ? CLI_EXIT_DIFFERENT : status;
    fprintf(stderr, "gridstep: %s at step %" PRIu64 "%s\n",
            cli_signal() ? "interrupted" : "stopped", cli_report_of(r->sim).step,
            r->options.output_count ? ", which the outputs hold" : "");
    return status;
}

int cli_run(int argc, char **argv)
{
    run r = {.started_at = base_now()};
    gridstep_error err = {0};
    int status;
    if (cli_options_parse(argc, argv, &r.options, &err) && prepare(&r, &err))
        status = conclude(&r, &err);
    else
        status = cli_signal() ? CLI_EXIT_SIGNAL + cli_signal() : cli_fail(&err);
    base_output_abandon(&r.stats.out);
    cli_outputs_free(&r.outputs);
    gridstep_sim_destroy(r.reference);
    gridstep_sim_destroy(r.sim);
    gridstep_error_clear(&r.stopped);
    gridstep_error_clear(&err);
    return status;
}
