/* gridstep.h as a user of the shared library meets it. */
#include "check.h"

static gridstep_sim *create(const gridstep_sim_params *params)
{
    gridstep_sim *sim;
    check_ok(gridstep_sim_create(params, &sim, &err) == GRIDSTEP_OK);
    return sim;
}

static gridstep_state state_of(gridstep_sim *sim)
{
    gridstep_state state = {.struct_size = sizeof state};
    check_ok(gridstep_sim_measure(sim, &state, &err) == GRIDSTEP_OK);
    return state;
}

static gridstep_report report_of(const gridstep_sim *sim)
{
    gridstep_report report = {.struct_size = sizeof report};
    check_ok(gridstep_sim_report(sim, &report, &err) == GRIDSTEP_OK);
    return report;
}

static void step(gridstep_sim *sim, uint64_t steps)
{
    check_ok(gridstep_sim_step(sim, steps, NULL, NULL, &err) == GRIDSTEP_OK);
}

static const uint8_t glider[9] = {0, 1, 0, 0, 0, 1, 1, 1, 1};

static void cells_go_in_and_come_out(void **state)
{
    (void)state;
    static const char *const devices[] = {"auto", "reference"};
    for (int i = 0; i < 2; i++) {
        gridstep_sim *sim = create(GRIDSTEP_SIM_PARAMS(.input = "acorn", .device = devices[i]));
        step(sim, 10);
        const int64_t far = -5000000000000;
        const gridstep_region start = {{far, 7}, {3, 3}}, end = {{far + 100, 107}, {3, 3}};
        check_ok(gridstep_sim_set_cells(sim, &start, glider, 9, &err) == GRIDSTEP_OK);
        step(sim, 400);

        uint8_t cells[9];
        check_ok(gridstep_sim_get_cells(sim, &end, cells, 9, &err) == GRIDSTEP_OK);
        assert_memory_equal(cells, glider, 9);
        check_ok(gridstep_sim_get_cells(sim, &start, cells, 9, &err) == GRIDSTEP_OK);
        assert_memory_equal(cells, (uint8_t[9]){0}, 9);
        assert_int_equal(state_of(sim).population, 5);
        assert_int_equal(state_of(sim).extent.origin[0], far + 100);
        assert_int_equal(report_of(sim).step, 410);
        gridstep_sim_destroy(sim);
    }
}

static bool stop_after_some(void *user, uint64_t steps_done)
{
    uint64_t *latest = user;
    assert_true(steps_done >= *latest);
    *latest = steps_done;
    return steps_done < 100;
}

static void a_cancelled_run_holds_a_whole_step_and_goes_on(void **state)
{
    (void)state;
    static const char *const strategies[] = {"blocked", "queued", "finish-each"};
    for (int i = 0; i < 6; i++) {
        const gridstep_sim_params *params =
            GRIDSTEP_SIM_PARAMS(.input = "glider", .size = {i % 2 ? 0 : 37},
                                .strategy = strategies[i / 2]);
        gridstep_sim *stopped = create(params), *straight = create(params);
        uint64_t latest = 0;
        assert_int_equal(gridstep_sim_step(stopped, 1000000000, stop_after_some, &latest, NULL),
                         GRIDSTEP_CANCELLED);
        const uint64_t taken = report_of(stopped).steps;
        assert_in_range(taken, latest, 100000);
        step(stopped, 5);
        step(straight, taken + 5);
        assert_int_equal(state_of(stopped).hash, state_of(straight).hash);
        gridstep_sim_destroy(stopped);
        gridstep_sim_destroy(straight);
    }
}

#define check_invalid(call, part) check_fails((call) == GRIDSTEP_OK, GRIDSTEP_INVALID, part)

static void mistakes_leave_the_simulation_as_it_was(void **state)
{
    (void)state;
    gridstep_sim *sim = create(GRIDSTEP_SIM_PARAMS(.input = "glider", .size = {10, 8}));
    const uint64_t hash = state_of(sim).hash;
    const gridstep_region inside = {{0, 0}, {3, 3}}, across = {{3, 0}, {3, 3}};
    uint8_t cells[9] = {2};
    check_invalid(gridstep_sim_set_cells(sim, &inside, cells, 9, &err), "states are 0 and 1");
    check_invalid(gridstep_sim_set_cells(sim, &across, glider, 9, &err), "on the grid");
    check_invalid(gridstep_sim_get_cells(sim, &inside, cells, 8, &err), "9 cells");
    check_invalid(gridstep_sim_get_cells(sim, NULL, cells, 9, &err), "region");
    check_invalid(gridstep_sim_step(sim, UINT64_MAX, NULL, NULL, &err), "limit");
    check_invalid(gridstep_sim_save(sim, "grid.bmp", NULL, &err), ".rle");
    check_invalid(gridstep_sim_measure(sim, &(gridstep_state){0}, &err), "struct_size");
    assert_int_equal(state_of(sim).hash, hash);
    assert_string_equal(report_of(sim).rule, "B3/S23:T10,8");
    gridstep_sim_destroy(sim);

    check_invalid(gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.soup = 1.5), &sim, &err), "0 to 1");
    assert_null(sim);
    check_invalid(gridstep_sim_create(NULL, &sim, &err), "struct_size");
}

static void shorter_structs_work_and_longer_ones_are_refused(void **state)
{
    (void)state;
    gridstep_sim_params params = {offsetof(gridstep_sim_params, rule), "glider", "not read"};
    gridstep_sim *sim = create(&params);
    gridstep_state old = {offsetof(gridstep_state, hash), .hash = 77};
    check_ok(gridstep_sim_measure(sim, &old, &err) == GRIDSTEP_OK);
    assert_int_equal(old.population, 5);
    assert_int_equal(old.hash, 77);
    gridstep_sim_destroy(sim);

    params.struct_size = sizeof params + 8;
    check_invalid(gridstep_sim_create(&params, &sim, &err), "older");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_go_in_and_come_out),
        cmocka_unit_test(a_cancelled_run_holds_a_whole_step_and_goes_on),
        cmocka_unit_test(mistakes_leave_the_simulation_as_it_was),
        cmocka_unit_test(shorter_structs_work_and_longer_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
