/* gridstep bench */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "cli/arguments.h"
#include "cli/bench_cases.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/summary.h"

enum { MOST_CASES = 64, MOST_REPEATS = 100 };

typedef struct result {
    bench_trial trial;
    const struct result *first; /* of its related cases, if that is another and is measured too */
    bool is_wanted;
    gridstep_error skipped;       /* why the device cannot run it */
    double samples[MOST_REPEATS]; /* sorted once they are all taken */
} result;

typedef struct {
    const char *device, *strategy;
    uint64_t repeats, steps;
    bool json, has_names;
    result results[MOST_CASES];
    size_t count;
} bench;

enum { REPEATS = CLI_FIRST_OPTION, STEPS, DEVICE, STRATEGY, JSON };

static bool want_case(bench *b, const char *name, gridstep_error *err)
{
    b->has_names = true;
    for (size_t i = 0; bench_case_at(i); i++) {
        if (strcmp(bench_case_at(i)->name, name) != 0) continue;
        b->results[i].is_wanted = true;
        return true;
    }
    return base_invalid(err, "unknown case '%s'; see `gridstep bench --help`", name);
}

static bool take(void *context, int code, const char *value, gridstep_error *err)
{
    bench *b = context;
    switch (code) {
    case CLI_OPERAND: return want_case(b, value, err);
    case REPEATS: return cli_parse_count(value, 1, MOST_REPEATS, &b->repeats, err);
    case STEPS: return cli_parse_count(value, 1, INT64_MAX, &b->steps, err);
    case DEVICE: b->device = value; return true;
    case STRATEGY: b->strategy = value; return true;
    default: b->json = true; return true;
    }
}

static bool parse(int argc, char **argv, bench *b, gridstep_error *err)
{
    static const struct option known[] = {
        {"repeats", required_argument, NULL, REPEATS},
        {"steps", required_argument, NULL, STEPS},
        {"device", required_argument, NULL, DEVICE},
        {"strategy", required_argument, NULL, STRATEGY},
        {"json", no_argument, NULL, JSON},
        {0},
    };
    if (!cli_parse(argc, argv, known, take, b, err)) return false;
    const char *device = cli_device_choice(b->device);
    b->device = device ? device : "auto";
    const result *first = NULL;
    for (size_t i = 0; bench_case_at(i); i++) {
        const bench_case *what = bench_case_at(i);
        if (!what->is_compared) first = NULL;
        if (b->has_names && !b->results[i].is_wanted) continue;
        result *r = &b->results[b->count++];
        r->trial = (bench_trial){what, b->device, b->strategy, b->steps};
        r->first = first;
        if (!what->is_compared) first = r;
    }
    return true;
}

static int by_value(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The cases take turns, so that a machine whose speed drifts still gives true ratios. */
static bool measure_together(const bench *b, result *first, result *end, gridstep_error *err)
{
    for (uint64_t round = 0; round <= b->repeats; round++) {
        for (result *r = first; r < end; r++) {
            if (r->skipped.status) continue;
            if (cli_signal()) return false;
            if (round ? bench_sample(&r->trial, &r->samples[round - 1], &r->skipped)
                      : bench_warm_up(&r->trial, &r->skipped)) {
                qsort(r->samples, round, sizeof(double), by_value);
            } else if (r->skipped.status == GRIDSTEP_INVALID || b->has_names) {
                return base_fail(err, r->skipped.status, "%s: %s", r->trial.what->name,
                                 r->skipped.message);
            }
        }
    }
    return true;
}

/* Measures the whole runs, or the rest. */
static bool measure(bench *b, bool rates, gridstep_error *err)
{
    bool ok = true;
    for (result *first = b->results, *end; ok && first < b->results + b->count; first = end) {
        end = first + 1;
        if (bench_is_whole_run(first->trial.what) == rates) continue;
        while (end < b->results + b->count && end->first == first) end++;
        ok = measure_together(b, first, end, err);
        for (result *r = first; r < end; r++) bench_end(&r->trial);
    }
    return ok;
}

static base_label work_of(const bench_case *what)
{
    const base_label many =
        what->members ? base_label_of("%" PRIu32 " of ", what->members) : (base_label){""};
    if (what->pattern) return base_label_of("%s", what->pattern);
    if (what->rule) return base_label_of("%s%s", many.text, what->rule);
    const base_label depth =
        what->size[2] ? base_label_of("x%" PRIu64, what->size[2]) : (base_label){""};
    return base_label_of("%s%s %" PRIu64 "x%" PRIu64 "%s", many.text, what->model, what->size[0],
                         what->size[1], depth.text);
}

static double median_of(const bench *b, const result *r)
{
    return (r->samples[(b->repeats - 1) / 2] + r->samples[b->repeats / 2]) / 2;
}

static double spread_of(const bench *b, const result *r)
{
    return (r->samples[b->repeats - 1] - r->samples[0]) / median_of(b, r);
}

/* Its speed over that of the first related case, or 0 if there is none. */
static double relative_of(const bench *b, const result *r)
{
    if (!r->first || r->first->skipped.status) return 0;
    const double ratio = median_of(b, r) / median_of(b, r->first);
    return r->trial.what->kind == BENCH_RATE ? ratio : 1 / ratio;
}

static json_t *result_json(const bench *b, const result *r)
{
    static const char *const units[] = {"cell updates/s", "s/step", "s", "bytes"};
    const bench_case *what = r->trial.what;
    if (r->skipped.status)
        return json_pack("{ss ss}", "name", what->name, "skipped", r->skipped.message);
    const double relative = relative_of(b, r);
    // clang-format off
    return json_pack("{ss ss ss* sI ss sf sf sf sf so* ss*}",
        "name", what->name,
        "work", work_of(what).text,
        "strategy", r->trial.ran,
        "steps", (json_int_t)r->trial.steps,
        "unit", units[what->kind],
        "median", median_of(b, r),
        "min", r->samples[0],
        "max", r->samples[b->repeats - 1],
        "spread", spread_of(b, r),
        "relative", relative > 0 ? json_real(relative) : NULL,
        "relative_to", relative > 0 ? r->first->trial.what->name : NULL);
    // clang-format on
}

#define ROW "%-17s %-22s %6s %8s  %-11s %8s  %s\n"

static void print_result(const bench *b, const result *r)
{
    const bench_case *what = r->trial.what;
    if (r->skipped.status) {
        printf("%-17s skipped: %s\n", what->name, r->skipped.message);
        return;
    }
    const double median = median_of(b, r), relative = relative_of(b, r);
    base_label value = base_label_of("%s cell updates/s", cli_metric(median).text);
    if (what->kind == BENCH_STEP_TIME) value = base_label_of("%.4g us a step", 1e6 * median);
    if (what->kind == BENCH_WALL_TIME) value = cli_duration(median);
    if (what->kind == BENCH_MEMORY) value = base_label_of("%.0f MiB", median / (1 << 20));
    printf(ROW, what->name, value.text, base_label_of("%.1f%%", 100 * spread_of(b, r)).text,
           relative > 0 ? base_label_of("%.2f", relative).text : "",
           r->trial.ran ? r->trial.ran : "", base_label_of("%" PRIu64, r->trial.steps).text,
           work_of(what).text);
}

static int report(const bench *b, const gridstep_report *on)
{
    if (b->json) {
        json_t *cases = json_array();
        for (size_t i = 0; i < b->count; i++)
            json_array_append_new(cases, result_json(b, &b->results[i]));
        return cli_print_json(json_pack("{ss ss sI so}", "device", on->device, "strategy",
                                        b->strategy, "repeats", (json_int_t)b->repeats, "cases",
                                        cases));
    }
    printf("%s, %s, %" PRIu64 " repeats\n", on->device, b->strategy, b->repeats);
    printf(ROW, "case", "median", "spread", "relative", "strategy", "steps", "work");
    for (size_t i = 0; i < b->count; i++) print_result(b, &b->results[i]);
    return CLI_EXIT_DONE;
}

int cli_bench(int argc, char **argv)
{
    bench b = {.strategy = "auto", .repeats = 5};
    gridstep_error err = {0};
    gridstep_sim *probe = NULL; /* it names the device that the options mean */
    const bool ok =
        parse(argc, argv, &b, &err) && measure(&b, false, &err) &&
        gridstep_sim_create(
            GRIDSTEP_SIM_PARAMS(.device = b.device, .strategy = b.strategy, .on_warning = cli_warn),
            &probe, &err) == GRIDSTEP_OK &&
        measure(&b, true, &err);
    int status = CLI_EXIT_SIGNAL + cli_signal();
    if (ok) {
        const gridstep_report on = cli_report_of(probe);
        status = report(&b, &on);
    } else if (!cli_signal()) {
        status = cli_fail(&err);
    }
    for (size_t i = 0; i < b.count; i++) gridstep_error_clear(&b.results[i].skipped);
    gridstep_sim_destroy(probe);
    gridstep_error_clear(&err);
    return status;
}
