/* gridstep bench */
#include "apps/cli/bench.h"

#include <stdlib.h>
#include <string.h>

#include "apps/cli/cli.h"
#include "apps/cli/files.h"
#include "apps/cli/signals.h"

static int by_value(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The cases take turns, so that a machine whose speed drifts still gives true ratios. */
static bool measure_together(const bench *b, bench_result *first, bench_result *end,
                             gridstep_error *err)
{
    for (uint64_t round = 0; round <= b->repeats; round++) {
        for (bench_result *r = first; r < end; r++) {
            if (r->skipped.status) continue;
            if (cli_signal()) return false;
            if (round ? bench_sample(&r->trial, &r->samples[round - 1], &r->skipped)
                      : bench_warm_up(&r->trial, &r->skipped)) {
                qsort(r->samples, round, sizeof(double), by_value);
            } else if (r->skipped.status == GRIDSTEP_INVALID || b->has_names) {
                return base_fail(err, r->skipped.status, "%s: %s", r->trial.what.name,
                                 r->skipped.message);
            }
            cli_name_options_in_error(&r->skipped);
        }
    }
    return true;
}

/* Measures the cases that are whole runs, or with `rates` all the others. */
static bool measure(bench *b, bool rates, gridstep_error *err)
{
    bool ok = true;
    for (bench_result *first = b->results, *end; ok && first < b->results + b->count; first = end) {
        end = first + 1;
        if (bench_is_whole_run(&first->trial.what) == rates) continue;
        while (end < b->results + b->count && end->first == first) end++;
        ok = measure_together(b, first, end, err);
        for (bench_result *r = first; r < end; r++) bench_end(&r->trial);
    }
    return ok;
}

/* Standard output must not go to an input. */
static bool check_files(const bench *b, gridstep_error *err)
{
    cli_files *files = cli_files_create(1, 1, 0);
    bool ok = files || base_out_of_memory(err);
    for (size_t i = 0; ok && i < b->count; i++) {
        const cli_input_file input = {.path = b->results[i].trial.what.input, .role = "the input"};
        ok = cli_files_add_input(files, input, err);
    }
    ok = ok && cli_files_check(files, err);
    cli_files_destroy(files);
    return ok;
}

int cli_bench(int argc, char **argv)
{
    bench b;
    gridstep_error err = {0};
    gridstep_context *context = NULL;
    bool ok =
        bench_parse(argc, argv, &b, &err) && check_files(&b, &err) && measure(&b, false, &err) &&
        gridstep_context_create(GRIDSTEP_CONTEXT_PARAMS(.device = b.device, .on_warning = cli_warn),
                                &context, &err) == GRIDSTEP_OK &&
        gridstep_context_device(context, &b.about, &err) == GRIDSTEP_OK;
    for (size_t i = 0; ok && i < b.count; i++) {
        bench_result *r = &b.results[i];
        r->trial.context = context;
        if (r->trial.what.is_for_gpus && !b.has_names && strcmp(b.about.kind, "gpu") != 0)
            base_fail(&r->skipped, GRIDSTEP_DEVICE, "slow without a GPU; name it to run it");
    }
    ok = ok && (b.tunes ? bench_tune(&b, context, &err) : measure(&b, true, &err));
    int status = CLI_EXIT_SIGNAL + cli_signal();
    if (ok)
        status = b.tunes ? CLI_EXIT_DONE : bench_report(&b, b.about.name);
    else if (!cli_signal())
        status = cli_fail(&err);
    for (size_t i = 0; i < b.count; i++) {
        gridstep_error_clear(&b.results[i].skipped);
        base_text_free(&b.results[i].trial.text);
    }
    free(b.results);
    gridstep_context_destroy(context);
    gridstep_error_clear(&err);
    return status;
}
