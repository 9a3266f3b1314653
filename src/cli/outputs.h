/* The files of -o. */
#ifndef CLI_OUTPUTS_H
#define CLI_OUTPUTS_H

#include "cli/options.h"

/* Finds a bad name or an unwritable folder before the run rather than after it. */
bool cli_outputs_check(const cli_options *options, gridstep_error *err);

/* Writes every output that it can, even after one fails. */
bool cli_outputs_write(const cli_options *options, gridstep_sim *sim, uint64_t step,
                       gridstep_error *err);

#endif
