/* The plane as tiles against the reference: waking, sleeping, running out of room and switching
 * storage, with each kind of rule, family and strategy. */
#include "check.h"
#include "rule_trial.h"

static bool small;

static rule_trial soup_trial(const char *rule, uint64_t max_steps, uint64_t *random)
{
    rule_trial t = {*GRIDSTEP_SIM_PARAMS(.rule = rule, .soup = 0.35, .seed = *random),
                    .strategy = RUNTIME_AUTO, .storage = TRIAL_TILES};
    for (int i = 0; i < 2; i++) {
        t.params.soup_size[i] = 12 + check_random(random, small ? 1 : 140);
        t.steps[i] = 1 + check_random(random, small ? 1 : (uint32_t)max_steps);
    }
    return t;
}

static void check_rule(const char *rule, const char *family, uint64_t max_steps)
{
    uint64_t random = check_seed(), lively = 0;
    for (int i = 0; i < (small ? 1 : 4); i++) {
        rule_trial t = soup_trial(rule, max_steps, &random);
        t.tuning.config.family = family ? rule_trial_family(family) : 0;
        if (i == 3 && !family) t.strategy = RUNTIME_QUEUED;
        lively += rule_trial_run(&t).population > 0;
    }
    assert_true(lively > 0);
}

static void every_kind_of_rule_matches_the_reference(void **state)
{
    (void)state;
    check_rule("B3/S23", NULL, 400);
    check_rule("B013/S2346", NULL, 70); /* its maps alternate */
    if (small) return;
    check_rule("B1e2-a/S12", NULL, 70); /* spreads at the speed of light */
    check_rule("345/2/4", NULL, 70);
    check_rule("LifeHistory", NULL, 70);
    check_rule("R5,C0,M1,S34..58,B34..45,NM", NULL, 25);
    check_rule("R40,C3,M1,S500..1700,B400..700,NN", NULL, 2);
}

static void any_family_can_step_a_window(void **state)
{
    (void)state;
    check_rule("B3/S23", "life-tile", 200);
    if (small) return;
    /* Mesa's llvmpipe crashes in this one, which it is never given. */
    if (!base_starts_with(device_describe(rule_trial_device())->about.name, "llvmpipe"))
        check_rule("B2/S34H", "tree-cpu", 70);
    check_rule("B2/S34H", "tree-gpu", 70);
    check_rule("R2,C0,M1,S6..11,B7..9,NM", "range-gpu", 30);
}

static void every_strategy_matches_the_reference(void **state)
{
    (void)state;
    uint64_t random = check_seed();
    for (runtime_strategy s = RUNTIME_FINISH_EACH; s <= RUNTIME_GLOBAL_SYNC && !small; s++) {
        rule_trial t = soup_trial("B3/S23", 300, &random);
        t.strategy = s;
        const gridstep_report report = rule_trial_run(&t).report;
        assert_string_equal(report.strategy, runtime_strategy_name(s));
        assert_int_equal(report.fallbacks, 0);
        assert_true(s >= RUNTIME_BLOCKED || report.steps_per_launch == 1);
    }
}

static void switching_storage_changes_nothing(void **state)
{
    (void)state;
    uint64_t random = check_seed();
    for (int i = 0; i < (small ? 1 : 4); i++) {
        rule_trial t = soup_trial(i % 2 ? "345/2/4" : "B3/S23", i % 2 ? 150 : 500, &random);
        t.storage = TRIAL_IN_TURNS;
        assert_true(rule_trial_run(&t).population > 0);
    }
}

/* Gliders that leave sleeping tiles, and then one that runs into them. */
static void sleepers_are_woken(void **state)
{
    (void)state;
    if (small) return;
    const rule_trial gun = {*GRIDSTEP_SIM_PARAMS(.input = "gosper-gun"), .strategy = RUNTIME_AUTO,
                            .steps = {900, 701}, .storage = TRIAL_TILES};
    const rule_trial pentomino = {*GRIDSTEP_SIM_PARAMS(.input = "r-pentomino"),
                                  .strategy = RUNTIME_AUTO, .steps = {660, 600},
                                  .storage = TRIAL_TILES};
    assert_true(rule_trial_run(&gun).population > 250);
    assert_int_equal(rule_trial_run(&pentomino).population, 116);
}

static void what_sleeps_costs_nothing(void **state)
{
    (void)state;
    gridstep_sim *sim;
    gridstep_state start = {sizeof start}, end = {sizeof end};
    check_ok(gridstep_sim_create(
                 GRIDSTEP_SIM_PARAMS(.input = "pulsar", .device = getenv("GRIDSTEP_DEVICE")), &sim,
                 &err) == GRIDSTEP_OK);
    check_ok(gridstep_sim_measure(sim, &start, &err) == GRIDSTEP_OK);
    check_ok(gridstep_sim_step(sim, small ? 3 : UINT64_C(3000000000003), NULL, NULL, &err) ==
             GRIDSTEP_OK);
    check_ok(gridstep_sim_measure(sim, &end, &err) == GRIDSTEP_OK);
    assert_int_equal(end.hash, start.hash);
    assert_in_range(sim->report.launches, 1, 200);
    gridstep_sim_destroy(sim);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_rule_matches_the_reference),
        cmocka_unit_test(any_family_can_step_a_window),
        cmocka_unit_test(every_strategy_matches_the_reference),
        cmocka_unit_test(switching_storage_changes_nothing),
        cmocka_unit_test(sleepers_are_woken),
        cmocka_unit_test(what_sleeps_costs_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
