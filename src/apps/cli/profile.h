/* What --profile shows. */
#ifndef CLI_PROFILE_H
#define CLI_PROFILE_H

#include "apps/cli/json.h"
#include "apps/cli/work.h"

json_t *cli_profile_json(const cli_work *work);
void cli_profile_print(const cli_work *work, FILE *to);

/* The phase to be in while stepping. The reference has no launches, and so no gaps. */
gridstep_phase cli_stepping_phase(const gridstep_report *report);

#endif
