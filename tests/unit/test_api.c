/* gridstep.h as a user of the shared library meets it. */
#include <math.h>

#include "api.h"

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

static void without_a_region_cells_are_the_extent(void **state)
{
    (void)state;
    gridstep_sim *plane =
        create(GRIDSTEP_SIM_PARAMS(.text = "#CXRLE Pos=70,-9\nx=3,y=3\nbo$2bo$3o!"));
    uint8_t cells[9], grid[8][10] = {{1}, [7][9] = 1};
    check_ok(gridstep_sim_get_cells(plane, NULL, cells, 9, &err) == GRIDSTEP_OK);
    assert_memory_equal(cells, glider, 9);
    check_invalid(gridstep_sim_set_cells(plane, NULL, cells, 9, &err), "need a region");
    gridstep_sim_destroy(plane);

    gridstep_sim *torus = create(GRIDSTEP_SIM_PARAMS(.size = {10, 8}));
    check_ok(gridstep_sim_set_cells(torus, NULL, *grid, sizeof grid, &err) == GRIDSTEP_OK);
    const gridstep_region corner = {{3, 2}, {3, 3}};
    check_ok(gridstep_sim_get_cells(torus, &corner, cells, 9, &err) == GRIDSTEP_OK);
    assert_memory_equal(cells, (uint8_t[9]){[4] = 1}, 9);
    gridstep_sim_destroy(torus);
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
        /* At most twice 256 launches are pending when the caller hears of any. */
        assert_in_range(taken, latest, latest + 512 * report_of(stopped).steps_per_launch);
        step(stopped, 5);
        step(straight, taken + 5);
        assert_int_equal(state_of(stopped).hash, state_of(straight).hash);
        gridstep_sim_destroy(stopped);
        gridstep_sim_destroy(straight);
    }
}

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
    check_invalid(gridstep_sim_get_cells(sim, NULL, cells, 9, &err), "80 cells");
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
    gridstep_sim_params params = {offsetof(gridstep_sim_params, text), "glider", "not read"};
    gridstep_sim *sim = create(&params);
    gridstep_state old = {offsetof(gridstep_state, hash), .hash = 77};
    check_ok(gridstep_sim_measure(sim, &old, &err) == GRIDSTEP_OK);
    assert_int_equal(old.population, 5);
    assert_int_equal(old.hash, 77);
    gridstep_sim_destroy(sim);

    params.struct_size = sizeof params + 8;
    check_invalid(gridstep_sim_create(&params, &sim, &err), "older");
    params.struct_size = offsetof(gridstep_sim_params, text) + 1;
    check_invalid(gridstep_sim_create(&params, &sim, &err), "struct_size");
}

enum { WIDTH = 6, HEIGHT = 4, CELLS = WIDTH * HEIGHT };

static gridstep_sim *create_heat(const char *device, const char *setting)
{
    const char *const set[] = {setting, NULL};
    return create(GRIDSTEP_SIM_PARAMS(.input = "heat", .size = {WIDTH, HEIGHT}, .device = device,
                                      .set = set));
}

static gridstep_field field_of(gridstep_sim *sim)
{
    gridstep_field field = {.struct_size = sizeof field};
    check_ok(gridstep_sim_measure_field(sim, NULL, &field, &err) == GRIDSTEP_OK);
    return field;
}

static void fields_go_in_and_come_out(void **state)
{
    (void)state;
    static const char *const devices[] = {"auto", "reference"};
    for (int i = 0; i < 2; i++) {
        gridstep_sim *sim = create_heat(devices[i], "alpha=0.125");
        const gridstep_report report = report_of(sim);
        assert_null(report.rule);
        assert_string_equal(report.model, "heat");
        assert_true(report.axes == 2 && report.field_count == 1);
        assert_memory_equal(state_of(sim).extent.size, ((uint64_t[]){WIDTH, HEIGHT, 1}),
                            3 * sizeof(uint64_t));

        float values[HEIGHT][WIDTH] = {[1][2] = 48};
        check_ok(gridstep_sim_set_field(sim, "u", values, sizeof values, &err) == GRIDSTEP_OK);
        assert_true(field_of(sim).max == 48);
        step(sim, 1);
        check_ok(gridstep_sim_get_field(sim, "u", values, sizeof values, &err) == GRIDSTEP_OK);
        const float spread[HEIGHT][WIDTH] = {{0, 0, 6}, {0, 6, 24, 6}, {0, 0, 6}};
        assert_memory_equal(values, spread, sizeof values);
        const gridstep_field field = field_of(sim);
        assert_string_equal(field.name, "u");
        assert_true(field.min == 0 && field.max == 24 && field.mean == 2);
        gridstep_sim_destroy(sim);
    }
}

static const char drift[] = "size: [3, 2]\n"
                            "type: int32\n"
                            "params: {rate: 2}\n"
                            "fields: {n: {init: rate}}\n"
                            "constants: {gain: {axis: y, init: y + 1}}\n"
                            "update: n' = n + rate*gain;\n";

static void check_drift(gridstep_sim *sim, int32_t top, int32_t bottom)
{
    int32_t n[6];
    check_ok(gridstep_sim_get_field(sim, NULL, n, sizeof n, &err) == GRIDSTEP_OK);
    assert_memory_equal(n, ((int32_t[]){top, top, top, bottom, bottom, bottom}), sizeof n);
}

static void a_model_describes_itself(void **state)
{
    (void)state;
    static const gridstep_variable expected[] = {
        {0, "n", GRIDSTEP_FIELD, GRIDSTEP_INT32, {3, 2, 1}, 24},
        {0, "gain", GRIDSTEP_CONSTANT, GRIDSTEP_INT32, {1, 2, 1}, 8},
        {0, "rate", GRIDSTEP_PARAMETER, GRIDSTEP_INT32, {1, 1, 1}, 4},
    };
    gridstep_sim *sim = create(GRIDSTEP_SIM_PARAMS(.text = drift, .device = "reference"));
    gridstep_variable v = {.struct_size = sizeof v};
    assert_int_equal(report_of(sim).variable_count, 3);
    for (uint64_t i = 0; i < 3; i++) {
        check_ok(gridstep_sim_variable(sim, i, &v, &err) == GRIDSTEP_OK);
        assert_string_equal(v.name, expected[i].name);
        assert_memory_equal(&v.role, &expected[i].role,
                            sizeof v - offsetof(gridstep_variable, role));
    }
    check_invalid(gridstep_sim_variable(sim, 3, &v, &err), "the model has 3");
    gridstep_sim_destroy(sim);

    check_invalid(
        gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.text = "size: [2]\nfeilds: {}"), &sim, &err),
        "<text>:2:");
    check_invalid(gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.input = "mine", .text = "x=1,y=1\n3?!"),
                                      &sim, &err),
                  "mine:2:");
}

static void constants_and_parameters_change_between_steps(void **state)
{
    (void)state;
    static const char *const devices[] = {"auto", "reference"};
    for (int i = 0; i < 2; i++) {
        gridstep_sim *sim = create(GRIDSTEP_SIM_PARAMS(.text = drift, .device = devices[i]));
        step(sim, 1);
        check_drift(sim, 4, 6);
        check_ok(gridstep_sim_set_parameter(sim, "rate", 10, &err) == GRIDSTEP_OK);
        check_invalid(gridstep_sim_set_parameter(sim, "rate", 0.5, &err), "whole");
        check_invalid(gridstep_sim_set_parameter(sim, "rate", NAN, &err), "rate");
        double rate;
        check_ok(gridstep_sim_get_parameter(sim, "rate", &rate, &err) == GRIDSTEP_OK);
        assert_true(rate == 10);
        step(sim, 2);
        check_drift(sim, 24, 46);

        int32_t gain[2];
        check_ok(gridstep_sim_get_field(sim, "gain", gain, sizeof gain, &err) == GRIDSTEP_OK);
        gain[1] *= -1;
        check_ok(gridstep_sim_set_field(sim, "gain", gain, sizeof gain, &err) == GRIDSTEP_OK);
        step(sim, 1);
        check_drift(sim, 34, 26);
        gridstep_sim_destroy(sim);
    }
}

#define check_not_finite(call, part) check_fails((call) == GRIDSTEP_OK, GRIDSTEP_NOT_FINITE, part)

static void infinity_stops_the_run_until_it_is_overwritten(void **state)
{
    (void)state;
    gridstep_sim *sim = create_heat("auto", "alpha=1e20");
    const float start[CELLS] = {[WIDTH * 2 + 3] = 1};
    float values[CELLS];
    check_ok(gridstep_sim_set_field(sim, "u", start, sizeof start, &err) == GRIDSTEP_OK);
    for (int i = 0; i < 2; i++)
        check_not_finite(gridstep_sim_step(sim, 100, NULL, NULL, &err),
                         "step 2: field 'u' is inf at cell (3, 0)");
    assert_int_equal(report_of(sim).step, 2);
    check_not_finite(gridstep_sim_save(sim, "never.npy", NULL, &err), "step 2");
    check_not_finite(gridstep_sim_measure(sim, &(gridstep_state){sizeof(gridstep_state)}, &err),
                     "step 2");
    check_ok(gridstep_sim_get_field(sim, "u", values, sizeof values, &err) == GRIDSTEP_OK);
    assert_true(isinf(values[3]));

    check_not_finite(gridstep_sim_set_field(sim, "u", values, sizeof values, &err), "(3, 0)");
    check_ok(gridstep_sim_set_field(sim, "u", start, sizeof start, &err) == GRIDSTEP_OK);
    step(sim, 1);
    assert_true(field_of(sim).max == 1e20F);
    gridstep_sim_destroy(sim);
}

static void calls_for_the_other_kind_are_refused(void **state)
{
    (void)state;
    gridstep_sim *model = create_heat("reference", NULL);
    gridstep_sim *rule = create(GRIDSTEP_SIM_PARAMS(.input = "glider", .device = "reference"));
    const gridstep_region region = {{0, 0}, {3, 3}};
    gridstep_field field = {.struct_size = sizeof field};
    gridstep_variable variable = {.struct_size = sizeof variable};
    uint8_t cells[9] = {0};
    float values[CELLS] = {0};
    check_invalid(gridstep_sim_get_cells(model, &region, cells, 9, &err), "fields, not cells");
    check_invalid(gridstep_sim_set_cells(model, &region, cells, 9, &err), "fields, not cells");
    check_invalid(gridstep_sim_measure_field(rule, NULL, &field, &err), "cells, not fields");
    check_invalid(gridstep_sim_get_field(rule, "u", values, sizeof values, &err), "not fields");
    check_invalid(gridstep_sim_set_field(rule, "u", values, sizeof values, &err), "not fields");

    check_invalid(gridstep_sim_measure_field(model, "w", &field, &err), "no field 'w'");
    check_invalid(gridstep_sim_get_field(model, "w", values, sizeof values, &err), "'w'; it has u");
    check_invalid(gridstep_sim_set_parameter(model, "u", 1, &err), "'u'; it has alpha");
    check_invalid(gridstep_sim_set_parameter(rule, "alpha", 1, &err), "no parameters");
    check_invalid(gridstep_sim_variable(rule, 0, &variable, &err), "the rule has 0");
    check_invalid(gridstep_sim_set_field(model, "u", values, CELLS, &err), "96 bytes of float32");
    check_invalid(
        gridstep_sim_save(model, "never.png", GRIDSTEP_SAVE_PARAMS(.range = {1, 0}), &err),
        "lower one first");
    gridstep_sim_destroy(model);
    gridstep_sim_destroy(rule);
    check_invalid(
        gridstep_sim_create(GRIDSTEP_SIM_PARAMS(.input = "heat", .soup = 0.5), &model, &err),
        "is a model");
}

static gridstep_batch *create_batch(const gridstep_batch_params *params)
{
    gridstep_batch *batch;
    check_ok(gridstep_batch_create(params, &batch, &err) == GRIDSTEP_OK);
    return batch;
}

static gridstep_report report_of_batch(const gridstep_batch *batch)
{
    gridstep_report report = {.struct_size = sizeof report};
    check_ok(gridstep_batch_report(batch, &report, &err) == GRIDSTEP_OK);
    return report;
}

static void check_member(gridstep_sim *member, gridstep_sim_params params, uint64_t steps)
{
    params.device = "reference";
    gridstep_sim *alone = create(&params);
    step(alone, steps);
    assert_int_equal(report_of(member).step, steps);
    assert_int_equal(state_of(member).hash, state_of(alone).hash);
    gridstep_sim_destroy(alone);
}

static bool stop_at_once(void *user, uint64_t steps_done)
{
    (void)user;
    return !steps_done;
}

static void members_of_every_kind_keep_in_step(void **state)
{
    (void)state;
    static const char *const devices[] = {"auto", "reference"};
    const gridstep_sim_params *members[] = {
        GRIDSTEP_SIM_PARAMS(.soup = 0.4, .size = {20, 12}, .seed = 1),
        GRIDSTEP_SIM_PARAMS(.input = "heat", .size = {6, 4}),
        GRIDSTEP_SIM_PARAMS(.input = "glider"),
        GRIDSTEP_SIM_PARAMS(.soup = 0.4, .size = {33, 9}, .seed = 2),
    };
    for (int i = 0; i < 2; i++) {
        gridstep_batch *batch = create_batch(
            GRIDSTEP_BATCH_PARAMS(.members = members, .count = 4, .device = devices[i]));
        assert_int_equal(gridstep_batch_count(batch), 4);
        assert_null(gridstep_batch_member(batch, 4));
        assert_int_equal(gridstep_batch_step(batch, UINT64_C(1) << 50, stop_at_once, NULL, NULL),
                         GRIDSTEP_CANCELLED);
        check_ok(gridstep_batch_step(batch, 7, NULL, NULL, &err) == GRIDSTEP_OK);
        gridstep_sim *first = gridstep_batch_member(batch, 0);
        check_invalid(gridstep_sim_step(first, 1, NULL, NULL, &err), "gridstep_batch_step");
        gridstep_sim_destroy(first);
        for (uint64_t m = 0; m < 4; m++)
            check_member(gridstep_batch_member(batch, m), *members[m],
                         report_of_batch(batch).steps);
        gridstep_batch_destroy(batch);
    }
}

static void a_change_to_a_member_leaves_the_others_alone(void **state)
{
    (void)state;
    static const char *const devices[] = {"auto", "reference"};
    const gridstep_sim_params *model = GRIDSTEP_SIM_PARAMS(.text = drift);
    const gridstep_sim_params *members[] = {model, model, GRIDSTEP_SIM_PARAMS(.text = "3o!"),
                                            GRIDSTEP_SIM_PARAMS(.text = "2o$2o!")};
    for (int i = 0; i < 2; i++) {
        gridstep_batch *batch = create_batch(
            GRIDSTEP_BATCH_PARAMS(.members = members, .count = 4, .device = devices[i]));
        gridstep_sim *second = gridstep_batch_member(batch, 1);
        check_ok(gridstep_batch_step(batch, 1, NULL, NULL, &err) == GRIDSTEP_OK);
        check_ok(gridstep_sim_set_parameter(second, "rate", 10, &err) == GRIDSTEP_OK);
        check_invalid(gridstep_sim_set_field(second, "gain", (int32_t[2]){0}, 8, &err), "share");
        check_ok(gridstep_batch_step(batch, 1, NULL, NULL, &err) == GRIDSTEP_OK);
        check_drift(gridstep_batch_member(batch, 0), 6, 10);
        check_drift(second, 14, 26);
        assert_int_equal(state_of(gridstep_batch_member(batch, 2)).population, 3);
        assert_int_equal(state_of(gridstep_batch_member(batch, 3)).population, 4);
        gridstep_batch_destroy(batch);
    }
}

static void members_are_drawn_to_fit(void **state)
{
    (void)state;
    const gridstep_sim_params *members[] = {GRIDSTEP_SIM_PARAMS(.input = "glider"),
                                            GRIDSTEP_SIM_PARAMS(.text = drift)};
    gridstep_batch *batch = create_batch(GRIDSTEP_BATCH_PARAMS(.members = members, .count = 2));
    check_ok(gridstep_batch_step(batch, 4, NULL, NULL, &err) == GRIDSTEP_OK);
    const gridstep_render_params *params =
        GRIDSTEP_RENDER_PARAMS(.size = {6, 6}, .palette = "grey");
    gridstep_rendering shown = {.struct_size = sizeof shown};
    uint8_t rgba[6][6][4];
    check_ok(gridstep_sim_render(gridstep_batch_member(batch, 0), params, **rgba, sizeof rgba,
                                 &shown, &err) == GRIDSTEP_OK);
    assert_true(shown.scale == 2 && shown.origin[0] == 1 && shown.origin[1] == 1);
    for (int i = 0; i < 36; i++)
        assert_int_equal(rgba[i / 6][i % 6][1] > 127, glider[i / 12 * 3 + i % 6 / 2]);

    check_ok(gridstep_sim_render(gridstep_batch_member(batch, 1), params, **rgba, sizeof rgba,
                                 &shown, &err) == GRIDSTEP_OK);
    assert_true(shown.range[0] == 10 && shown.range[1] == 18 && shown.offset[1] == -0.5);
    assert_true(rgba[0][0][3] == 0 && rgba[1][0][3] == 255 && rgba[1][0][1] < rgba[4][0][1]);
    gridstep_batch_destroy(batch);
}

static void a_batch_takes_what_fits_and_always_one(void **state)
{
    (void)state;
    const gridstep_sim_params *soup = GRIDSTEP_SIM_PARAMS(.soup = 0.5, .size = {10, 10});
    const gridstep_sim_params *members[] = {soup, soup, soup, soup};
    static const uint64_t limits[] = {1, 599, 600, 0}, counts[] = {1, 2, 3, 4};
    for (int i = 0; i < 4; i++) {
        gridstep_batch *batch =
            create_batch(GRIDSTEP_BATCH_PARAMS(.members = members, .count = 4,
                                               .device = "reference", .memory = limits[i]));
        assert_int_equal(gridstep_batch_count(batch), counts[i]);
        gridstep_batch_destroy(batch);
    }
}

static void a_bad_member_is_named(void **state)
{
    (void)state;
    const gridstep_sim_params *members[] = {GRIDSTEP_SIM_PARAMS(.input = "glider"),
                                            GRIDSTEP_SIM_PARAMS(.rule = "B9")};
    gridstep_batch_params params = {sizeof params, members, 2, .device = "reference"};
    gridstep_batch *batch;
    check_invalid(gridstep_batch_create(&params, &batch, &err), "member 1: ");
    assert_null(batch);
    members[1] = GRIDSTEP_SIM_PARAMS(.device = "cpu");
    check_invalid(gridstep_batch_create(&params, &batch, &err), "member 1: its device is 'cpu'");
    params.count = 0;
    check_invalid(gridstep_batch_create(&params, &batch, &err), "at least one member");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_go_in_and_come_out),
        cmocka_unit_test(without_a_region_cells_are_the_extent),
        cmocka_unit_test(a_cancelled_run_holds_a_whole_step_and_goes_on),
        cmocka_unit_test(mistakes_leave_the_simulation_as_it_was),
        cmocka_unit_test(shorter_structs_work_and_longer_ones_are_refused),
        cmocka_unit_test(fields_go_in_and_come_out),
        cmocka_unit_test(a_model_describes_itself),
        cmocka_unit_test(constants_and_parameters_change_between_steps),
        cmocka_unit_test(infinity_stops_the_run_until_it_is_overwritten),
        cmocka_unit_test(calls_for_the_other_kind_are_refused),
        cmocka_unit_test(members_of_every_kind_keep_in_step),
        cmocka_unit_test(a_change_to_a_member_leaves_the_others_alone),
        cmocka_unit_test(members_are_drawn_to_fit),
        cmocka_unit_test(a_batch_takes_what_fits_and_always_one),
        cmocka_unit_test(a_bad_member_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
