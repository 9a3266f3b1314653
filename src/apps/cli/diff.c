/* gridstep diff */
#include <string.h>

#include "apps/cli/files.h"
#include "apps/cli/findings.h"
#include "apps/cli/signals.h"

enum { FIELD = CLI_AFTER_COMPARING, JSON };

static const struct option known[] = {
    {"atol", required_argument, NULL, CLI_ATOL},
    {"rtol", required_argument, NULL, CLI_RTOL},
    {"diff", required_argument, NULL, CLI_PICTURE},
    {"field", required_argument, NULL, FIELD},
    {"json", no_argument, NULL, JSON},
    {0},
};

typedef struct {
    const char *paths[2];
    int count;
    gridstep_compare_params params;
    bool json;
} request;

static bool take(void *context, int code, const char *value, gridstep_error *err)
{
    request *r = context;
    switch (code) {
    case CLI_OPERAND:
        if (r->count == 2) return base_invalid(err, "'%s' is a third file; name two", value);
        r->paths[r->count++] = value;
        return true;
    case FIELD: r->params.field = value; return true;
    case JSON: r->json = true; return true;
    default: return cli_take_comparing(&r->params, code, value, err);
    }
}

static bool parse(int argc, char **argv, request *r, gridstep_error *err)
{
    if (!cli_parse(argc, argv, known, take, r, err)) return false;
    if (r->count < 2) return base_invalid(err, "name two saved states to compare");
    return !base_is_dash(r->paths[0]) || !base_is_dash(r->paths[1]) ||
           base_invalid(err, "only one of the two can be standard input");
}

static bool check_files(const request *r, gridstep_error *err)
{
    cli_files *files = cli_files_create(1, 1, 0);
    bool ok = files || base_out_of_memory(err);
    for (int i = 0; ok && i < r->count; i++)
        ok = cli_files_add_input(files, (cli_input_file){.path = r->paths[i], .role = "the input"},
                                 err);
    ok = ok && cli_files_add_report(files, "--diff", r->params.picture, err) &&
         cli_files_check(files, err);
    cli_files_destroy(files);
    return ok;
}

static void add_spot(base_text *text, const gridstep_spot *spot)
{
    cli_add_place(text, spot);
    base_text_add(text, ": %s against %s\n", cli_value_text(spot, 0).text,
                  cli_value_text(spot, 1).text);
}

static void describe(const gridstep_comparison *found, base_text *text)
{
    if (*found->mismatch) {
        base_text_add(text, "%s\n", found->mismatch);
        return;
    }
    if (found->cells) {
        base_text_add(text, "%s\nfirst    at ", cli_count_text(found->cells).text);
        add_spot(text, &found->first);
    } else {
        base_text_add(text, "no cell differs%s\n",
                      found->largest_at.axes ? " by more than the tolerance" : "");
    }
    if (found->largest_at.axes) {
        base_text_add(text, "largest  %g, at ", found->largest);
        add_spot(text, &found->largest_at);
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

int cli_diff(int argc, char **argv)
{
    gridstep_error err = {0};
    request r = {0};
    gridstep_comparison found;
    cli_signals_release();
    if (!parse(argc, argv, &r, &err) || !check_files(&r, &err) ||
        !gridstep_diff(r.paths, &r.params, cli_warn, &found, &err))
        return cli_fail(&err);
    const bool ok = !found.cells && !*found.mismatch;
    int status = CLI_EXIT_DONE;
    base_text text = {0};
    describe(&found, &text);
    if (r.json)
        status = cli_print_json(result_json(&found, ok));
    else if (base_text_ok(&text, &err))
        fputs(text.data, stdout);
    else
        status = cli_fail(&err);
    base_text_free(&text);
    return status || ok ? status : CLI_EXIT_DIFFERENT;
}
