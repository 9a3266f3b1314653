/* The CPU's stencil family against the reference, at its own depths and in its several shapes: rows
 * with and without a halo, folded and flat, and single steps. test_stencil_differential.c forces
 * shallow plans. `--small` keeps to what a simulator can finish. */
#include "check.h"
#include "engine/sim.h"
#include "families/stencil_source.h"
#include "random_model.h"

static bool small;

static const struct {
    random_recipe recipe;
    families_knobs knobs;
    uint32_t strips;
    const char *strategy;
} cases[] = {
    {{"float32", {24, 5}, 1, 1, .temper = RANDOM_SPIKING}, {.depth = 3}},
    {{"float64", {4, 3, 3}, 1, 2, .is_periodic = true}, {.depth = 2}},
    {{"float32", {35, 3}, 1, 2}, .strategy = "queued", .strips = 2},
    /* The rest are too large for a simulator. */
    {{"float32", {2309, 131}, 1, 1, .is_periodic = true, .temper = RANDOM_EXPLODING}},
    {{"float32", {256, 70}, 2, 1}, {.pieces = 300}},
    {{"float64", {1201, 9}, 1, 1, .temper = RANDOM_SPIKING}, {.shape = 2}},
    {{"int32", {48, 41, 23}, 1, 1}, {.shape = 6}},
    {{"uint8", {2500}, 1, 3}, {.shape = 7}},
    {{"float32", {101, 50}, 1, 1, .temper = RANDOM_SPIKING}, {.shape = 8, .depth = 70}},
    {{"float64", {43, 9, 5}, 2, 1, .is_rich = true, .temper = RANDOM_SPIKING},
     .strategy = "queued"},
    {{"uint8", {9, 20}, 1, 8}, .strategy = "queued"},
    {{"float32", {7, 20}, 1, 1}, .strategy = "queued"},
};

static gridstep_sim *create(const char *yaml, const char *device, const char *strategy,
                            engine_tuning tuning)
{
    const gridstep_sim_params params = {sizeof params, .text = yaml, .device = device,
                                        .strategy = strategy};
    gridstep_sim *sim;
    check_ok(engine_sim_create(&params, tuning, &sim, &err));
    return sim;
}

/* The hash; or the message, which names the step and cell, if it blows up. */
static base_label outcome_of(gridstep_sim *sim, uint64_t steps)
{
    gridstep_error failure = {0};
    gridstep_state state = {sizeof state};
    if (gridstep_sim_step(sim, steps, NULL, NULL, &failure)) {
        const base_label message = base_label_of("%s", failure.message);
        check_error(&failure, GRIDSTEP_NOT_FINITE, "step");
        return message;
    }
    check_ok(gridstep_sim_measure(sim, &state, &err) == GRIDSTEP_OK);
    return base_label_of("%llx", (unsigned long long)state.hash);
}

static void every_shape_matches_the_reference(void **state)
{
    (void)state;
    for (size_t i = 0; i < (small ? 3 : BASE_COUNT(cases)); i++) {
        uint64_t random = check_seed() * 1000 + i;
        base_text yaml = {0};
        random_model(&cases[i].recipe, &random, &yaml);
        const engine_tuning tuning = {.stencil_family = &families_stencil_cpu,
                                      .knobs = cases[i].knobs,
                                      .strips = cases[i].strips};
        gridstep_sim *tried =
            create(yaml.data, getenv("GRIDSTEP_DEVICE"), cases[i].strategy, tuning);
        gridstep_sim *reference = create(yaml.data, "reference", NULL, (engine_tuning){0});
        const uint64_t stretches[] = {1, 4, small ? 12 : 101};
        for (size_t s = 0; s < BASE_COUNT(stretches); s++) {
            const base_label got = outcome_of(tried, stretches[s]);
            const base_label expected = outcome_of(reference, stretches[s]);
            if (strcmp(got.text, expected.text) != 0)
                check_fail("case %zu gave '%s', not '%s':\n%s", i, got.text, expected.text,
                           yaml.data);
            assert_int_equal(tried->report.step, reference->report.step);
        }
        gridstep_sim_destroy(tried);
        gridstep_sim_destroy(reference);
        base_text_free(&yaml);
    }
}

int main(int argc, char **argv)
{
    small = argc == 2 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_shape_matches_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
