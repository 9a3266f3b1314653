/* A command line, with a word on each line, for each command. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/arguments.h"
#include "fuzz.h"

enum { MAX_WORDS = 600 };

static void parse(cli_command command, const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *words[MAX_WORDS + 1] = {text};
    /* An output is tried out as it is parsed, and must stay in the target's own folder. */
    for (char *slash = text; (slash = strchr(slash, '/'));) *slash = '_';
    int count = 1;
    for (char *rest = text; rest && count < MAX_WORDS;) words[count++] = strsep(&rest, "\n");
    gridstep_error err = {0};
    cli_options options;
    optind = 0; /* has getopt_long start afresh */
    REQUIRE(cli_options_parse(command, count, words, &options, &err) || err.message);
    cli_options_free(&options);
    gridstep_error_clear(&err);
    free(text);
}

void fuzz_one(const uint8_t *data, size_t size)
{
    fuzz_enter_folder();
    for (unsigned command = CLI_RUN; command <= CLI_CENSUS; command *= 2)
        parse((cli_command)command, data, size);
}
