/* Tells the user how to go on with a run that was stopped. */
#ifndef CLI_SEQUEL_H
#define CLI_SEQUEL_H

#include "apps/cli/job.h"

/* Prints, on standard error, a command that a shell can take as it is. */
void cli_print_sequel(const cli_job *job);

#endif
