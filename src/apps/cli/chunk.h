/* A chunk is as many of a sweep's members as fit in memory at once. This module creates and steps
 * one, and collects its results. Messages and JSON call a chunk a wave. */
#ifndef CLI_CHUNK_H
#define CLI_CHUNK_H

#include "apps/cli/job.h"
#include "apps/cli/table.h"

/* What all the chunks of a sweep share. */
typedef struct {
    cli_options options;
    cli_members members;
    cli_files *files;
    gridstep_context *context;
    gridstep_profiler *profiler; /* with --profile */
    gridstep_sheet *sheet;       /* with --sheet */
} cli_sweep_state;

typedef struct {
    cli_job job;
    cli_result result;
    bool is_over;
} cli_member_run;

/* End it with cli_chunk_close, even after a failure. */
typedef struct {
    const cli_sweep_state *shared;
    gridstep_batch *batch;
    cli_member_run *runs;
    size_t count;
    gridstep_error stopped; /* the first failure that left the cells good */
} cli_chunk;

/* Starts as many of these members as fit, from the first on. */
bool cli_chunk_open(cli_chunk *chunk, const cli_sweep_state *shared, const uint64_t *indices,
                    size_t count, gridstep_error *err);

/* After success every member has its result, though a signal or chunk->stopped may have cut it
 * short. GRIDSTEP_NO_MEMORY means that the members outgrew the device, and fewer might not. */
bool cli_chunk_run(cli_chunk *chunk, const char *label, gridstep_error *err);

void cli_chunk_close(cli_chunk *chunk);

#endif
