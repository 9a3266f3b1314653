/* As many of a sweep's members as fit in memory, from their start to their results. */
#ifndef CLI_WAVE_H
#define CLI_WAVE_H

#include "apps/cli/job.h"
#include "apps/cli/table.h"

/* What all the waves of a sweep share. */
typedef struct {
    cli_options options;
    cli_members members;
    cli_files *files;
    gridstep_shelf *shelf;
    gridstep_profiler *profiler; /* with --profile */
    gridstep_sheet *sheet;       /* with --sheet */
} cli_shared;

typedef struct {
    cli_job job;
    cli_result result;
    bool is_over;
} cli_runner;

/* End it with cli_wave_close, even after a failure. */
typedef struct {
    const cli_shared *shared;
    gridstep_batch *batch;
    cli_runner *runners;
    size_t count;
    gridstep_error stopped; /* the first failure that left the cells good */
} cli_wave;

/* Starts as many of these members as fit, from the first on. */
bool cli_wave_open(cli_wave *wave, const cli_shared *shared, const uint64_t *indices, size_t count,
                   gridstep_error *err);

/* After success every runner has its result, though a signal or wave->stopped may have cut it
 * short. GRIDSTEP_NO_MEMORY means that the members outgrew the device, and fewer might not. */
bool cli_wave_run(cli_wave *wave, const char *label, gridstep_error *err);

void cli_wave_close(cli_wave *wave);

#endif
