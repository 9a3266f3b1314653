/* A backend with only the required calls gets all of the library's features. */
#include "../unit/api.h"

static gridstep_sim_params soup_on(const char *device, uint64_t seed)
{
    return *GRIDSTEP_SIM_PARAMS(.soup = 0.4, .size = {70, 33}, .seed = seed, .device = device);
}

/* The toy and the reference, with the same soup at step 20. */
static int set_up(void **state)
{
    static gridstep_sim *sims[2];
    for (int i = 0; i < 2; i++) {
        const gridstep_sim_params params = soup_on(i ? "reference" : "toy", 1);
        sims[i] = create(&params);
        step(sims[i], 20);
    }
    *state = (void *)sims;
    return 0;
}

static int tear_down(void **state)
{
    gridstep_sim **sims = (gridstep_sim **)*state;
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
    return 0;
}

static void it_steps_and_is_measured(void **state)
{
    gridstep_sim **sims = (gridstep_sim **)*state;
    assert_string_equal(report_of(sims[0]).device, "toy");
    assert_int_equal(report_of(sims[0]).step, 20);
    assert_true(state_of(sims[0]).population > 100);
    assert_int_equal(state_of(sims[0]).hash, state_of(sims[1]).hash);
    assert_int_equal(cells_that_differ(sims[0], sims[1]), 0);
}

static void it_is_painted_and_drawn(void **state)
{
    gridstep_sim **sims = (gridstep_sim **)*state;
    const uint64_t before = state_of(sims[0]).hash;
    const gridstep_stroke stroke = {sizeof stroke, .from = {-20, -5}, .to = {20, 5}, .value = 1};
    uint8_t pixels[2][40][20][4];
    for (int i = 0; i < 2; i++) {
        check_done(gridstep_sim_paint(sims[i], &stroke, &err));
        check_done(gridstep_sim_render(sims[i], GRIDSTEP_RENDER_PARAMS(.size = {20, 40}),
                                       pixels[i][0][0], sizeof pixels[i], NULL, &err));
    }
    assert_int_not_equal(state_of(sims[0]).hash, before);
    assert_int_equal(cells_that_differ(sims[0], sims[1]), 0);
    assert_memory_equal(pixels[0], pixels[1], sizeof pixels[0]);
}

static void it_saves_and_resumes_in_every_format(void **state)
{
    gridstep_sim **sims = (gridstep_sim **)*state;
    static const char *const extensions[] = {".rle", ".mc", ".npy", ".png", ".snap"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        const scratch_file file = scratch(extensions[i]);
        check_done(gridstep_sim_save(sims[0], file.path, NULL, &err));
        gridstep_sim *again =
            create(GRIDSTEP_SIM_PARAMS(.input = file.path, .size = {70, 33}, .device = "toy"));
        remove(file.path);
        assert_int_equal(cells_that_differ(again, sims[1]), 0);
        gridstep_sim_destroy(again);
    }
}

static void the_reference_agrees_with_its_recording(void **state)
{
    gridstep_sim **sims = (gridstep_sim **)*state;
    const scratch_file file = scratch(".snap");
    gridstep_recorder *recorder;
    check_done(gridstep_recorder_create(sims[0], 30, 0, &recorder, &err));
    check_invalid(gridstep_recorder_step(recorder, 31, NULL, NULL, &err), "ends at step 50");
    check_done(gridstep_recorder_step(recorder, 30, NULL, NULL, &err));
    check_done(gridstep_recorder_save(recorder, file.path, &err));
    gridstep_recorder_destroy(recorder);
    const gridstep_check_params params = {sizeof params,
                                          GRIDSTEP_SIM_PARAMS(.device = "reference")};
    gridstep_check_result result = {.struct_size = sizeof result};
    check_done(gridstep_check(file.path, &params, &result, &err));
    remove(file.path);
    assert_int_equal(result.verdict, GRIDSTEP_AGREES);
    assert_int_equal(result.steps, 30);
}

static void it_runs_in_a_batch(void **state)
{
    gridstep_sim **sims = (gridstep_sim **)*state;
    const gridstep_sim_params soups[] = {soup_on(NULL, 2), soup_on(NULL, 1)};
    const gridstep_sim_params *members[] = {&soups[0], &soups[1]};
    gridstep_batch *batch;
    check_done(gridstep_batch_create(
        GRIDSTEP_BATCH_PARAMS(.members = members, .count = 2, .device = "toy"), &batch, &err));
    check_done(gridstep_batch_step(batch, 20, NULL, NULL, &err));
    assert_int_not_equal(cells_that_differ(gridstep_batch_member(batch, 0), sims[1]), 0);
    assert_int_equal(cells_that_differ(gridstep_batch_member(batch, 1), sims[1]), 0);
    gridstep_batch_destroy(batch);
}

#define toy_test(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        toy_test(it_steps_and_is_measured),
        toy_test(it_is_painted_and_drawn),
        toy_test(it_saves_and_resumes_in_every_format),
        toy_test(the_reference_agrees_with_its_recording),
        toy_test(it_runs_in_a_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
