/* What a caller of gridstep_sim_observe and gridstep_trace_file can do and the programs never do.
 */
#include "api.h"

static const char model[] = "size: [2]\n"
                            "scalars: {n: 0}\n"
                            "points: {left: [[0]]}\n"
                            "fields: {u: x}\n"
                            "update: u' = u + 1 + 0/(7 - t); n' = n + 10\n"
                            "probes: {p: {value: u, at: left}}\n";

typedef struct {
    uint64_t count, last_step, cancel_at;
} seen;

static bool check_row(void *user, const gridstep_row *row)
{
    seen *rows = user;
    const double step = (double)row->step, expected[] = {step, step + 1, step + 0.5, 10 * step};
    assert_int_equal(row->count, 4);
    assert_memory_equal(row->values, expected, sizeof expected);
    assert_true(row->step > rows->last_step);
    rows->count++;
    rows->last_step = row->step;
    return row->step != rows->cancel_at;
}

static void rows_come_until_they_are_cancelled_ended_or_not_finite(void **state)
{
    (void)state;
    gridstep_sim *sim = create(GRIDSTEP_SIM_PARAMS(.text = model, .device = "reference"));
    seen rows = {.cancel_at = 2};
    gridstep_sim_observe(sim, 2, check_row, &rows);
    assert_int_equal(gridstep_sim_step(sim, 5, NULL, NULL, NULL), GRIDSTEP_CANCELLED);
    assert_int_equal(rows.count, 1);
    gridstep_sim_observe(sim, 2, NULL, NULL);
    step(sim, 3);
    assert_int_equal(rows.count, 1);
    gridstep_sim_observe(sim, 2, check_row, &rows);
    assert_int_equal(gridstep_sim_step(sim, 9, NULL, NULL, NULL), GRIDSTEP_NOT_FINITE);
    assert_int_equal(rows.count, 2);
    assert_int_equal(rows.last_step, 6);
    gridstep_sim_destroy(sim);
}

static void a_trace_file_has_no_gaps(void **state)
{
    (void)state;
    const scratch_file path = scratch(".csv");
    gridstep_sim *sim =
        create(GRIDSTEP_SIM_PARAMS(.text = model, .device = "reference", .trace = 1));
    gridstep_trace_file *whole, *late;
    check_done(gridstep_trace_file_create(sim, "p", path.path, &whole, &err));
    check_done(gridstep_trace_file_create(sim, "p", path.path, &late, &err));
    for (int i = 0; i < 3; i++) {
        step(sim, 1);
        check_done(gridstep_trace_file_add(whole, &err));
        if (i) gridstep_sim_clear_traces(sim);
    }
    check_done(gridstep_trace_file_finish(whole, &err));
    check_invalid(gridstep_trace_file_add(whole, &err), "closed");
    check_invalid(gridstep_trace_file_finish(late, &err), "step 1 are gone");
    char text[64] = {0};
    FILE *file = fopen(path.path, "r");
    assert_non_null(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_string_equal(text, "step,p_0\n1,1\n2,2\n3,3\n");
    unlink(path.path);
    gridstep_trace_file_destroy(whole);
    gridstep_trace_file_destroy(late);
    gridstep_sim_destroy(sim);
}

static void a_member_that_has_stopped_can_be_cloned_but_not_changed(void **state)
{
    (void)state;
    const gridstep_sim_params *members[] = {
        GRIDSTEP_SIM_PARAMS(.input = "diehard", .stop = "t == 100"),
        GRIDSTEP_SIM_PARAMS(.input = "diehard", .stop = "population == 0")};
    gridstep_batch *batch;
    gridstep_sim *clone;
    check_done(
        gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = members, .count = 2), &batch, &err));
    check_done(gridstep_batch_step(batch, 1000, NULL, NULL, &err));
    gridstep_sim *first = gridstep_batch_member(batch, 0);
    check_invalid(gridstep_sim_erase(first, &(gridstep_region){.size = {1, 1}}, &err), "stopped");
    check_done(gridstep_sim_clone(first, GRIDSTEP_SIM_PARAMS(.device = "reference"), &clone, &err));
    gridstep_batch_destroy(batch);
    for (uint64_t steps = 29; steps <= 30; steps++) {
        gridstep_state now = {.struct_size = sizeof now};
        step(clone, steps == 29 ? steps : 1);
        check_done(gridstep_sim_measure(clone, &now, &err));
        assert_int_equal(now.population == 0, steps == 30);
    }
    gridstep_sim_destroy(clone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_come_until_they_are_cancelled_ended_or_not_finite),
        cmocka_unit_test(a_trace_file_has_no_gaps),
        cmocka_unit_test(a_member_that_has_stopped_can_be_cloned_but_not_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
