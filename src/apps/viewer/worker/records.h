/* What the options of `run` ask to be written on the way and at the end. */
#ifndef VIEWER_RECORDS_H
#define VIEWER_RECORDS_H

#include "apps/cli/job.h"

/* Start it as {0}. It must not move. While it is closed, it writes nothing. */
typedef struct {
    cli_options options; /* a copy that borrows its strings */
    cli_job job;
    uint64_t stop; /* the step of --steps or --until, or INT64_MAX */
} viewer_records;

/* Writes what is due at the first step. After a failure it is closed. */
bool viewer_records_open(viewer_records *records, const cli_options *options, gridstep_sim *sim,
                         gridstep_error *err);

/* Ends the films and the statistics, and writes the other outputs from another simulation from now
 * on. Call before the last one is destroyed. */
bool viewer_records_follow(viewer_records *records, gridstep_sim *sim, gridstep_error *err);

/* Drops the rows of a space-time picture from step `from` on, and the statistics of the steps after
 * it. */
bool viewer_records_rewind(viewer_records *records, uint64_t from, gridstep_error *err);

/* How many steps from now something is due, and writing it then. After a failure it is closed. */
uint64_t viewer_records_wait(const viewer_records *records);
bool viewer_records_visit(viewer_records *records, gridstep_error *err);

/* Whether there are outputs other than films, and whether one of them holds the whole state. */
bool viewer_records_have_files(const viewer_records *records);
bool viewer_records_keep_all(const viewer_records *records);

/* Writes everything for the last time. */
bool viewer_records_finish(viewer_records *records, gridstep_error *err);

/* Replays the run on the reference if --verify asks. */
bool viewer_records_verify(viewer_records *records, gridstep_error *err);

void viewer_records_close(viewer_records *records);

#endif
