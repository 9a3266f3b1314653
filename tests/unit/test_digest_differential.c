/* The digests that a device makes behind its steps are the reference's, in both forms of the
 * kernel. */
#include <stdio.h>
#include <unistd.h>

#include "check.h"
#include "features/regression/trace.h"
#include "rule_trial.h"

enum { STEPS = 3 };

static bool is_small;

/* `still` never changes, so it lies in another buffer than its neighbours. */
static void write_model(const char *path, const char *type, int width, int height)
{
    FILE *file = fopen(path, "w");
    if (!file) check_fail("cannot write %s", path);
    fprintf(file,
            "size: [%d, %d]\ntype: %s\nfields:\n  u: {init: \"99*random()\"}\n"
            "  still: {init: \"x + y\"}\n  v: {init: \"y\"}\nupdate: u' = v - u; v' = still + u;\n",
            width, height, type);
    fclose(file);
}

/* A group size of 0 stands for the reference. */
static void trace(const char *path, size_t group_size, uint64_t hashes[STEPS])
{
    const gridstep_sim_params params = *GRIDSTEP_SIM_PARAMS(.input = path, .strategy = "queued");
    device_profile profile = rule_trial_profile(TRIAL_NATIVE, 0);
    profile.group_size = group_size;
    gridstep_sim *sim =
        group_size ? rule_trial_create(params, (runtime_overrides){&profile}, TRIAL_CHEAPER)
                   : rule_trial_reference(params);
    const regression_trace t = regression_trace_of(sim, sim->job.model);
    for (uint64_t done = 0, count; done < STEPS; done += count) {
        count = BASE_MIN(STEPS - done, regression_trace_block(&t));
        check_ok(regression_trace_step(&t, count, hashes + done, NULL, NULL, &err));
    }
    gridstep_sim_destroy(sim);
}

static void devices_agree_with_the_reference(void **state)
{
    (void)state;
    static const char *const types[] = {"uint8", "float32", "float64"};
    static const size_t groups[] = {1, 32};
    char path[] = "/tmp/gridstep-digest-XXXXXX.yaml";
    assert_int_equal(close(mkstemps(path, sizeof ".yaml" - 1)), 0);
    for (size_t i = 0; i < BASE_COUNT(types); i++) {
        uint64_t expected[STEPS], got[STEPS];
        write_model(path, types[i], is_small ? 19 : 331, is_small ? 17 : 211);
        trace(path, 0, expected);
        assert_int_not_equal(expected[0], expected[1]);
        for (size_t n = 0; n < BASE_COUNT(groups); n++) {
            trace(path, groups[n], got);
            assert_memory_equal(got, expected, sizeof got);
        }
    }
    unlink(path);
}

int main(int argc, char **argv)
{
    is_small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(devices_agree_with_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
