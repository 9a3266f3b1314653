/* cli: the program `gridstep`, and what `gridstep-view` and `gridstep-mpi` share with it. It
 * depends on src/include, and on base for strings and files. Results go to standard output, and
 * everything else to standard error. */
#ifndef CLI_H
#define CLI_H

#include "base/error.h"
#include "gridstep_private.h"

enum {
    CLI_EXIT_DONE = 0,
    CLI_EXIT_DIFFERENT = 1,
    CLI_EXIT_USAGE = 2,
    CLI_EXIT_SYSTEM = 3,
    CLI_EXIT_NOT_FINITE = 4,
    CLI_EXIT_SIGNAL = 128 /* plus its number */
};

/* argv[0] is the command's name. Returns the exit status. */
typedef int cli_command_fn(int argc, char **argv);

/* The first call of each program. If it was started with standard input, output or error closed,
 * the next file that it opened would get that number, and with it the text that is printed. */
void cli_reserve_standard_streams(void);

/* Does a command with what each needs round it: signals that ask rather than kill, a folder for
 * PoCL, and a check that standard output was written. */
int cli_perform(cli_command_fn *command, int argc, char **argv);

int cli_run(int argc, char **argv); /* and record */
int cli_view(int argc, char **argv);
int cli_sweep(int argc, char **argv);
int cli_check(int argc, char **argv);
int cli_diff(int argc, char **argv);
int cli_info(int argc, char **argv);
int cli_bench(int argc, char **argv);
int cli_devices(int argc, char **argv);
int cli_list(int argc, char **argv);

/* In one part or two. */
typedef const char *cli_text[2];

extern const cli_text cli_help, cli_run_help, cli_view_help, cli_sweep_help, cli_record_help,
    cli_check_help, cli_diff_help, cli_info_help, cli_bench_help, cli_devices_help, cli_list_help;

/* Whether --help or -h is among these words. */
bool cli_wants_help(int argc, char **argv);

/* Both return the exit status. */
int cli_print_help(const cli_text help);
int cli_print_version(void);

/* Prints and clears a failure, and returns its exit status. */
int cli_fail(gridstep_error *err);

/* A gridstep_warning_fn. */
void cli_warn(void *user, const char *message);

#endif
