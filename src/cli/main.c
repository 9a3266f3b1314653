#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "cli/cli.h"
#include "cli/pocl.h"
#include "cli/progress.h"
#include "cli/signals.h"

static int exit_status(gridstep_status status)
{
    switch (status) {
    case GRIDSTEP_INVALID: return CLI_EXIT_USAGE;
    case GRIDSTEP_NOT_FINITE: return CLI_EXIT_NOT_FINITE;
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

const char *cli_device_choice(const char *option)
{
    return option ? option : getenv("GRIDSTEP_DEVICE");
}

static const struct {
    const char *name, *const *help;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"run", cli_run_help, cli_run},       {"sweep", cli_sweep_help, cli_sweep},
    {"record", cli_record_help, cli_run}, {"check", cli_check_help, cli_check},
    {"diff", cli_diff_help, cli_diff},    {"info", cli_info_help, cli_info},
    {"bench", cli_bench_help, cli_bench}, {"devices", cli_devices_help, cli_devices},
    {"list", cli_list_help, cli_list},
};

static void put_help(const cli_text help, FILE *to)
{
    fprintf(to, "%s%s", help[0], help[1] ? help[1] : "");
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static int dispatch(int argc, char **argv)
{
    const bool is_help = strcmp(argv[0], "help") == 0 || asks_for_help(argv[0]);
    if (is_help && argc == 1) {
        put_help(cli_help, stdout);
        return CLI_EXIT_DONE;
    }
    if (strcmp(argv[0], "--version") == 0) {
        printf("gridstep %s\n", gridstep_version());
        return CLI_EXIT_DONE;
    }
    bool wants_help = is_help;
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
        wants_help |= asks_for_help(argv[i]);
    for (size_t i = 0; i < BASE_COUNT(commands); i++) {
        if (strcmp(argv[is_help], commands[i].name) != 0) continue;
        if (!wants_help) return commands[i].run(argc, argv);
        put_help(commands[i].help, stdout);
        return CLI_EXIT_DONE;
    }
    fprintf(stderr, "gridstep: unknown command '%s'; see `gridstep --help`\n", argv[is_help]);
    return CLI_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        put_help(cli_help, stderr);
        return CLI_EXIT_USAGE;
    }
    cli_signals_install();
    char *pocl_folder = cli_pocl_prepare();
    int status = dispatch(argc - 1, argv + 1);
    cli_pocl_clean_up(pocl_folder);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == CLI_EXIT_DONE) {
        fprintf(stderr, "gridstep: cannot write standard output: %s\n", strerror(errno));
        status = CLI_EXIT_SYSTEM;
    }
    return status;
}
