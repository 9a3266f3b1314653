/* Batches of rules against the reference: each member must equal a simulation of its own. */
#include <inttypes.h>

#include "check.h"
#include "rule_trial.h"
#include "sim/batch.h"

enum { MAX_MEMBERS = 24 };

static bool small;

typedef struct {
    gridstep_sim_params members[MAX_MEMBERS];
    size_t count;
    const char *family; /* NULL leaves it open */
    runtime_strategy strategy;
    uint64_t steps[2];
} trial;

static void compare_all(const trial *t, gridstep_batch *batch, gridstep_sim **references)
{
    for (size_t i = 0; i < t->count; i++) {
        const gridstep_sim_params *p = &t->members[i];
        const base_str what =
            base_strf("%s, member %zu: %s, %" PRIu64 "x%" PRIu64, t->family ? t->family : "", i,
                      references[i]->report.rule, p->size[0], p->size[1]);
        gridstep_sim *member = gridstep_batch_member(batch, i);
        rule_trial_compare(what.text, member, references[i]);
        assert_int_equal(member->report.step, references[i]->report.step);
    }
}

/* Gives the second member and its reference new cells, which must disturb no other. */
static void replace_one(gridstep_batch *batch, gridstep_sim **references)
{
    static const uint8_t cells[] = {1, 1, 1, 1};
    const gridstep_region region = {{0, -2}, {1, 4}};
    gridstep_sim *const both[] = {gridstep_batch_member(batch, 1), references[1]};
    for (int i = 0; i < 2; i++)
        check_ok(gridstep_sim_set_cells(both[i], &region, cells, sizeof cells, &err) ==
                 GRIDSTEP_OK);
}

static gridstep_report run_trial(const trial *t)
{
    const gridstep_sim_params *members[MAX_MEMBERS];
    gridstep_sim *references[MAX_MEMBERS] = {0};
    for (size_t i = 0; i < t->count; i++) {
        gridstep_sim_params own = *(members[i] = &t->members[i]);
        own.device = "reference";
        check_ok(gridstep_sim_create(&own, &references[i], &err) == GRIDSTEP_OK);
    }
    const gridstep_batch_params params = {sizeof params, .members = members, .count = t->count,
                                          .context = rule_trial_context(),
                                          .strategy = runtime_strategy_name(t->strategy)};
    gridstep_batch *batch;
    device_profile profile;
    const runtime_overrides pinned = {.config.family =
                                          t->family ? rule_trial_family(t->family) : 0};
    check_ok(sim_batch_create(&params, rule_trial_storage(pinned, TRIAL_CHEAPER, &profile), &batch,
                              &err));
    assert_int_equal(gridstep_batch_count(batch), t->count);
    compare_all(t, batch, references);
    for (int part = 0; part < 2; part++) {
        const uint64_t steps = small ? 2 : t->steps[part];
        if (part) replace_one(batch, references);
        check_ok(gridstep_batch_step(batch, steps, NULL, NULL, &err) == GRIDSTEP_OK);
        for (size_t i = 0; i < t->count; i++)
            check_ok(gridstep_sim_step(references[i], steps, NULL, NULL, &err) == GRIDSTEP_OK);
        compare_all(t, batch, references);
    }
    gridstep_report report = {sizeof report};
    check_ok(gridstep_batch_report(batch, &report, &err) == GRIDSTEP_OK);
    assert_int_equal(report.fallbacks, 0);
    gridstep_batch_destroy(batch);
    for (size_t i = 0; i < t->count; i++) gridstep_sim_destroy(references[i]);
    return report;
}

static trial soups(uint32_t longest_side, uint64_t *random)
{
    trial t = {.count = small ? 3 : MAX_MEMBERS, .strategy = RUNTIME_AUTO, .steps = {37, 70}};
    for (size_t i = 0; i < t.count; i++) {
        t.members[i] =
            *GRIDSTEP_SIM_PARAMS(.seed = *random, .soup = 0.2 + 0.1 * check_random(random, 4));
        for (int axis = 0; longest_side && axis < CORE_AXES; axis++)
            t.members[i].size[axis] = 4 + check_random(random, small ? 9 : longest_side);
    }
    return t;
}

static void members_of_many_sizes_share_launches(void **state)
{
    (void)state;
    static const char *const families[] = {"life-tile", "life-thin", "life-small", "life-gpu",
                                           "life-cpu"};
    uint64_t random = check_seed();
    for (size_t i = 0; i < 2 * BASE_COUNT(families); i++) {
        trial t = soups(i % 2 ? 300 : 70, &random);
        t.family = families[i / 2];
        t.strategy = i % 2 ? RUNTIME_GLOBAL_SYNC : RUNTIME_BLOCKED;
        assert_in_range(run_trial(&t).launches, 2, (t.steps[0] + t.steps[1]) / 2);
    }
}

static void members_on_the_plane_grow_apart(void **state)
{
    (void)state;
    uint64_t random = check_seed();
    trial t = soups(0, &random);
    t.count = small ? 3 : 9;
    t.members[0] = *GRIDSTEP_SIM_PARAMS(.input = "gosper-gun");
    t.members[2] = *GRIDSTEP_SIM_PARAMS(.input = NULL);
    t.steps[1] = 400;
    run_trial(&t);
}

static void members_differ_in_their_rules(void **state)
{
    (void)state;
    static const char *const rules[][4] = {
        {"B3/S23", "B36/S23", "B2/S", "B013/S2346"},
        {"345/2/4", "/2/3", "B2-a/S12", "B2/S34H"},
        {"R2,C0,M1,S6..9,B7..8,NM", "R2,C0,M0,S4..10,B6..8,NM", "B3/S23",
         "R2,C0,M1,S3..6,B4..5,NN"},
    };
    uint64_t random = check_seed();
    for (size_t set = 0; set < (small ? 1 : BASE_COUNT(rules)); set++) {
        trial t = soups(60, &random);
        for (size_t i = 0; i < t.count; i++) t.members[i].rule = rules[set][i % 4];
        run_trial(&t);
    }
}

/* More than get a program each. */
static void many_maps_share_one_program(void **state)
{
    (void)state;
    uint64_t random = check_seed();
    trial t = soups(40, &random);
    base_str names[MAX_MEMBERS];
    for (size_t i = 0; i < t.count && !small; i++) {
        names[i] = base_strf("B2%c3/S%zu3-a", "aceikn"[i % 6], i / 6 == 3 ? 4 : i / 6);
        t.members[i].rule = names[i].text;
    }
    t.strategy = RUNTIME_QUEUED;
    assert_int_equal(run_trial(&t).launches, small ? 4 : t.steps[0] + t.steps[1]);
}

static void members_differ_in_their_boundaries(void **state)
{
    (void)state;
    static const char *const rules[] = {"B3/S23:T30+5,20", "B3/S23:T41+9,8", "B3/S23:K20*,33",
                                        "B3/S23:K9*,9", "B3/S23:S12"};
    uint64_t random = check_seed();
    trial t = soups(0, &random);
    for (size_t i = 0; i < t.count; i++) t.members[i].rule = rules[i % BASE_COUNT(rules)];
    run_trial(&t);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_of_many_sizes_share_launches),
        cmocka_unit_test(members_on_the_plane_grow_apart),
        cmocka_unit_test(members_differ_in_their_rules),
        cmocka_unit_test(many_maps_share_one_program),
        cmocka_unit_test(members_differ_in_their_boundaries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
