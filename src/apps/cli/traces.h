/* The files of --trace. */
#ifndef CLI_TRACES_H
#define CLI_TRACES_H

#include "apps/cli/names.h"
#include "apps/cli/options.h"

/* The name of the file of one such option, which must have passed cli_traces_check. */
cli_template cli_trace_name(const cli_options *options, size_t which);

/* Checks what can be checked before there is a simulation. */
bool cli_traces_check(const cli_options *options, gridstep_error *err);

/* Writes the traces of the member `index`, or with `only_checks` finds whether it could. */
bool cli_traces_save(const cli_options *options, const gridstep_sim *sim, uint64_t index,
                     bool only_checks, gridstep_error *err);

#endif
