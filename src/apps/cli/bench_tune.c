/* gridstep bench --tune */
#include "apps/cli/bench.h"
#include "apps/cli/json.h"
#include "apps/cli/number_format.h"
#include "apps/cli/signals.h"

static json_t *plan_json(const gridstep_plan_result *result)
{
    return json_pack("{ss sf sf}", "plan", result->plan, "cell_updates_per_second", result->rate,
                     "relative", result->gain);
}

/* `user` is an array that collects the results, or NULL to have them printed. */
static bool on_plan(void *user, const gridstep_plan_result *result)
{
    if (result && user) {
        json_array_append_new(user, plan_json(result));
    } else if (result) {
        printf("  %-60s %8s %5.2f\n", result->plan, cli_metric(result->rate).text, result->gain);
        fflush(stdout);
    }
    return !cli_signal();
}

/* Adds the result to `cases`, unless that is NULL. If no case was named, one that is too large is
 * skipped. */
static bool tune_case(const bench *b, const bench_trial *trial, gridstep_context *context,
                      json_t *cases, gridstep_error *err)
{
    const base_str work = bench_work_of(&trial->what);
    if (!cases) printf("%s\n", work.text);
    json_t *plans = cases ? json_array() : NULL;
    gridstep_sim_params params = bench_params_of(trial);
    params.context = context;
    const gridstep_tune_params how = {sizeof how, b->seconds, on_plan, plans};
    gridstep_plan_result best;
    bool ok = gridstep_tune(&params, &how, &best, err) == GRIDSTEP_OK;
    if (ok && cases) {
        json_array_append_new(
            cases, json_pack("{so so so sO}", "name", cli_json_text(trial->what.name), "work",
                             cli_json_text(work.text), "best", plan_json(&best), "plans", plans));
    } else if (ok && best.gain > 1) {
        printf("  kept %s: %.2f times as fast\n", best.plan, best.gain);
    } else if (ok) {
        printf("  kept the usual plan\n");
    } else if (err->status == GRIDSTEP_NO_MEMORY && trial->what.is_tuned && !b->has_names) {
        cli_warn(NULL, err->message);
        gridstep_error_clear(err);
        ok = true;
    }
    json_decref(plans);
    return ok;
}

bool bench_tune(const bench *b, gridstep_context *context, gridstep_error *err)
{
    json_t *cases = b->json ? json_array() : NULL;
    if (!b->json)
        printf("%s: cell updates a second, and speed over the usual plan's\n", b->about.name);
    bool ok = !b->json || cases || base_out_of_memory(err);
    for (size_t i = 0; ok && i < b->count; i++)
        ok = tune_case(b, &b->results[i].trial, context, cases, err);
    if (ok && cases)
        ok = cli_print_json(json_pack("{ss sO}", "device", b->about.name, "cases", cases)) ==
                 CLI_EXIT_DONE ||
             base_fail(err, GRIDSTEP_IO, "the plans are kept, but could not be printed");
    json_decref(cases);
    return ok;
}
