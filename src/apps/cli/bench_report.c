/* The table and the JSON of `gridstep bench`. */
#include <inttypes.h>

#include "apps/cli/bench.h"
#include "apps/cli/json.h"
#include "apps/cli/number_format.h"

static double median_of(const bench *b, const bench_result *r)
{
    return (r->samples[(b->repeats - 1) / 2] + r->samples[b->repeats / 2]) / 2;
}

static double spread_of(const bench *b, const bench_result *r)
{
    return (r->samples[b->repeats - 1] - r->samples[0]) / median_of(b, r);
}

/* Its speed over that of the first related case, or 0 if there is none. */
static double relative_of(const bench *b, const bench_result *r)
{
    if (!r->first || r->first->skipped.status) return 0;
    const double ratio = median_of(b, r) / median_of(b, r->first);
    return r->trial.what.kind == BENCH_RATE ? ratio : 1 / ratio;
}

static json_t *result_json(const bench *b, const bench_result *r)
{
    static const char *const units[] = {"cell updates/s", "s/step", "soups/s", "s", "bytes"};
    const bench_case *what = &r->trial.what;
    if (r->skipped.status)
        return json_pack("{so so so}", "name", cli_json_text(what->name), "work",
                         cli_json_text(bench_work_of(what).text), "skipped",
                         cli_json_text(r->skipped.message));
    const double relative = relative_of(b, r);
    // clang-format off
    return json_pack("{so so ss* sI ss sf sf sf sf so* so*}",
        "name", cli_json_text(what->name),
        "work", cli_json_text(bench_work_of(what).text),
        "strategy", r->trial.ran,
        "steps", (json_int_t)r->trial.steps,
        "unit", units[what->kind],
        "median", median_of(b, r),
        "min", r->samples[0],
        "max", r->samples[b->repeats - 1],
        "spread", spread_of(b, r),
        "relative", relative > 0 ? json_real(relative) : NULL,
        "relative_to", relative > 0 ? cli_json_text(r->first->trial.what.name) : NULL);
    // clang-format on
}

#define ROW "%-23s %-22s %6s %8s  %-11s %8s  %s\n"

static void print_result(const bench *b, const bench_result *r)
{
    const bench_case *what = &r->trial.what;
    if (r->skipped.status) {
        printf("%-23s skipped: %s\n", what->name, r->skipped.message);
        return;
    }
    const double median = median_of(b, r), relative = relative_of(b, r);
    base_str value = base_strf("%s cell updates/s", cli_metric(median).text);
    if (what->kind == BENCH_STEP_TIME) value = base_strf("%.4g us a step", 1e6 * median);
    if (what->kind == BENCH_SOUP_RATE) value = base_strf("%.0f soups/s", median);
    if (what->kind == BENCH_WALL_TIME) value = cli_duration(median);
    if (what->kind == BENCH_MEMORY) value = base_strf("%.0f MiB", median / (1 << 20));
    printf(ROW, what->name, value.text, base_strf("%.1f%%", 100 * spread_of(b, r)).text,
           relative > 0 ? base_strf("%.2f", relative).text : "", r->trial.ran ? r->trial.ran : "",
           base_strf("%" PRIu64, r->trial.steps).text, bench_work_of(what).text);
}

int bench_report(const bench *b, const char *device)
{
    if (b->json) {
        json_t *cases = json_array();
        for (size_t i = 0; i < b->count; i++)
            json_array_append_new(cases, result_json(b, &b->results[i]));
        return cli_print_json(json_pack("{ss ss sI so}", "device", device, "strategy", b->strategy,
                                        "repeats", (json_int_t)b->repeats, "cases", cases));
    }
    printf("%s, %s, %" PRIu64 " repeats\n", device, b->strategy, b->repeats);
    printf(ROW, "case", "median", "spread", "relative", "strategy", "steps", "work");
    for (size_t i = 0; i < b->count; i++) print_result(b, &b->results[i]);
    return CLI_EXIT_DONE;
}
