/* One simulation with its output files and its --verify. A run is one job, and a sweep has one for
 * each member. The simulation's owner steps it. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "apps/cli/outputs.h"
#include "apps/cli/stats.h"
#include "apps/cli/summary.h"
#include "apps/cli/traces.h"

/* Start it as {0}, and end with cli_job_free. */
typedef struct {
    const cli_options *options;
    gridstep_sim *sim;
    uint64_t index;
    uint64_t first_step, last_step;
    cli_outputs outputs;
    cli_stats stats;
    cli_traces traces;
    gridstep_sim *reference; /* with --verify */
    cli_verdict verdict;
    cli_files *files; /* NULL in a sweep, which has one list for all its jobs */
} cli_job;

/* Checks the names of the files, before a device is opened. */
bool cli_job_check(const cli_options *options, gridstep_error *err);

/* Refuses files that clash or will not fit on the disk. A sweep makes that check itself, for all
 * its jobs at once. */
bool cli_job_open(cli_job *job, const cli_options *options, gridstep_sim *sim, uint64_t index,
                  gridstep_error *err);

/* Adds the job's input and output files to a list. `input` is its INPUT, or NULL. In job_files.c.
 */
bool cli_job_list_files(const cli_job *job, const char *input, cli_files *files,
                        gridstep_error *err);

/* Writes the outputs that are due at this step, or all of them at the last. */
bool cli_job_write_due(cli_job *job, uint64_t step, bool is_last, gridstep_error *err);

/* Whether it is at its last step, or its stop condition has held. */
bool cli_job_is_over(const cli_job *job, const gridstep_report *now);

/* The number of steps from `step` until an output is due. */
uint64_t cli_job_steps_until_due(const cli_job *job, uint64_t step);

/* Closes the traces, the films and the file of --stats. cli_job_write_due does this at
 * the last step. */
bool cli_job_finish(cli_job *job, gridstep_error *err);

/* Call at the last step. Runs the reference if there is one, and prints any difference. */
bool cli_job_verify(cli_job *job, gridstep_error *err);

/* Prints the summary, or the JSON with the keys of `more`, which it takes and which may be NULL.
 * *status is the exit status of printing. */
bool cli_job_summarise(const cli_job *job, double started_at, gridstep_profiler *profiler,
                       json_t *more, int *status, gridstep_error *err);

void cli_job_free(cli_job *job);

#endif
