/* The CPU's stencil families against the reference, in their several shapes: a ring's rows with and
 * without a halo; wavefronts; single steps; and boxes that are segmented and cut along each
 * axis. test_stencil_differential.c forces shallow plans. `--small` keeps to what a simulator can
 * finish.
 */
#include "check.h"

#include "random_model.h"
#include "rule_trial.h"

static bool small;

enum { ROWS = 2 }; /* the shape that rules out a wavefront */

static const struct {
    random_model_spec recipe;
    planner_tunables tunables;
    uint32_t threads; /* 0 for the device's own */
    const char *strategy;
} cases[] = {
    {{"float32", {24, 5}, 1, 1, .is_periodic = true}, {.depth = 3}},
    {{"float64", {4, 3, 3}, 1, 2, .is_periodic = true}, {.depth = 2}},
    {{"float32", {35, 3}, 1, 2}, {ROWS}, .strategy = "queued", .threads = 2},
    /* The rest are too large for a simulator. */
    {{"float32", {2309, 131}, 1, 1, .is_periodic = true, .growth = RANDOM_OVERFLOWING}},
    {{"float64", {256, 70}, 1, 1, .is_periodic = true}, {.pieces = 300}},
    {{"uint8", {2500}, 1, 1, .is_periodic = true}, {.shape = 4}},
    {{"float32", {101, 50}, 1, 1, .is_periodic = true, .growth = RANDOM_INFINITE_ONCE},
     {.shape = 8, .depth = 70}},
    {{"float64", {43, 9, 5}, 2, 1, .uses_all_features = true, .growth = RANDOM_INFINITE_ONCE},
     {ROWS},
     .strategy = "queued"},
    {{"uint8", {9, 20}, 1, 8}, {ROWS}, .strategy = "queued"},
};

/* The hash; or the message, which names the step and cell, if it blows up. */
static base_str outcome_of(gridstep_sim *sim, uint64_t steps)
{
    gridstep_error failure = {0};
    gridstep_state state = {sizeof state};
    if (gridstep_sim_step(sim, steps, NULL, NULL, &failure)) {
        const base_str message = base_strf("%s", failure.message);
        check_error(&failure, GRIDSTEP_NOT_FINITE, "step");
        return message;
    }
    check_ok(gridstep_sim_measure(sim, &state, &err) == GRIDSTEP_OK);
    return base_strf("%llx", (unsigned long long)state.hash);
}

static void compare_once(gridstep_sim_params params, runtime_overrides tuning)
{
    gridstep_sim *tried, *reference;
    gridstep_error refusal = {0};
    if (!sim_create(&params, tuning, &tried, &refusal)) {
        if (!rule_trial_is_weak()) check_fail("%s", refusal.message);
        check_error(&refusal, GRIDSTEP_INVALID, "declines this model");
        return;
    }
    params.device = "reference";
    check_ok(sim_create(&params, (runtime_overrides){0}, &reference, &err));
    const uint64_t spans[] = {1, 4, small ? 12 : 101};
    for (size_t s = 0; s < BASE_COUNT(spans); s++) {
        const base_str got = outcome_of(tried, spans[s]);
        const base_str expected = outcome_of(reference, spans[s]);
        if (strcmp(got.text, expected.text) != 0)
            check_fail("got '%s', not '%s', in vectors of %d bytes, from\n%s", got.text,
                       expected.text, tuning.profile->has_avx512 ? 64 : 32, params.text);
        assert_int_equal(tried->report.step, reference->report.step);
    }
    gridstep_sim_destroy(tried);
    gridstep_sim_destroy(reference);
}

/* In both widths of vector. With `threads`, the profile also has tiny caches and short launches. */
static void compare(gridstep_sim_params params, const char *family, planner_tunables tunables,
                    uint32_t threads)
{
    for (trial_features features = TRIAL_PORTABLE; features <= TRIAL_AVX512; features++) {
        device_profile profile = rule_trial_profile(features, threads);
        if (threads) rule_trial_shrink(&profile);
        compare_once(
            params, (runtime_overrides){.config = {rule_trial_family(family), .tunables = tunables},
                                        .profile = &profile});
    }
}

static void every_shape_matches_the_reference(void **state)
{
    (void)state;
    for (size_t i = 0; i < (small ? 3 : BASE_COUNT(cases)); i++) {
        uint64_t random = check_seed() * 1000 + i;
        base_text yaml = {0};
        random_model(&cases[i].recipe, &random, &yaml);
        compare(*GRIDSTEP_SIM_PARAMS(.text = yaml.data, .strategy = cases[i].strategy),
                "stencil-cpu", cases[i].tunables, cases[i].threads);
        base_text_free(&yaml);
    }
}

/* On a torus, a model with no diagonal neighbours is stepped without moving along x. */
static void stars_match_the_reference(void **state)
{
    (void)state;
    static const char *const stars[][2] = {
        {"21, 6", "u' = 0.2*u[-1,0] + 0.3*u[1,0] + 0.1*u[0,-1] + 0.4*v[0,2]; v' = u"},
        {"1301, 70", "u' = 0.2*u[-1,0] + 0.3*v[1,0] + 0.5*u[0,-1]; v' = v[-1,0]"},
        {"40, 50, 30", "u' = 0.2*u[-1,0,0] + 0.3*u[0,-1,0] + 0.1*u[0,0,-1] + 0.4*u[1,0,0]"},
    };
    for (size_t i = 0; i < (small ? 1 : BASE_COUNT(stars)); i++) {
        char *yaml = base_format("size: [%s]\nboundary: periodic\nupdate: |\n  %s;\n"
                                 "fields: {u: {init: random()}, v: {init: random()}}\n",
                                 stars[i][0], stars[i][1]);
        compare(*GRIDSTEP_SIM_PARAMS(.text = yaml), "stencil-cpu", (planner_tunables){0}, 0);
        free(yaml);
    }
}

/* A driver's fmod went wrong where a vector had both a 0 and a small number. */
static void remainders_of_zeros_match_the_reference(void **state)
{
    (void)state;
    if (small) skip();
    const device_profile profile = rule_trial_profile(TRIAL_AVX512, 0);
    const char *const text = "size: [64]\ntype: float64\nfields: {u: {}}\nupdate: |\n"
                             "  u' = u + (x % 7 == 1 ? 0 : 0.3*(x - 1)) % 1;\n";
    compare_once(*GRIDSTEP_SIM_PARAMS(.text = text, .strategy = "queued"),
                 (runtime_overrides){.config.family = rule_trial_family("stencil-cpu"),
                                     .profile = &profile});
}

/* The tunable `shape` is 1 more than the segmented axis. */
static void boxes_match_the_reference(void **state)
{
    (void)state;
    static const struct {
        random_model_spec recipe;
        uint32_t axis, depth, cuts;
    } boxes[] = {
        {{"float32", {3, 45}, 1, 1, .is_periodic = true, .growth = RANDOM_INFINITE_ONCE}, 1, 2, 2},
        {{"float64", {23, 2}, 1, 2}, 0, 2, 1},
        {{"uint8", {2, 3, 3}, 1, 2}, 2, 5},
        {{"float32", {203}, 1, 2}, 0, 3, 1},
        /* The rest are too large for a simulator. */
        {{"float32", {11, 13}, 2, 3}, 0, 50},
        {{"float32", {70, 91}, 2, 1, .is_periodic = true, .uses_all_features = true}, 0, 7, 4},
        {{"int32", {30, 21, 37}, 1, 1}, 1, 3, 5},
        {{"float32", {3, 4, 1001}, 1, 1, .growth = RANDOM_OVERFLOWING}, 2, 40, 2},
    };
    for (size_t i = 0; i < (small ? 4 : BASE_COUNT(boxes)); i++) {
        uint64_t random = check_seed() * 1000 + i;
        base_text yaml = {0};
        random_model(&boxes[i].recipe, &random, &yaml);
        compare(*GRIDSTEP_SIM_PARAMS(.text = yaml.data), "stencil-box",
                (planner_tunables){.shape = boxes[i].axis + 1,
                                   .depth = boxes[i].depth,
                                   .pieces = 100 * (boxes[i].cuts + 1)},
                2);
        base_text_free(&yaml);
    }
}

/* A box must end at a wall, and cannot be cut along an axis that wraps for only some arrays. */
static void boxes_follow_the_boundaries_of_constants(void **state)
{
    (void)state;
    static const char *const sides[] = {"{x: reflect, y: [nearest, fixed:2]}",
                                        "{x: reflect, y: periodic}"};
    for (size_t i = 0; i < (small ? 1 : BASE_COUNT(sides)); i++) {
        char *yaml = base_format(
            "size: [%s]\nboundary: {x: fixed:1, y: reflect}\nfields: {u: {init: random()}}\n"
            "constants:\n  c: {init: random(), boundary: %s}\n  row: {axis: y, init: random()}\n"
            "update: u' = 0.3*(u[-1,1] + u[1,-1]) + c[2,-3]*c[-1,2] + row + x - 0.5*y;\n",
            small ? "2, 19" : "41, 53", sides[i]);
        compare(*GRIDSTEP_SIM_PARAMS(.text = yaml), "stencil-box",
                (planner_tunables){.depth = 3, .pieces = 400}, 2);
        free(yaml);
    }
}

int main(int argc, char **argv)
{
    small = argc == 2 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_matches_the_reference),
        cmocka_unit_test(stars_match_the_reference),
        cmocka_unit_test(remainders_of_zeros_match_the_reference),
        cmocka_unit_test(boxes_match_the_reference),
        cmocka_unit_test(boxes_follow_the_boundaries_of_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
