/* Which winner a job gets, and that it then runs. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "runtime/plans.h"
#include "sim/build.h"
#include "sim/context.h"

typedef struct {
    gridstep_context *context;
    device_context *device; /* its own */
    char cache[32];
} fixture;

static int open_fixture(void **state)
{
    static fixture f = {.cache = "/tmp/gridstep-tuning-XXXXXX"};
    *state = &f;
    if (!mkdtemp(f.cache) || setenv("GRIDSTEP_CACHE_DIR", f.cache, 1) ||
        gridstep_context_create(GRIDSTEP_CONTEXT_PARAMS(.device = "auto"), &f.context, NULL) ||
        !sim_context_open(f.context, false, &(gridstep_error){0}))
        return 1;
    f.device = f.context->device;
    return 0;
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static int close_fixture(void **state)
{
    const fixture *f = *state;
    gridstep_context_destroy(f->context);
    return nftw(f->cache, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

static runtime_workload square(uint64_t side)
{
    return (runtime_workload){{"a kind"}, {side, side, 1, 1}};
}

static void keep(const fixture *f, uint64_t side, uint32_t family, double gain)
{
    const runtime_workload work = square(side);
    assert_true(runtime_keep_tuned(f->device, &work, (runtime_config){family}, gain));
}

static uint32_t winner(const fixture *f, uint64_t side)
{
    const runtime_workload work = square(side);
    return runtime_tuned_for(f->device, &work).family;
}

static void a_winner_reaches_as_far_as_its_lead(void **state)
{
    const fixture *f = *state;
    keep(f, 100, 1, 1.05);
    keep(f, 1000, 2, 1.5);
    keep(f, 10000, 3, 1.5);
    assert_int_equal(winner(f, 100), 1);
    assert_int_equal(winner(f, 101), 0);
    assert_int_equal(winner(f, 1900), 2);
    assert_int_equal(winner(f, 2100), 0);
    assert_int_equal(winner(f, 500000), 3);
    assert_int_equal(
        runtime_tuned_for(f->device, &(runtime_workload){{"other"}, {100, 100, 1, 1}}).family, 0);

    keep(f, 1200, 0, 1); /* the usual plan won there */
    assert_int_equal(winner(f, 1300), 0);
    keep(f, 1000, 4, 1.5);
    assert_int_equal(winner(f, 1000), 4);
    for (uint64_t side = 1; side <= 64; side++) keep(f, side, 5, 1);
    assert_int_equal(winner(f, 1000), 0);
    assert_int_equal(winner(f, 1), 5);
}

typedef struct {
    const char *strategy;
    uint64_t hash;
} outcome;

static outcome run(const gridstep_sim_params *params, runtime_trial *trial)
{
    gridstep_error err = {0};
    gridstep_sim *sim;
    gridstep_state now = {.struct_size = sizeof now};
    if (!sim_create(params, (runtime_overrides){.trial = trial}, &sim, &err) ||
        gridstep_sim_step(sim, 1000, NULL, NULL, &err) || gridstep_sim_measure(sim, &now, &err))
        check_fail("%s", err.message);
    const outcome result = {sim->report.strategy, now.hash};
    gridstep_sim_destroy(sim);
    return result;
}

/* The other strategy shows in the report, whichever family takes the job. */
static void check_winner_runs(const fixture *f, gridstep_sim_params params)
{
    runtime_trial trial = {0};
    params.context = f->context;
    const outcome usual = run(&params, &trial);
    const runtime_config other = {trial.family, trial.syncs ? PLANNER_BLOCKED : PLANNER_SYNCED};
    assert_true(runtime_keep_tuned(f->device, &trial.work, other, 2));
    const outcome tuned = run(&params, NULL);
    assert_string_not_equal(tuned.strategy, usual.strategy);
    assert_int_equal(tuned.hash, usual.hash);

    assert_true(runtime_keep_tuned(f->device, &trial.work, (runtime_config){99}, 2));
    assert_string_equal(run(&params, NULL).strategy, usual.strategy);
}

static void a_winner_runs_and_one_that_is_declined_does_not(void **state)
{
    check_winner_runs(*state, *GRIDSTEP_SIM_PARAMS(.soup = 0.5, .size = {2048, 2048}));
    check_winner_runs(*state, *GRIDSTEP_SIM_PARAMS(.input = "heat", .size = {768, 768}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_winner_reaches_as_far_as_its_lead),
        cmocka_unit_test(a_winner_runs_and_one_that_is_declined_does_not),
    };
    return cmocka_run_group_tests(tests, open_fixture, close_fixture);
}
