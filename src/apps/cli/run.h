/* `gridstep run` for a program that makes the simulation in its own way. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "apps/cli/json.h"
#include "apps/cli/options.h"

typedef struct {
    bool (*create)(void *context, const cli_options *options, gridstep_profiler *profiler,
                   gridstep_sim **out, gridstep_error *err);
    json_t *(*json)(void *context); /* more keys for --json */
    void *context;
    const char *launcher; /* such as "mpirun -n 4"; for cli_options */
} cli_runner;

/* As cli_run, which has NULL for a runner. */
int cli_run_with(int argc, char **argv, const cli_runner *runner);

#endif
