/* gridstep diff */
#include <string.h>

#include "apps/cli/arguments.h"
#include "apps/cli/comparison.h"
#include "apps/cli/files.h"
#include "apps/cli/signals.h"

static bool parse(int argc, char **argv, cli_options *o, gridstep_error *err)
{
    if (!cli_options_parse(CLI_DIFF, argc, argv, o, err)) return false;
    o->compare.field = o->save.field;
    if (o->operand_count < 2) return base_invalid(err, "name two saved states to compare");
    return !base_is_dash(o->operands[0]) || !base_is_dash(o->operands[1]) ||
           base_invalid(err, "only one of the two can be standard input");
}

static bool check_files(const cli_options *o, gridstep_error *err)
{
    cli_files *files = cli_files_create(1, 1, 0);
    bool ok = files || base_out_of_memory(err);
    for (size_t i = 0; ok && i < o->operand_count; i++)
        ok = cli_files_add_input(
            files, (cli_input_file){.path = o->operands[i], .role = "the input"}, err);
    ok = ok && cli_files_add_report(files, "--diff", o->compare.picture, err) &&
         cli_files_check(files, err);
    cli_files_destroy(files);
    return ok;
}

static void add_location(base_text *text, const gridstep_cell_pair *location)
{
    cli_add_place(text, location);
    base_text_add(text, ": %s against %s\n", cli_value_text(location, 0).text,
                  cli_value_text(location, 1).text);
}

static void describe(const gridstep_comparison *found, base_text *text)
{
    if (*found->mismatch) {
        base_text_add(text, "%s\n", found->mismatch);
        return;
    }
    if (found->cells) {
        base_text_add(text, "%s\nfirst    at ", cli_count_text(found->cells).text);
        add_location(text, &found->first);
    } else {
        base_text_add(text, "no cell differs%s\n",
                      cli_has_difference(found) ? " by more than the tolerance" : "");
    }
    if (cli_has_difference(found)) {
        base_text_add(text, "largest  %g, at ", found->largest);
        add_location(text, &found->largest_at);
    }
    if (found->types[0] && found->types[1] && strcmp(found->types[0], found->types[1]) != 0)
        base_text_add(text, "compared by value, as %s against %s\n", found->types[0],
                      found->types[1]);
}

static json_t *result_json(const gridstep_comparison *found, bool ok)
{
    json_t *all = cli_json_join(json_pack("{sb}", "ok", ok), cli_comparison_json(found));
    if (!*found->mismatch) return all;
    return cli_json_join(
        all, json_pack("{sn so}", "differing_cells", "mismatch", cli_json_text(found->mismatch)));
}

static int compare(const cli_options *o)
{
    gridstep_error err = {0};
    gridstep_comparison found;
    if (gridstep_diff(o->operands[0], o->operands[1], &o->compare, cli_warn, NULL, &found, &err) !=
        GRIDSTEP_OK)
        return cli_fail(&err);
    const bool ok = !found.cells && !*found.mismatch;
    int status = CLI_EXIT_DONE;
    base_text text = {0};
    describe(&found, &text);
    if (o->json)
        status = cli_print_json(result_json(&found, ok));
    else if (base_text_ok(&text, &err))
        fputs(text.data, stdout);
    else
        status = cli_fail(&err);
    base_text_free(&text);
    return status || ok ? status : CLI_EXIT_DIFFERENT;
}

int cli_diff(int argc, char **argv)
{
    gridstep_error err = {0};
    cli_options options;
    cli_signals_release();
    const bool ok = parse(argc, argv, &options, &err) && check_files(&options, &err);
    const int status = ok ? compare(&options) : cli_fail(&err);
    cli_options_free(&options);
    return status;
}
