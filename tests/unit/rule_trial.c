#include "rule_trial.h"

#include <inttypes.h>
#include <stdio.h>

#include "check.h"

/* It is never closed: by the time of `atexit`, Oclgrind has taken itself apart. */
static device_context *shared_device;

device_context *rule_trial_device(void)
{
    if (shared_device) return shared_device;
    const char *choice = getenv("GRIDSTEP_DEVICE");
    check_ok(
        runtime_open_device(&(runtime_options){choice ? choice : "auto"}, &shared_device, &err));
    print_message("on %s, seed %" PRIu64 "\n", device_describe(shared_device)->about.name,
                  check_seed());
    return shared_device;
}

static const char *describe(const rule_trial *t)
{
    static char text[600];
    const gridstep_sim_params *p = &t->params;
    snprintf(text, sizeof text,
             "%s%s, %s, %u strips: %s, size %" PRIu64 "x%" PRIu64 ", %s, soup %g of %" PRIu64
             "x%" PRIu64 ", seed %" PRIu64 ", steps %" PRIu64 " + %" PRIu64,
             t->tuning.family ? t->tuning.family->name : "any family",
             t->tuning.portable ? " (portable)" : "", runtime_strategy_name(t->strategy),
             t->tuning.strips, p->rule, p->size[0], p->size[1], p->boundary ? p->boundary : "",
             p->soup, p->soup_size[0], p->soup_size[1], p->seed, t->steps[0], t->steps[1]);
    return text;
}

void rule_trial_compare(const char *what, gridstep_sim *sim, gridstep_sim *reference)
{
    gridstep_difference difference;
    check_ok(gridstep_sim_compare(sim, reference, &difference, &err));
    if (difference.cells)
        check_fail("%s: at step %" PRIu64 ", %" PRIu64 " cells differ, first %s", what,
                   sim->report.step, difference.cells, difference.place);
    core_stats got, expected;
    check_ok(sim_rule_stats(sim, &got, &err) && sim_rule_stats(reference, &expected, &err));
    if (memcmp(&got, &expected, sizeof got) != 0) check_fail("%s: the census differs", what);
}

rule_outcome rule_trial_run(const rule_trial *trial)
{
    gridstep_sim *sim, *reference;
    gridstep_sim_params params = trial->params;
    params.strategy = runtime_strategy_name(trial->strategy);
    params.device = "reference";
    check_ok(gridstep_sim_create(&params, &reference, &err) == GRIDSTEP_OK);
    params.device = getenv("GRIDSTEP_DEVICE");
    runtime_tuning tuning = trial->tuning;
    tuning.device = rule_trial_device();
    check_ok(sim_create(&params, tuning, &sim, &err));
    assert_string_not_equal(sim->report.device, "reference");
    rule_trial_compare(describe(trial), sim, reference);
    for (int i = 0; i < 2; i++) {
        check_ok(gridstep_sim_step(sim, trial->steps[i], NULL, NULL, &err) == GRIDSTEP_OK);
        check_ok(gridstep_sim_step(reference, trial->steps[i], NULL, NULL, &err) == GRIDSTEP_OK);
        rule_trial_compare(describe(trial), sim, reference);
    }
    core_stats stats;
    check_ok(sim_rule_stats(sim, &stats, &err));
    const rule_outcome outcome = {sim->report, stats.population};
    assert_int_equal(outcome.report.steps, trial->steps[0] + trial->steps[1]);
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(reference);
    return outcome;
}

bool rule_trial_has_ptx(void)
{
    return device_describe(rule_trial_device())->has_ptx;
}

const planner_entry *rule_trial_family(const char *name)
{
    for (size_t i = 0; planner_at(i); i++)
        if (strcmp(planner_at(i)->name, name) == 0) return planner_at(i);
    check_fail("there is no family %s", name);
}
