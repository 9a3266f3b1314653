/* Parses a command line into cli_options, by the table of options. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "apps/cli/options.h"

/* argv[0] is the command's name. For the commands of CLI_RUN_LIKE it also refuses options that
 * conflict. The caller frees *options, even after a failure. */
bool cli_options_parse(cli_command command, int argc, char **argv, cli_options *options,
                       gridstep_error *err);
void cli_options_free(cli_options *options);

bool cli_values_add(cli_values *values, const char *value, gridstep_error *err);

#endif
