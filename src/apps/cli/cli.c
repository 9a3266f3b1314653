#include "apps/cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/pocl.h"
#include "apps/cli/progress.h"
#include "apps/cli/signals.h"

static int exit_status(gridstep_status status)
{
    switch (status) {
    case GRIDSTEP_INVALID: return CLI_EXIT_USAGE;
    case GRIDSTEP_NOT_FINITE: return CLI_EXIT_NOT_FINITE;
    case GRIDSTEP_CANCELLED: return cli_signal() ? CLI_EXIT_SIGNAL + cli_signal() : CLI_EXIT_SYSTEM;
    default: return CLI_EXIT_SYSTEM;
    }
}

int cli_fail(gridstep_error *err)
{
    cli_progress_erase();
    fprintf(stderr, "gridstep: %s\n", err->message);
    const int status = exit_status(err->status);
    gridstep_error_clear(err);
    return status;
}

void cli_warn(void *user, const char *message)
{
    (void)user;
    cli_progress_erase();
    fprintf(stderr, "gridstep: warning: %s\n", message);
}

static int finish(int status)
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

int cli_perform(cli_command_fn *command, int argc, char **argv)
{
    cli_signals_install();
    cli_pocl_prepare();
    const int status = command(argc, argv);
    cli_pocl_clean_up();
    return finish(status);
}

bool cli_wants_help(int argc, char **argv)
{
    for (int i = 0; i < argc && strcmp(argv[i], "--") != 0; i++)
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) return true;
    return false;
}

int cli_print_help(const cli_text help)
{
    printf("%s%s", help[0], help[1] ? help[1] : "");
    return finish(CLI_EXIT_DONE);
}

int cli_print_version(void)
{
    printf("gridstep %s\n", gridstep_version());
    return finish(CLI_EXIT_DONE);
}
