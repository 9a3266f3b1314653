/* One simulation on its way to its last step, with its files and its check. A run is one job, and
 * a sweep has one for each member. Whoever owns the simulation steps it. */
#ifndef CLI_JOB_H
#define CLI_JOB_H

#include "apps/cli/outputs.h"
#include "apps/cli/stats.h"
#include "apps/cli/summary.h"

/* Start it as {0}, and end with cli_job_free. */
typedef struct {
    const cli_options *options;
    gridstep_sim *sim;
    uint64_t index;
    uint64_t first_step, last_step;
    cli_outputs outputs;
    cli_stats stats;
    gridstep_sim *reference; /* with --verify */
    cli_verdict verdict;
    cli_files *files; /* NULL in a sweep, which has one list for all its jobs */
} cli_job;

/* Finds what is wrong with the names of the files before a device is opened. */
bool cli_job_check(const cli_options *options, gridstep_error *err);

/* Refuses files that clash or cannot fit, unless it is a sweep's, which does that for them all. */
bool cli_job_open(cli_job *job, const cli_options *options, gridstep_sim *sim, uint64_t index,
                  gridstep_error *err);

/* Adds what it reads and writes to a list. `input` is its INPUT, or NULL. In job_files.c. */
bool cli_job_list_files(const cli_job *job, const char *input, cli_files *files,
                        gridstep_error *err);

/* Writes what is due at this step, and everything at the last. */
bool cli_job_visit(cli_job *job, uint64_t step, bool is_last, gridstep_error *err);

/* How many steps after this one something is due. */
uint64_t cli_job_wait(const cli_job *job, uint64_t step);

/* Ends the films and the file of --stats. The last visit does this too. */
bool cli_job_finish(cli_job *job, gridstep_error *err);

/* At the last step: runs the reference if there is one, and tells the user of a difference. */
bool cli_job_verify(cli_job *job, gridstep_error *err);

/* Prints the summary, or the JSON with the keys of `more`, which it takes and which may be NULL.
 * *status is the exit status of printing. */
bool cli_job_summarise(const cli_job *job, double started_at, gridstep_profiler *profiler,
                       json_t *more, int *status, gridstep_error *err);

void cli_job_free(cli_job *job);

#endif
