/* A model's rows of statistics and its digests from the device, against the reference, which the
 * host measures after each step. `--small` keeps to what a simulator can finish. */
#include "check.h"
#include "features/regression/trace.h"
#include "rule_trial.h"

enum { MAX_VALUES = 4096, MEMBERS = 3 };

static bool small;

typedef struct {
    double values[MAX_VALUES]; /* each row's step, and then its values */
    size_t count;
} rows;

static bool keep_row(void *user, const gridstep_row *row)
{
    rows *all = user;
    assert_true(all->count + row->count < MAX_VALUES);
    all->values[all->count++] = (double)row->step;
    for (uint64_t i = 0; i < row->count; i++) all->values[all->count++] = row->values[i];
    return true;
}

static void check_rows(const char *what, rows both[2])
{
    assert_int_equal(both[0].count, both[1].count);
    for (size_t i = 0; i < both->count; i++)
        if (core_bits_of(CORE_FLOAT64, both[0].values[i]) !=
            core_bits_of(CORE_FLOAT64, both[1].values[i]))
            check_fail("%s: value %zu is %a, not %a", what, i, both[0].values[i],
                       both[1].values[i]);
    both[0].count = both[1].count = 0;
}

/* The largest value changes its exponent at most steps, and leaves the range of the quick sums. */
static const char swinging[] = "params: {k: 1e-9}\nboundary: {x: nearest}\n"
                               "fields: {u: random() - 0.7, old: {}, kept: x - 3}\n"
                               "update: \"u' = (t < 3 ? k : t % 4 ? 37 : -1)*(u[1,0] + u[0,-1]/3); "
                               "old' = u;\"\n";

static const char bytes[] =
    "type: uint8\nfields: {u: 256*random()}\nupdate: u' = 3*u[1,0] + u[0,1];\n";

static const char with_passes[] =
    "type: float64\nscalars: {s: 1, n: {type: int32}}\npoints: {p: [[1.5, 1]]}\n"
    "fields: {u: random(), v: {}}\nupdate:\n"
    "  - {inject: s, into: u, at: p}\n"
    "  - {repeat: \"u' = 1.3*u[1,0] - s;\", times: t % 3}\n"
    "  - v' = u[0,1] - v; s' = grid_mean(u); n' = n - 1;\n"
    "stop: t == 19\n";

static const char with_types[] =
    "points: {p: [[1.5, 1]]}\n"
    "fields: {u: random(), h: {type: float16, init: 1e-7}, i: {type: int16}}\nupdate:\n"
    "  - u' = u[1,0]/2; h' = -1.5*h[0,1]; i' = i - 999*x;\n"
    "  - {inject: t, into: u, at: p}\n";

typedef struct {
    const char *text, *strategy;
    size_t group_size;
    bool is_portable; /* a GPU on which the last work-group does not end a pass */
    bool has_every_interval;
} trial;

static void create(trial t, gridstep_sim *sims[2])
{
    const gridstep_sim_params params =
        *GRIDSTEP_SIM_PARAMS(.text = t.text, .size = {small ? 9 : 67, small ? 3 : 29},
                             .strategy = t.strategy, .seed = check_seed());
    device_profile profile = rule_trial_profile(TRIAL_NATIVE, t.group_size ? 2 : 0);
    if (t.group_size) profile.group_size = t.group_size;
    /* Oclgrind takes any exchange between work-groups within a launch for a race. */
    if (t.is_portable || small) profile.is_cpu = profile.has_ptx = false;
    static device_profile borrowed;
    borrowed = profile;
    sims[0] = rule_trial_create(params, (runtime_overrides){&borrowed}, TRIAL_CHEAPER);
    sims[1] = rule_trial_reference(params);
}

static void rows_match_the_reference(void **state)
{
    (void)state;
    static const trial trials[] = {{swinging, "queued", 4, false, true},
                                   {swinging, "auto"},
                                   {bytes, "queued"},
                                   {with_passes, "auto", 8, true, true},
                                   {with_types, "auto"}};
    static rows both[2];
    for (const trial *t = trials; t < trials + (small ? 1 : BASE_COUNT(trials)); t++) {
        gridstep_sim *sims[2];
        create(*t, sims);
        for (uint64_t every = 1; every <= (t->has_every_interval ? 3 : 1); every += 2) {
            for (int i = 0; i < 2; i++) {
                gridstep_sim_observe(sims[i], every, keep_row, &both[i]);
                check_ok(!gridstep_sim_step(sims[i], small ? 4 : 13, NULL, NULL, &err));
            }
            assert_true(both->count > 0);
            check_rows(t->text, both);
            rule_trial_compare_cells(t->text, sims[0], sims[1]);
        }
        for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
    }
}

/* One member overflows at an odd step and one at an even step, so they are left in both buffers. */
static void members_that_fail_keep_their_rows_and_cells(void **state)
{
    (void)state;
    if (small) return;
    static const char text[] =
        "size: [40, 9]\nparams: {k: 1}\nfields: {u: 1 + random()}\nupdate: u' = k*u[1,0];\n";
    static const char *const sets[MEMBERS][2] = {{"k=1e13"}, {"k=0.9"}, {"k=1e10"}};
    static rows all[MEMBERS][2];
    gridstep_sim_params params[MEMBERS];
    const gridstep_sim_params *members[MEMBERS];
    for (size_t i = 0; i < MEMBERS; i++) {
        params[i] = *GRIDSTEP_SIM_PARAMS(.text = text, .set = sets[i]);
        members[i] = &params[i];
    }
    gridstep_batch *batch;
    check_ok(!gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = members, .count = MEMBERS,
                                                          .context = rule_trial_context()),
                                    &batch, &err));
    for (size_t i = 0; i < MEMBERS; i++)
        gridstep_sim_observe(gridstep_batch_member(batch, i), 1, keep_row, &all[i][0]);
    for (int call = 0; call < 2; call++) check_ok(!gridstep_batch_step(batch, 7, NULL, NULL, &err));
    static const uint64_t ends[MEMBERS] = {3, 14, 4};
    for (size_t i = 0; i < MEMBERS; i++) {
        gridstep_sim *reference = rule_trial_reference(params[i]);
        gridstep_sim_observe(reference, 1, keep_row, &all[i][1]);
        gridstep_sim_step(reference, 14, NULL, NULL, NULL);
        assert_int_equal(gridstep_batch_member(batch, i)->report.step, ends[i]);
        check_rows(sets[i][0], all[i]);
        rule_trial_compare_cells(sets[i][0], gridstep_batch_member(batch, i), reference);
        gridstep_sim_destroy(reference);
    }
    gridstep_batch_destroy(batch);
}

static void digests_of_passes_match_the_reference(void **state)
{
    (void)state;
    enum { STEPS = 5 };
    static const trial trials[] = {{with_passes, "auto", 8}, {with_types, "auto"}};
    for (const trial *t = trials; t < trials + (small ? 1 : BASE_COUNT(trials)); t++) {
        gridstep_sim *sims[2];
        create(*t, sims);
        uint64_t digests[2][STEPS];
        for (int i = 0; i < 2; i++) {
            const regression_trace trace = regression_trace_of(sims[i], sims[i]->job.model);
            const uint64_t block = BASE_MIN(regression_trace_block(&trace), STEPS);
            assert_int_equal(block, i ? 1 : STEPS);
            for (uint64_t done = 0; done < STEPS; done += block)
                check_ok(regression_trace_step(&trace, block, digests[i] + done, NULL, NULL, &err));
            gridstep_sim_destroy(sims[i]);
        }
        assert_memory_equal(digests[0], digests[1], sizeof *digests);
    }
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_match_the_reference),
        cmocka_unit_test(members_that_fail_keep_their_rows_and_cells),
        cmocka_unit_test(digests_of_passes_match_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
