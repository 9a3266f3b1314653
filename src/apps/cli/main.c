#include <stdio.h>
#include <string.h>

#include "apps/cli/cli.h"
#include "base/numbers.h"

static const struct {
    const char *name, *const *help;
    cli_command_fn *run;
} commands[] = {
    {"run", cli_run_help, cli_run},
    {"view", cli_view_help, cli_view},
    {"sweep", cli_sweep_help, cli_sweep},
    {"record", cli_record_help, cli_run},
    {"check", cli_check_help, cli_check},
    {"diff", cli_diff_help, cli_diff},
    {"info", cli_info_help, cli_info},
    {"bench", cli_bench_help, cli_bench},
    {"devices", cli_devices_help, cli_devices},
    {"list", cli_list_help, cli_list},
};

static int refuse(const char *word)
{
    fprintf(stderr, "gridstep: unknown command '%s'; start with one of", word);
    for (size_t i = 0; i < BASE_COUNT(commands); i++) fprintf(stderr, " %s,", commands[i].name);
    fputs(" --help or --version\n", stderr);
    return CLI_EXIT_USAGE;
}

static int dispatch(int argc, char **argv)
{
    const bool is_help = strcmp(argv[0], "help") == 0 || cli_wants_help(1, argv);
    if (is_help && (argc == 1 || cli_wants_help(1, argv + 1))) return cli_print_help(cli_help);
    if (strcmp(argv[0], "--version") == 0) return cli_print_version();
    for (size_t i = 0; i < BASE_COUNT(commands); i++) {
        if (strcmp(argv[is_help], commands[i].name) != 0) continue;
        if (is_help || cli_wants_help(argc, argv)) return cli_print_help(commands[i].help);
        /* That one becomes another program, which could not clean up after this one. */
        if (commands[i].run == cli_view) return cli_view(argc, argv);
        return cli_perform(commands[i].run, argc, argv);
    }
    return refuse(argv[is_help]);
}

int main(int argc, char **argv)
{
    cli_reserve_standard_streams();
    if (argc > 1) return dispatch(argc - 1, argv + 1);
    fputs(cli_help[0], stderr);
    return CLI_EXIT_USAGE;
}
