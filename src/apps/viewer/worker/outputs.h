/* The files that the options of `run` ask for, written during the session and at its end. */
#ifndef VIEWER_OUTPUTS_H
#define VIEWER_OUTPUTS_H

#include "apps/cli/job.h"

/* Start it as {0}. It must not move. While it is closed, it writes nothing. */
typedef struct {
    cli_options options; /* a copy that borrows its strings */
    cli_job job;
    uint64_t stop; /* the step of --steps or --until, or INT64_MAX */
} viewer_outputs;

/* Writes what is due at the first step. After a failure it is closed. */
bool viewer_outputs_open(viewer_outputs *outputs, const cli_options *options, gridstep_sim *sim,
                         gridstep_error *err);

/* Ends the films and the statistics, and writes the other outputs from another simulation from now
 * on. Call before the last one is destroyed. */
bool viewer_outputs_follow(viewer_outputs *outputs, gridstep_sim *sim, gridstep_error *err);

/* Drops the rows of a space-time picture from step `from` on, and the statistics of the steps after
 * it. */
bool viewer_outputs_rewind(viewer_outputs *outputs, uint64_t from, gridstep_error *err);

/* The steps until an output is due, and writing what is due. A failure closes the outputs. */
uint64_t viewer_outputs_steps_until_due(const viewer_outputs *outputs);
bool viewer_outputs_write_due(viewer_outputs *outputs, gridstep_error *err);

/* Whether a file of this name holds the whole state. */
bool viewer_keeps_all(const char *path);

/* Whether there are outputs other than films, and whether one of them holds the whole state. */
bool viewer_outputs_have_files(const viewer_outputs *outputs);
bool viewer_outputs_keep_all(const viewer_outputs *outputs);

/* Writes everything for the last time. */
bool viewer_outputs_finish(viewer_outputs *outputs, gridstep_error *err);

/* Replays the run on the reference if --verify asks. */
bool viewer_outputs_verify(viewer_outputs *outputs, gridstep_error *err);

void viewer_outputs_close(viewer_outputs *outputs);

#endif
