/* Turning patterns, painting constants, and the facts that an editor asks for. */
#include <stdlib.h>

#include "api.h"

enum { WIDTH = 150, HEIGHT = 70 };

static gridstep_sim *empty_plane(void)
{
    return create(GRIDSTEP_SIM_PARAMS(.rule = "/2/5", .device = "reference"));
}

/* Where the cell (x, y) goes. */
static gridstep_region image_of(gridstep_turn turn, int64_t x, int64_t y)
{
    const int64_t to[][2] = {{x, y}, {-1 - y, x}, {y, -1 - x}, {-1 - x, y}, {x, -1 - y}};
    return (gridstep_region){{to[turn][0], to[turn][1]}, {1, 1}};
}

static void turns_take_each_cell_to_its_place(void **state)
{
    (void)state;
    const gridstep_region region = {{-37, 1000000000005}, {WIDTH, HEIGHT}};
    uint8_t cells[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++) cells[i / WIDTH][i % WIDTH] = (uint8_t)(i * i / 7 % 5);
    gridstep_sim *from = empty_plane();
    check_done(gridstep_sim_write(from, NULL, &region, cells, sizeof cells, &err));
    for (gridstep_turn turn = GRIDSTEP_CLOCKWISE; turn <= GRIDSTEP_FLIP_Y; turn++) {
        gridstep_pattern *pattern;
        gridstep_sim *to = empty_plane();
        check_done(gridstep_sim_pattern(from, &region, &pattern, &err));
        check_done(gridstep_pattern_turn(pattern, turn, &err));
        check_done(gridstep_sim_paste(to, pattern, gridstep_pattern_box(pattern).origin, &err));
        assert_int_equal(state_of(to).population, state_of(from).population);
        for (int i = 0; i < WIDTH * HEIGHT; i += 3) {
            const gridstep_region cell =
                image_of(turn, region.origin[0] + i % WIDTH, region.origin[1] + i / WIDTH);
            uint8_t got;
            check_done(gridstep_sim_read(to, NULL, &cell, &got, 1, &err));
            assert_int_equal(got, cells[i / WIDTH][i % WIDTH]);
        }
        gridstep_pattern_destroy(pattern);
        gridstep_sim_destroy(to);
    }

    gridstep_pattern *pattern;
    gridstep_sim *life = create(GRIDSTEP_SIM_PARAMS(.device = "reference"));
    check_done(gridstep_sim_pattern(from, NULL, &pattern, &err));
    check_invalid(gridstep_sim_paste(life, pattern, region.origin, &err), "state 4");
    gridstep_pattern_destroy(pattern);
    gridstep_sim_destroy(life);
    gridstep_sim_destroy(from);
}

static void a_parsed_pattern_turns_and_shrinks(void **state)
{
    (void)state;
    gridstep_pattern *pattern;
    uint8_t states[6];
    check_done(gridstep_pattern_parse("x = 3, y = 2, rule = /2/4\nA.C$.B!", &pattern, &err));
    check_done(gridstep_pattern_turn(pattern, GRIDSTEP_CLOCKWISE, &err));
    check_done(gridstep_pattern_states(pattern, 2, 3, states, &err));
    assert_memory_equal(states, "\0\1\2\0\0\3", 6);
    check_done(gridstep_pattern_states(pattern, 1, 2, states, &err));
    assert_memory_equal(states, "\2\3", 2);
    check_invalid(gridstep_pattern_states(pattern, 3, 2, states, &err), "box");
    check_invalid(gridstep_pattern_turn(pattern, 0, &err), "gridstep_turn");
    gridstep_pattern_destroy(pattern);
}

static const char walls[] = "size: [4, 3]\n"
                            "constants:\n"
                            "  wall: 0\n"
                            "  open: 1 - wall\n"
                            "  gain: 2*open\n"
                            "  row: {init: y, axis: y}\n"
                            "fields: {u: 0}\n"
                            "update: u' = u + gain + row\n";

static void paint_and_step(gridstep_sim *sim)
{
    gridstep_stroke stroke = {sizeof stroke, {1, 1}, {2, 1}, .value = 1, .field = "wall"};
    check_done(gridstep_sim_paint(sim, &stroke, &err));
    check_done(gridstep_sim_recompute(sim, "wall", &err));
    stroke.field = "row";
    stroke.value = 7;
    check_done(gridstep_sim_paint(sim, &stroke, &err));
    step(sim, 1);
    float u[12];
    check_done(gridstep_sim_get_field(sim, "u", u, sizeof u, &err));
    assert_memory_equal(u, ((float[]){2, 2, 2, 2, 9, 7, 7, 9, 4, 4, 4, 4}), sizeof u);
    check_invalid(gridstep_sim_recompute(sim, "u", &err), "is a field");
    assert_string_equal(gridstep_sim_model_text(sim), walls);
    gridstep_sim_destroy(sim);
}

static void constants_follow_one_that_is_painted(void **state)
{
    (void)state;
    const scratch_file file = scratch(".snap");
    for (int i = 0; i < 2; i++) {
        const char *device = i ? NULL : "reference";
        gridstep_sim *sim = create(GRIDSTEP_SIM_PARAMS(.text = walls, .device = device));
        check_done(gridstep_sim_save(sim, file.path, NULL, &err));
        paint_and_step(sim);
        paint_and_step(create(GRIDSTEP_SIM_PARAMS(.input = file.path, .device = device)));
    }
    unlink(file.path);
}

static void each_format_is_known_by_its_extension(void **state)
{
    (void)state;
    gridstep_format format;
    size_t count = 0;
    for (char name[32]; gridstep_format_at(count, &format); count++) {
        snprintf(name, sizeof name, "a%s", format.extension);
        assert_int_equal(gridstep_file_kind_of(name), format.kind);
    }
    assert_true(count > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_take_each_cell_to_its_place),
        cmocka_unit_test(a_parsed_pattern_turns_and_shrinks),
        cmocka_unit_test(constants_follow_one_that_is_painted),
        cmocka_unit_test(each_format_is_known_by_its_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
