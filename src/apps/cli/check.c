/* gridstep check */
#include <stdlib.h>
#include <string.h>

#include "apps/cli/checks.h"
#include "apps/cli/files.h"
#include "apps/cli/options.h"
#include "apps/cli/progress.h"
#include "apps/cli/signals.h"
#include "base/clock.h"
#include "base/numbers.h"
#include "base/output.h"

enum { MODEL = CLI_AFTER_COMPARING, RULE, RULES_DIR, SET, DEVICE, STRATEGY, UPDATE, JUNIT, JSON };

static const struct option known[] = {
    {"model", required_argument, NULL, MODEL},
    {"rule", required_argument, NULL, RULE},
    {"rules-dir", required_argument, NULL, RULES_DIR},
    {"set", required_argument, NULL, SET},
    {"device", required_argument, NULL, DEVICE},
    {"strategy", required_argument, NULL, STRATEGY},
    {"atol", required_argument, NULL, CLI_ATOL},
    {"rtol", required_argument, NULL, CLI_RTOL},
    {"update", no_argument, NULL, UPDATE},
    {"diff", required_argument, NULL, CLI_PICTURE},
    {"junit", required_argument, NULL, JUNIT},
    {"json", no_argument, NULL, JSON},
    {0},
};

typedef struct {
    gridstep_check_params params;
    cli_settings set;
    base_text rules_dir;
    char *last_warning;
    const char *junit;
    bool json;
    cli_checks checks;
} request;

static bool take(void *context, int code, const char *value, gridstep_error *err)
{
    request *r = context;
    gridstep_check_params *p = &r->params;
    switch (code) {
    case CLI_OPERAND: return cli_checks_add(&r->checks, value, err);
    case SET: return cli_add_setting(&r->set, value, err);
    case RULES_DIR: return cli_add_rules_dir(&r->rules_dir, value, err);
    case JUNIT: r->junit = value; return base_output_possible(value, err);
    case MODEL: p->model = value; return true;
    case RULE: p->sim.rule = value; return true;
    case DEVICE: p->sim.device = value; return true;
    case STRATEGY: p->sim.strategy = value; return true;
    case UPDATE: p->update = true; return true;
    case JSON: r->json = true; return true;
    default: return cli_take_comparing(&p->compare, code, value, err);
    }
}

/* Each file opens the device again, and would repeat what is wrong with it. */
static void warn_once(void *user, const char *message)
{
    char **last = user;
    if (*last && strcmp(*last, message) == 0) return;
    free(*last);
    *last = strdup(message);
    cli_warn(NULL, message);
}

static bool parse(int argc, char **argv, request *r, gridstep_error *err)
{
    gridstep_sim_params *sim = &r->params.sim;
    if (!cli_parse(argc, argv, known, take, r, err)) return false;
    sim->set = r->set.items;
    sim->rules_dir = r->rules_dir.data;
    sim->on_warning = warn_once;
    sim->user = &r->last_warning;
    if (!r->checks.count)
        return base_invalid(err, "nothing to check: name recordings, or a folder of them");
    if (base_is_dash(r->params.model))
        return base_invalid(err, "--model: it is read more than once, so it must be a file");
    if (base_is_dash(r->junit) && r->json)
        return base_invalid(err, "only one of --junit - and --json can have standard output");
    for (size_t i = 0; r->params.update && i < r->checks.count; i++)
        if (base_is_dash(r->checks.items[i].path))
            return base_invalid(err, "--update cannot replace standard input");
    return true;
}

static bool list_files(const request *r, cli_files *files, gridstep_error *err)
{
    const gridstep_check_params *p = &r->params;
    for (size_t i = 0; i < r->checks.count; i++) {
        const cli_input_file golden = {.path = r->checks.items[i].path, .role = "the recording"};
        if (!cli_files_add_input(files, golden, err) ||
            !gridstep_rule_sources(&p->sim, golden.path, cli_files_add_source, files, err))
            return false;
    }
    return cli_files_add_input(files, (cli_input_file){.path = p->model, .role = "the model"},
                               err) &&
           (!p->model || gridstep_model_sources(p->model, cli_files_add_source, files, err)) &&
           cli_files_add_report(files, "--diff", p->compare.picture, err) &&
           cli_files_add_report(files, "--junit", r->junit, err);
}

static bool check_files(const request *r, gridstep_error *err)
{
    cli_files *files = cli_files_create(1, 1, 0);
    const bool ok =
        files ? list_files(r, files, err) && cli_files_check(files, err) : base_out_of_memory(err);
    cli_files_destroy(files);
    return ok;
}

/* A replay may go back, and then the bar begins again. */
static bool show_progress(void *user, uint64_t done, uint64_t steps)
{
    cli_progress *progress = user;
    progress->total = steps;
    if (done < progress->done_at_start) progress->started_at = 0;
    return cli_progress_update(progress, done);
}

static void print_item(const cli_check_item *item)
{
    base_text words = {0};
    cli_check_describe(item, &words);
    const char *verdict = item->result.verdict ? "DIFFERS" : "ok";
    printf("%-7s  %s: %s\n", item->result.is_updated ? "updated" : verdict, item->path,
           words.failed ? "" : words.data);
    fflush(stdout);
    base_text_free(&words);
}

/* Returns its exit status. The picture is of the first difference. */
static int check_one(request *r, cli_check_item *item, bool prints)
{
    const double start = base_now();
    cli_progress progress = cli_progress_start("checking", 1);
    r->params.on_progress = show_progress;
    r->params.user = &progress;
    gridstep_error *failure = &item->failure;
    if (!failure->status) gridstep_check(item->path, &r->params, &item->result, failure);
    r->params.user = NULL;
    if (item->result.has_picture) r->params.compare.picture = NULL;
    item->seconds = base_now() - start;
    cli_progress_erase();
    if (failure->status == GRIDSTEP_CANCELLED) return CLI_EXIT_DONE;
    r->checks.done++;
    if (!failure->status) {
        if (prints) print_item(item);
        return cli_check_passed(item) ? CLI_EXIT_DONE : CLI_EXIT_DIFFERENT;
    }
    const bool is_named = strstr(failure->message, item->path) != NULL;
    gridstep_error copy = {0};
    base_set_error(&copy, failure->status, "%s%s%s", is_named ? "" : item->path,
                   is_named ? "" : ": ", failure->message);
    return cli_fail(&copy);
}

static void print_tally(const cli_checks *checks)
{
    size_t passed = 0;
    for (size_t i = 0; i < checks->done; i++) passed += cli_check_passed(&checks->items[i]);
    printf("%zu of %zu passed\n", passed, checks->count);
}

/* One bad file does not keep the others from being checked. The worst status wins. */
static int check_all(request *r, gridstep_error *err)
{
    const bool prints = !r->json && !base_is_dash(r->junit);
    int status = CLI_EXIT_DONE;
    for (size_t i = 0; i < r->checks.count && !cli_signal(); i++) {
        const int own = check_one(r, &r->checks.items[i], prints);
        status = BASE_MAX(status, own);
    }
    if (prints && r->checks.count > 1) print_tally(&r->checks);
    if (r->json && cli_checks_print_json(&r->checks) != CLI_EXIT_DONE) status = CLI_EXIT_SYSTEM;
    if (r->junit && !cli_checks_write_junit(&r->checks, r->junit, err)) status = cli_fail(err);
    if (!cli_signal()) return status;
    fprintf(stderr, "gridstep: interrupted after %zu of %zu\n", r->checks.done, r->checks.count);
    return CLI_EXIT_SIGNAL + cli_signal();
}

int cli_check(int argc, char **argv)
{
    gridstep_error err = {0};
    request r = {0};
    const int status =
        parse(argc, argv, &r, &err) && check_files(&r, &err) ? check_all(&r, &err) : cli_fail(&err);
    cli_checks_free(&r.checks);
    base_text_free(&r.rules_dir);
    free(r.last_warning);
    return status;
}
