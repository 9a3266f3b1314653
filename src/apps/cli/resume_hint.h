/* Prints the command that resumes a run that was stopped. */
#ifndef CLI_RESUME_HINT_H
#define CLI_RESUME_HINT_H

#include "apps/cli/job.h"

/* Prints, on standard error, a command that a shell can take as it is. */
void cli_print_resume_hint(const cli_job *job);

#endif
