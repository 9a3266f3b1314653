/* A rule's rows of statistics and its stop condition, against the reference taking single steps. */
#include <stdio.h>

#include "check.h"
#include "gridstep.h"
#include "rule_trial.h"
#include "sim/batch.h"

enum { MAX_ROWS = 5000, MEMBERS = 7 };

static bool small;

typedef struct {
    uint64_t steps[MAX_ROWS], populations[MAX_ROWS];
    size_t count;
} rows;

static bool keep_row(void *user, const gridstep_row *row)
{
    rows *all = user;
    assert_true(all->count < MAX_ROWS && !row->count);
    all->steps[all->count] = row->step;
    all->populations[all->count++] = row->population;
    return true;
}

static void step(gridstep_sim *sim, uint64_t steps)
{
    check_ok(gridstep_sim_step(sim, steps, NULL, NULL, &err) == GRIDSTEP_OK);
}

static uint64_t population_of(gridstep_sim *sim)
{
    gridstep_state state = {.struct_size = sizeof state};
    check_ok(gridstep_sim_measure(sim, &state, &err) == GRIDSTEP_OK);
    return state.population;
}

/* Takes the reference to the simulation's step, and checks the rows on the way. */
static void check_rows(gridstep_sim *sim, gridstep_sim *reference, rows *got, uint64_t every)
{
    size_t count = 0;
    while (reference->report.step < sim->report.step) {
        step(reference, 1);
        if (reference->report.step % every) continue;
        assert_true(count < got->count);
        assert_int_equal(got->steps[count], reference->report.step);
        assert_int_equal(got->populations[count++], population_of(reference));
    }
    assert_int_equal(got->count, count);
    got->count = 0;
    rule_trial_compare(sim->report.rule, sim, reference);
}

static gridstep_sim_params soup_of(const char *rule, uint64_t seed)
{
    const uint64_t side = small ? 12 : 40;
    return *GRIDSTEP_SIM_PARAMS(.rule = rule, .soup = 0.35, .soup_size = {side, side},
                                .seed = seed);
}

/* The calls end at steps that are no multiples, so each but the first begins with a shorter wait.
 */
static void check_observed(const char *rule, trial_storage storage, uint32_t longest)
{
    static rows got;
    uint64_t random = check_seed();
    const gridstep_sim_params params = soup_of(rule, random);
    gridstep_sim *sim = rule_trial_create(params, (runtime_overrides){0}, storage);
    gridstep_sim *reference = rule_trial_reference(params);
    const uint64_t intervals[] = {1, 3, 2, 37, 1};
    for (size_t i = 0; i < (small ? 2 : BASE_COUNT(intervals)); i++) {
        gridstep_sim_observe(sim, intervals[i], keep_row, &got);
        step(sim, 3 * intervals[i] + check_random(&random, longest));
        check_rows(sim, reference, &got, intervals[i]);
    }
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(reference);
}

static void rows_of_bounded_grids_match_the_reference(void **state)
{
    (void)state;
    check_observed("B3/S23:T70,45", TRIAL_CHEAPER, small ? 1 : MAX_ROWS - 200);
    check_observed("345/2/4:K70*,45", TRIAL_CHEAPER, small ? 1 : 50); /* has planes and a halo */
}

/* These count in their own layouts, which hold copies or garbage past a row's end. */
static void rows_of_each_layout_match_the_reference(void **state)
{
    (void)state;
    static const struct {
        const char *family, *rule;
        uint64_t width;
    } cases[] = {{"life-gpu", "B3/S23", 256},   {"life-gpu", "B3/S23", 131},
                 {"life-gpu", "345/2/4", 197},  {"life-cpu", "345/2/4", 37},
                 {"life-cpu", "345/2/4", 1101}, {"life-small", "345/2/4", 70}};
    static rows got;
    for (size_t i = 0; i < (small ? 2 : BASE_COUNT(cases)); i++) {
        const gridstep_sim_params params =
            *GRIDSTEP_SIM_PARAMS(.rule = cases[i].rule, .soup = 0.4, .seed = check_seed(),
                                 .size = {cases[i].width, small ? 5 : 41}, .strategy = "queued");
        const runtime_overrides pinned = {.config.family = rule_trial_family(cases[i].family)};
        gridstep_sim *sim = rule_trial_create(params, pinned, TRIAL_CHEAPER);
        gridstep_sim *reference = rule_trial_reference(params);
        gridstep_sim_observe(sim, 1, keep_row, &got);
        step(sim, small ? 2 : 70);
        check_rows(sim, reference, &got, 1);
        gridstep_sim_destroy(sim);
        gridstep_sim_destroy(reference);
    }
}

static void rows_of_the_plane_match_the_reference(void **state)
{
    (void)state;
    check_observed("B3/S23", TRIAL_TILES, small ? 1 : 300);
    if (small) return;
    check_observed("B3/S23", TRIAL_BOXES, 300);
    check_observed("B3/S23", TRIAL_IN_TURNS, 300);
    check_observed("345/2/4", TRIAL_TILES, 60);
    check_observed("B013/S2346", TRIAL_TILES, 30); /* its maps alternate */
}

/* A condition that first holds at a known step: the population's first minimum after step `from`,
 * among the next `span`. */
static base_str condition_for(gridstep_sim_params params, uint64_t from, uint64_t span,
                              uint64_t *at)
{
    gridstep_sim *reference = rule_trial_reference(params);
    uint64_t lowest = UINT64_MAX;
    for (step(reference, from); span; span--) {
        step(reference, 1);
        if (population_of(reference) >= lowest) continue;
        lowest = population_of(reference);
        *at = reference->report.step;
    }
    gridstep_sim_destroy(reference);
    return base_strf("t > %d && population <= %d", (int)from, (int)lowest);
}

static void check_stop(const char *rule, trial_storage storage)
{
    static rows got;
    gridstep_sim_params params = soup_of(rule, check_seed());
    gridstep_sim *reference = rule_trial_reference(params);
    uint64_t at = 0;
    const base_str condition = condition_for(params, 40, 60, &at);
    params.stop = condition.text;
    gridstep_sim *sim = rule_trial_create(params, (runtime_overrides){0}, storage);
    gridstep_sim_observe(sim, 2, keep_row, &got);
    step(sim, 30);
    assert_false(sim->report.stopped);
    step(sim, 1000000);
    assert_true(sim->report.stopped);
    assert_int_equal(sim->report.step, at);
    assert_int_equal(sim->report.steps, at);
    check_rows(sim, reference, &got, 2);
    step(sim, 9); /* a later call goes on */
    assert_true(sim->report.step > at);
    check_rows(sim, reference, &got, 2);
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(reference);
}

static void a_rule_stops_on_the_first_step_at_which_it_should(void **state)
{
    (void)state;
    if (small) return;
    check_stop("B3/S23:T70,45", TRIAL_CHEAPER);
    check_stop("345/2/4:K70*,45", TRIAL_CHEAPER);
    check_stop("B3/S23", TRIAL_TILES);
    check_stop("B3/S23", TRIAL_IN_TURNS);
    check_stop("B013/S2346", TRIAL_TILES);
}

static void an_edit_is_not_lost_when_steps_are_taken_again(void **state)
{
    (void)state;
    if (small) return;
    gridstep_sim_params params = soup_of("B3/S23:T70,45", check_seed());
    params.stop = "t == 333 && population >= 0";
    gridstep_sim *both[] = {rule_trial_create(params, (runtime_overrides){0}, TRIAL_CHEAPER),
                            rule_trial_reference(params)};
    const gridstep_stroke stroke = {sizeof stroke, .to = {20, 9}, .radius = 2, .value = 1};
    for (int i = 0; i < 2; i++) {
        step(both[i], 300);
        check_ok(!gridstep_sim_paint(both[i], &stroke, &err));
        step(both[i], 300);
        assert_int_equal(both[i]->report.step, 333);
    }
    rule_trial_compare("after an edit", both[0], both[1]);
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(both[i]);
}

/* The first member has no condition, and the second has one of `t` alone. */
static void check_members(const char *rule)
{
    enum { STEPS = 250 };
    static rows got[MEMBERS];
    gridstep_sim_params all[MEMBERS];
    const gridstep_sim_params *members[MEMBERS];
    gridstep_sim *references[MEMBERS];
    base_str conditions[MEMBERS] = {[1] = {"t == 77"}};
    uint64_t at[MEMBERS] = {STEPS, 77};
    for (uint64_t i = 0; i < MEMBERS; i++) {
        all[i] = soup_of(rule, check_seed() + i);
        members[i] = &all[i];
        references[i] = rule_trial_reference(all[i]);
        if (i > 1) conditions[i] = condition_for(all[i], 25 * i, 40, &at[i]);
        if (i) all[i].stop = conditions[i].text;
    }
    gridstep_batch *batch;
    check_ok(gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = members, .count = MEMBERS,
                                                         .context = rule_trial_context()),
                                   &batch, &err) == GRIDSTEP_OK);
    for (uint64_t i = 0; i < MEMBERS; i++)
        gridstep_sim_observe(gridstep_batch_member(batch, i), i + 1, keep_row, &got[i]);
    for (int half = 0; half < 2; half++)
        check_ok(gridstep_batch_step(batch, STEPS / 2, NULL, NULL, &err) == GRIDSTEP_OK);
    for (uint64_t i = 0; i < MEMBERS; i++) {
        gridstep_sim *member = gridstep_batch_member(batch, i);
        assert_int_equal(member->report.step, at[i]);
        assert_int_equal(member->report.stopped, i > 0);
        check_rows(member, references[i], &got[i], i + 1);
        gridstep_sim_destroy(references[i]);
    }
    gridstep_batch_destroy(batch);
}

static void each_member_stops_on_its_own_step(void **state)
{
    (void)state;
    if (small) return;
    check_members("B3/S23:T70,45");
    check_members("B3/S23");
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_of_bounded_grids_match_the_reference),
        cmocka_unit_test(rows_of_each_layout_match_the_reference),
        cmocka_unit_test(rows_of_the_plane_match_the_reference),
        cmocka_unit_test(a_rule_stops_on_the_first_step_at_which_it_should),
        cmocka_unit_test(an_edit_is_not_lost_when_steps_are_taken_again),
        cmocka_unit_test(each_member_stops_on_its_own_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
