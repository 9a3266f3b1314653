/* What verifying rests on: a clone is equal to its original, and a difference is found and named.
 */
#include "check.h"
#include "gridstep.h"

static gridstep_sim *create(const char *input, uint64_t width, uint64_t height)
{
    gridstep_sim *sim;
    const gridstep_sim_params *params =
        GRIDSTEP_SIM_PARAMS(.input = input, .size = {width, height}, .device = "reference");
    check_ok(gridstep_sim_create(params, &sim, &err) == GRIDSTEP_OK);
    return sim;
}

static gridstep_comparison compare(gridstep_sim *a, gridstep_sim *b)
{
    gridstep_comparison found;
    check_ok(!gridstep_sim_compare(a, b, NULL, &found, &err));
    return found;
}

static gridstep_sim *clone_of(gridstep_sim *sim)
{
    gridstep_sim *clone;
    check_ok(!gridstep_sim_clone(sim, GRIDSTEP_SIM_PARAMS(.device = "reference"), &clone, &err));
    return clone;
}

static void a_clone_of_a_model_outlives_its_original(void **state)
{
    (void)state;
    gridstep_sim *sim = create("gray-scott", 40, 30), *early, *late;
    early = clone_of(sim);
    check_ok(gridstep_sim_step(sim, 3, NULL, NULL, &err) == GRIDSTEP_OK);
    late = clone_of(sim);
    gridstep_sim_destroy(sim);
    assert_true(compare(early, late).cells > 0);
    check_ok(gridstep_sim_step(early, 5, NULL, NULL, &err) == GRIDSTEP_OK);
    check_ok(gridstep_sim_step(late, 2, NULL, NULL, &err) == GRIDSTEP_OK);
    assert_int_equal(compare(early, late).cells, 0);
    gridstep_sim_destroy(early);
    gridstep_sim_destroy(late);
}

static void fields_are_compared_by_their_bits(void **state)
{
    (void)state;
    enum { WIDTH = 1100, HEIGHT = 1000 }; /* more than is compared at once */
    static float values[HEIGHT][WIDTH];
    gridstep_sim *a = create("gray-scott", WIDTH, HEIGHT), *b;
    check_ok(gridstep_sim_set_field(a, "v", values, sizeof values, &err) == GRIDSTEP_OK);
    b = clone_of(a);
    values[990][7] = -0.0F;
    values[HEIGHT - 1][WIDTH - 1] = 1;
    check_ok(gridstep_sim_set_field(b, "v", values, sizeof values, &err) == GRIDSTEP_OK);
    const gridstep_comparison difference = compare(a, b);
    assert_int_equal(difference.cells, 2);
    const gridstep_cell_pair *first = &difference.first;
    assert_true(first->cell[0] == 7 && first->cell[1] == 990 && first->axes == 2);
    assert_string_equal(first->field, "v");
    assert_memory_equal(first->values, ((double[]){0, -0.0}), sizeof first->values);
    assert_true(difference.largest == 1 && difference.largest_at.cell[0] == WIDTH - 1);
    gridstep_sim_destroy(a);
    gridstep_sim_destroy(b);
}

static void cells_are_compared_by_their_states(void **state)
{
    (void)state;
    enum { WIDTH = 100, HEIGHT = 3 };
    const gridstep_region region = {{-5, 7}, {WIDTH, HEIGHT}};
    uint8_t cells[HEIGHT][WIDTH] = {{1}, {[70] = 1}};
    gridstep_sim *sims[] = {create("glider", 0, 0), create("wireworld-diodes", 0, 0)};
    for (int i = 0; i < 2; i++) {
        check_ok(gridstep_sim_set_cells(sims[i], &region, *cells, sizeof cells, &err) ==
                 GRIDSTEP_OK);
        cells[1][70] = cells[2][0] = 3;
    }
    const gridstep_comparison difference = compare(sims[0], sims[1]);
    assert_int_equal(difference.cells, 2);
    assert_true(difference.first.cell[0] == 65 && difference.first.cell[1] == 8);
    assert_true(difference.first.values[0] == 1 && difference.first.values[1] == 3);
    assert_int_equal(compare(sims[1], sims[0]).cells, 2);
    cells[0][1] = 4;
    check_fails(gridstep_sim_set_cells(sims[1], &region, *cells, sizeof cells, &err) == GRIDSTEP_OK,
                GRIDSTEP_INVALID, "cell 1 is 4, but the rule's states are 0 to 3");
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
}

static void unlike_simulations_are_refused(void **state)
{
    (void)state;
    gridstep_sim *sims[] = {create("heat", 8, 6), create("heat", 6, 8), create("glider", 8, 6)};
    gridstep_comparison difference;
    check_fails(!gridstep_sim_compare(sims[0], sims[1], NULL, &difference, &err), GRIDSTEP_INVALID,
                "size");
    check_fails(!gridstep_sim_compare(sims[0], sims[2], NULL, &difference, &err), GRIDSTEP_INVALID,
                "rule");
    for (int i = 0; i < 3; i++) gridstep_sim_destroy(sims[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clone_of_a_model_outlives_its_original),
        cmocka_unit_test(fields_are_compared_by_their_bits),
        cmocka_unit_test(cells_are_compared_by_their_states),
        cmocka_unit_test(unlike_simulations_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
