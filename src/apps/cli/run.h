/* The commands for a program whose grid is spread over ranks, as that of gridstep-mpi is. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "apps/cli/json.h"
#include "apps/cli/options.h"

typedef struct {
    const gridstep_comm *comm;
    json_t *(*json)(const gridstep_report *report); /* more keys for --json */
    const char *launcher;                           /* as in cli_options */
} cli_run_hooks;

/* `command` is CLI_RUN or CLI_RECORD, and `hooks` may be NULL. Returns the exit status. */
int cli_run_with(cli_command command, int argc, char **argv, const cli_run_hooks *hooks);

/* `gridstep check`, likewise. `comm` may be NULL. */
int cli_check_with(int argc, char **argv, const gridstep_comm *comm);

#endif
