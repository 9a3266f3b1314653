/* The program `gridstep`: finds the command, and calls it. */
#include <stdio.h>
#include <string.h>

#include "apps/cli/cli.h"
#include "apps/cli/help.h"
#include "apps/cli/json.h"
#include "base/numbers.h"

typedef struct {
    const char *name;
    cli_command id;
    const cli_help_part *help;
    int (*run)(int argc, char **argv);
} command;

static const command commands[] = {
    {"run", CLI_RUN, cli_run_help, cli_run},
    {"view", CLI_VIEW, cli_view_help, cli_view},
    {"sweep", CLI_SWEEP, cli_sweep_help, cli_sweep},
    {"record", CLI_RECORD, cli_record_help, cli_record},
    {"check", CLI_CHECK, cli_check_help, cli_check},
    {"diff", CLI_DIFF, cli_diff_help, cli_diff},
    {"identify", CLI_IDENTIFY, cli_identify_help, cli_identify},
    {"census", CLI_CENSUS, cli_census_help, cli_census},
    {"info", CLI_INFO, cli_info_help, cli_info},
    {"bench", CLI_BENCH, cli_bench_help, cli_bench},
    {"devices", CLI_DEVICES, cli_devices_help, cli_devices},
    {"list", CLI_LIST, cli_list_help, cli_list},
};

/* Prints an error if there is no such command. */
static const command *find_command(const char *name)
{
    for (size_t i = 0; i < BASE_COUNT(commands); i++)
        if (strcmp(name, commands[i].name) == 0) return &commands[i];
    fprintf(stderr, "gridstep: unknown command '%s'; start with one of", name);
    for (size_t i = 0; i < BASE_COUNT(commands); i++) fprintf(stderr, " %s,", commands[i].name);
    fputs(" --help or --version\n", stderr);
    return NULL;
}

int main(int argc, char **argv)
{
    cli_reserve_standard_streams();
    if (argc < 2) {
        cli_write_help(stderr, cli_general_help);
        return CLI_EXIT_USAGE;
    }
    argc--;
    argv++;
    if (strcmp(argv[0], "--version") == 0) return cli_print_version();
    const bool is_help = strcmp(argv[0], "help") == 0 || cli_wants_help(1, argv);
    if (is_help && (argc == 1 || cli_wants_help(1, argv + 1)))
        return cli_print_help(cli_general_help);
    const bool is_completion = argc == 2 && strcmp(argv[0], "__complete") == 0;

    const command *found = find_command(argv[is_help || is_completion]);
    if (!found) return CLI_EXIT_USAGE;
    if (is_completion) return cli_print_completions(found->id);
    if (is_help || cli_wants_help(argc, argv)) return cli_print_help(found->help);
    /* `view` executes another program, so cli_end_command would never be reached. */
    if (found->id == CLI_VIEW) return cli_view(argc, argv);
    cli_json_begin();
    cli_begin_command();
    return cli_end_command(found->run(argc, argv));
}
