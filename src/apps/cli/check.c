/* gridstep check */
#include <stdlib.h>
#include <string.h>

#include "apps/cli/arguments.h"
#include "apps/cli/checks.h"
#include "apps/cli/files.h"
#include "apps/cli/progress.h"
#include "apps/cli/run.h"
#include "apps/cli/signals.h"
#include "base/clock.h"
#include "base/numbers.h"

typedef struct {
    cli_options options;
    gridstep_check_params params;
    char *last_warning;
    cli_checks checks;
} request;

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
    const cli_options *o = &r->options;
    if (!cli_options_parse(CLI_CHECK, argc, argv, &r->options, err)) return false;
    r->params = (gridstep_check_params){.struct_size = sizeof r->params,
                                        .sim = &o->sim,
                                        .model = o->model,
                                        .compare = &o->compare,
                                        .update = o->update};
    r->options.sim.on_warning = warn_once;
    r->options.sim.user = (void *)&r->last_warning;
    for (size_t i = 0; i < o->operand_count; i++)
        if (!cli_checks_add(&r->checks, o->operands[i], err)) return false;
    if (!r->checks.count)
        return base_invalid(err, "nothing to check: name recordings, or a folder of them");
    if (base_is_dash(r->params.model))
        return base_invalid(err, "--model: it is read more than once, so it must be a file");
    if (base_is_dash(r->options.junit) && r->options.json)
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
        const cli_input_file recording = {.path = r->checks.items[i].path, .role = "the recording"};
        gridstep_sim_params beside = *p->sim;
        beside.input = recording.path;
        if (!cli_files_add_input(files, recording, err) ||
            gridstep_rule_sources(&beside, cli_files_add_source, files, err) != GRIDSTEP_OK)
            return false;
    }
    return cli_files_add_input(files, (cli_input_file){.path = p->model, .role = "the model"},
                               err) &&
           (!p->model ||
            gridstep_model_sources(p->model, cli_files_add_source, files, err) == GRIDSTEP_OK) &&
           cli_files_add_report(files, "--diff", p->compare->picture, err) &&
           cli_files_add_report(files, "--junit", r->options.junit, err);
}

static bool check_files(const request *r, gridstep_error *err)
{
    cli_files *files = cli_files_create(1, 1, 0);
    const bool ok =
        files ? list_files(r, files, err) && cli_files_check(files, err) : base_out_of_memory(err);
    cli_files_destroy(files);
    return ok;
}

/* A replay may return to an earlier step, and then the progress bar starts again. */
static bool show_progress(void *user, uint64_t done, uint64_t steps)
{
    cli_progress *progress = user;
    progress->total = steps;
    if (done < progress->done_at_start + (uint64_t)progress->later.steps)
        *progress = cli_progress_start(progress->label, steps);
    return cli_progress_update(progress, done);
}

static void print_item(const cli_check_item *item)
{
    base_text words = {0};
    cli_check_describe(item, &words);
    const char *verdict = item->result.verdict ? "DIFFERS" : "ok";
    printf("%-7s  %s: %s\n", item->result.is_updated ? "updated" : verdict, item->path,
           words.failed ? "(no memory for the details)" : words.data);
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
    item->result.struct_size = sizeof item->result;
    if (!failure->status) gridstep_check(item->path, &r->params, &item->result, failure);
    cli_name_options_in_error(failure);
    r->params.user = NULL;
    if (item->result.has_picture) r->options.compare.picture = NULL;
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

static void print_totals(const cli_checks *checks)
{
    size_t passed = 0;
    for (size_t i = 0; i < checks->done; i++) passed += cli_check_passed(&checks->items[i]);
    printf("%zu of %zu passed\n", passed, checks->count);
}

/* One bad file does not keep the others from being checked. The worst status wins. */
static int check_all(request *r, gridstep_error *err)
{
    const bool prints = !r->options.json && !base_is_dash(r->options.junit);
    int status = CLI_EXIT_DONE;
    for (size_t i = 0; i < r->checks.count && !cli_signal(); i++) {
        const int own = check_one(r, &r->checks.items[i], prints);
        status = BASE_MAX(status, own);
    }
    if (prints && r->checks.count > 1) print_totals(&r->checks);
    if (r->options.json && cli_checks_print_json(&r->checks) != CLI_EXIT_DONE)
        status = CLI_EXIT_SYSTEM;
    if (r->options.junit && !cli_checks_write_junit(&r->checks, r->options.junit, err))
        status = cli_fail(err);
    if (!cli_signal()) return status;
    fprintf(stderr, "gridstep: interrupted after %zu of %zu\n", r->checks.done, r->checks.count);
    return CLI_EXIT_SIGNAL + cli_signal();
}

/* Without ranks, each recording opens the device for itself. */
static bool use_ranks(const gridstep_comm *comm, gridstep_sim_params *sim, gridstep_error *err)
{
    return !comm ||
           gridstep_context_create(GRIDSTEP_CONTEXT_PARAMS(.device = sim->device,
                                                           .on_warning = sim->on_warning,
                                                           .user = sim->user, .comm = comm),
                                   &sim->context, err) == GRIDSTEP_OK;
}

int cli_check_with(int argc, char **argv, const gridstep_comm *comm)
{
    gridstep_error err = {0};
    request r = {0};
    const bool ok = parse(argc, argv, &r, &err) && check_files(&r, &err) &&
                    use_ranks(comm, &r.options.sim, &err);
    const int status = ok ? check_all(&r, &err) : cli_fail(&err);
    gridstep_context_destroy(r.options.sim.context);
    cli_checks_free(&r.checks);
    cli_options_free(&r.options);
    free(r.last_warning);
    return status;
}

int cli_check(int argc, char **argv)
{
    return cli_check_with(argc, argv, NULL);
}
