/* The files of --trace. The values are written as the run goes, so that few wait in memory. */
#ifndef CLI_TRACES_H
#define CLI_TRACES_H

#include "apps/cli/names.h"
#include "apps/cli/options.h"

/* The name of the file of one such option, which must have passed cli_traces_check. */
cli_template cli_trace_name(const cli_options *options, size_t which);

/* Checks what can be checked before there is a simulation. */
bool cli_traces_check(const cli_options *options, gridstep_error *err);

/* Start it as {0}, and end with cli_traces_free. */
typedef struct {
    gridstep_sim *sim;
    gridstep_trace_file **files;
    size_t count;
    uint64_t max_steps; /* that may be taken between writes; 0 for any number */
    bool keeps_values;  /* for --verify to compare */
} cli_traces;

/* The bytes of values that one simulation may hold between writes. */
uint64_t cli_traces_bytes(const cli_options *options);

/* Opens the files of the member `index`. */
bool cli_traces_open(cli_traces *traces, const cli_options *options, gridstep_sim *sim,
                     uint64_t index, gridstep_error *err);

bool cli_traces_write(cli_traces *traces, gridstep_error *err);
bool cli_traces_finish(cli_traces *traces, gridstep_error *err);
void cli_traces_free(cli_traces *traces);

#endif
