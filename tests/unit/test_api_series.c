/* What a caller of gridstep_series can do and the programs never do. */
#include "api.h"

static gridstep_sim *heat(uint64_t side)
{
    return create(GRIDSTEP_SIM_PARAMS(.input = "heat", .size = {side}, .device = "reference"));
}

static int frames_listed(const char *path)
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    int count = 0;
    for (char line[256]; fgets(line, sizeof line, file);) count += strstr(line, "<DataSet") != NULL;
    fclose(file);
    return count;
}

static void remove_frame(const char *path, int at)
{
    char frame[128];
    snprintf(frame, sizeof frame, "%.*s_%0*d.vti", (int)(strrchr(path, '.') - path), path,
             GRIDSTEP_FRAME_DIGITS, at);
    assert_int_equal(unlink(frame), 0);
}

static void a_series_takes_each_step_of_one_simulation_once(void **state)
{
    (void)state;
    const scratch_file file = scratch(".pvd");
    gridstep_sim *sim = heat(4), *other = heat(5), *start;
    gridstep_series *series;
    check_invalid(gridstep_series_create(sim, "a.npy", NULL, &series, &err), "in .pvd or .nc");
    assert_null(series);
    check_done(gridstep_series_create(sim, file.path, NULL, &series, &err));
    check_done(gridstep_sim_copy(sim, NULL, 0, &start, &err));
    step(sim, 2);
    check_done(gridstep_series_add(series, sim, &err));
    check_done(gridstep_series_add(series, sim, &err));
    check_done(gridstep_series_add(series, start, &err));
    check_invalid(gridstep_series_add(series, other, &err), "another simulation");
    step(sim, 1);
    check_done(gridstep_series_add(series, sim, &err));
    check_done(gridstep_series_finish(series, &err));
    check_invalid(gridstep_series_add(series, sim, &err), "it is finished");
    assert_int_equal(frames_listed(file.path), 2);

    check_done(gridstep_sim_save(sim, file.path, NULL, &err));
    assert_int_equal(frames_listed(file.path), 1);
    remove_frame(file.path, 2);
    remove_frame(file.path, 3);
    unlink(file.path);
    gridstep_series_destroy(series);
    gridstep_sim_destroy(start);
    gridstep_sim_destroy(other);
    gridstep_sim_destroy(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_series_takes_each_step_of_one_simulation_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
