/* A chunk is as many of a sweep's members as fit in memory at once. This module creates and steps
 * one, and collects its results. Where members stop by themselves, the last few of a chunk are
 * carried over into the next, so that the device does not wait for them alone. Messages and JSON
 * call a chunk a wave. */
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
    bool is_in_table;
} cli_member_run;

/* End it with cli_chunk_close, even after a failure. */
typedef struct {
    const cli_sweep_state *shared;
    gridstep_batch *batch;
    cli_member_run **runs; /* in the order of the batch, and of their indices */
    size_t count, carried; /* the second counts those at the front that began in an earlier chunk */
    bool is_final;         /* it cannot be carried over, and so runs to its end */
    gridstep_error stopped; /* the first failure that left the cells good */
} cli_chunk;

/* Starts as many of these members as fit, from the first on. */
bool cli_chunk_open(cli_chunk *chunk, const cli_sweep_state *shared, const uint64_t *indices,
                    size_t count, gridstep_error *err);

/* `next` is the index of the first member that waits. After success each member that `is_over` has
 * its result, though a signal or chunk->stopped may have cut it short. Any others are to be carried
 * over. GRIDSTEP_NO_MEMORY means that the members outgrew the device, and fewer might not. */
bool cli_chunk_run(cli_chunk *chunk, const char *label, uint64_t next, gridstep_error *err);

/* How many members are not over. */
size_t cli_chunk_running(const cli_chunk *chunk);

/* Makes it the next chunk: the members that are not over, and as many of these as can start. One
 * that cannot is left for cli_chunk_open, which says why. */
bool cli_chunk_carry_over(cli_chunk *chunk, const uint64_t *indices, size_t count,
                          gridstep_error *err);

void cli_chunk_close(cli_chunk *chunk);

#endif
