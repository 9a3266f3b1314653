#include "apps/cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/options.h"
#include "apps/cli/pocl.h"
#include "apps/cli/progress.h"
#include "apps/cli/signals.h"

static int exit_status(gridstep_status status)
{
    switch (status) {
    case GRIDSTEP_INVALID: return CLI_EXIT_USAGE;
    case GRIDSTEP_NOT_CONVERGED:
    case GRIDSTEP_NOT_FINITE: return CLI_EXIT_NOT_FINITE;
    case GRIDSTEP_CANCELLED: return cli_signal() ? CLI_EXIT_SIGNAL + cli_signal() : CLI_EXIT_SYSTEM;
    default: return CLI_EXIT_SYSTEM;
    }
}

void cli_print_message(const char *prefix, const char *message)
{
    char *named = cli_name_options(strdup(message));
    cli_progress_erase();
    fprintf(stderr, "gridstep: %s%s\n", prefix, named ? named : message);
    free(named);
}

int cli_fail(gridstep_error *err)
{
    cli_print_message("", err->message);
    const int status = exit_status(err->status);
    gridstep_error_clear(err);
    return status;
}

void cli_warn(void *user, const char *message)
{
    (void)user;
    cli_print_message("warning: ", message);
}

int cli_flush_output(int status)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || status != CLI_EXIT_DONE) return status;
    fprintf(stderr, "gridstep: cannot write standard output: %s\n", strerror(errno));
    return CLI_EXIT_SYSTEM;
}

/* Reading or writing a descriptor of O_PATH fails just as with a closed one. */
void cli_reserve_standard_streams(void)
{
    int fd = open("/", O_PATH);
    while (fd >= 0 && fd <= STDERR_FILENO) fd = open("/", O_PATH);
    if (fd >= 0) close(fd);
}

void cli_begin_command(void)
{
    cli_signals_install();
    cli_pocl_prepare();
}

int cli_end_command(int status)
{
    cli_pocl_clean_up();
    return cli_flush_output(status);
}
