/* Models with passes against the reference: in a CPU's form and a GPU's, in one work-group and in
 * several, alone and in batches. `--small` keeps to what a simulator can finish. */
#include <math.h>

#include "backends/stencil/group.h"
#include "check.h"
#include "rule_trial.h"

static bool small;

/* How a grid is cut up. A `group_size` of 0 leaves the device's own profile. */
typedef struct {
    size_t group_size;
    const char *strategy;
    bool is_portable; /* a GPU on which the last work-group does not end a pass */
} form;

static device_profile profile_for(form f)
{
    device_profile profile =
        rule_trial_profile(TRIAL_NATIVE, !f.group_size                            ? 0
                                         : strcmp(f.strategy, "global-sync") == 0 ? 2
                                                                                  : 3);
    if (f.group_size) profile.group_size = f.group_size;
    /* Oclgrind takes any exchange between work-groups within a launch for a race. */
    if (f.is_portable || small) profile.is_cpu = profile.has_ptx = false;
    return profile;
}

static void create(const char *text, const uint64_t size[3], form f, gridstep_sim *sims[2])
{
    const gridstep_sim_params params =
        *GRIDSTEP_SIM_PARAMS(.text = text, .size = {size[0], size[1], size[2]},
                             .strategy = f.strategy, .seed = check_seed(), .trace = 1);
    const device_profile profile = profile_for(f);
    sims[0] = rule_trial_create(params, (runtime_overrides){&profile}, TRIAL_CHEAPER);
    sims[1] = rule_trial_reference(params);
}

static void check_same(const char *what, gridstep_sim *sim, gridstep_sim *reference)
{
    assert_int_equal(sim->report.step, reference->report.step);
    assert_int_equal(sim->report.stopped, reference->report.stopped);
    assert_int_equal(sim->traces.steps, reference->traces.steps);
    rule_trial_compare_cells(what, sim, reference);
    gridstep_error errors[2] = {{0}};
    gridstep_state states[2] = {{sizeof *states}, {sizeof *states}};
    assert_int_equal(gridstep_sim_measure(sim, &states[0], &errors[0]),
                     gridstep_sim_measure(reference, &states[1], &errors[1]));
    if (errors->status)
        assert_string_equal(errors[0].message, errors[1].message);
    else
        assert_int_equal(states[0].hash, states[1].hash);
    for (int i = 0; i < 2; i++) gridstep_error_clear(&errors[i]);
}

static gridstep_status step_both(const char *what, gridstep_sim *const sims[2], uint64_t steps)
{
    const gridstep_status status = gridstep_sim_step(sims[1], steps, NULL, NULL, NULL);
    gridstep_error err = {0};
    if (gridstep_sim_step(sims[0], steps, NULL, NULL, &err) != status)
        check_fail("%s: %s", what, err.status ? err.message : "it should have failed");
    gridstep_error_clear(&err);
    check_same(what, sims[0], sims[1]);
    return status;
}

static void destroy(gridstep_sim *const sims[2])
{
    for (int i = 0; i < 2; i++) gridstep_sim_destroy(sims[i]);
}

/* ---- Reductions ---- */

/* Values of one sign or of both, whose exponents are bunched or spread, down to subnormal ones. */
static void fill(gridstep_sim *const sims[2], uint64_t *random)
{
    static char values[4096 * sizeof(double)];
    const core_model *model = sims[0]->job.model;
    const bool is_wide = model->type == CORE_FLOAT64, has_signs = check_random(random, 3);
    const int low = is_wide ? -1080 : -155, range = is_wide ? 2080 : 265;
    const int top = low + (int)check_random(random, check_random(random, 4) ? (uint32_t)range : 60);
    const uint32_t spread = 1U << check_random(random, 9);
    const size_t size = core_type_size(model->type), bytes = core_array_bytes(model, 0);
    for (size_t at = 0; at < bytes; at += size) {
        const double fraction = 1 + ldexp(check_random(random, 1 << 26), -26) +
                                ldexp(check_random(random, 1 << 26), -52);
        const double value = ldexp(has_signs && check_random(random, 2) ? -fraction : fraction,
                                   top - (int)check_random(random, spread));
        memcpy(values + at, &(core_bits){core_bits_of(model->type, value)}, size);
    }
    for (int i = 0; i < 2; i++)
        check_ok(!gridstep_sim_set_field(sims[i], "u", values, bytes, &err));
}

static void reductions_have_the_reference_s_bits(void **state)
{
    (void)state;
    static const struct {
        const char *type;
        form form;
    } cases[] = {{"float32", {4, "queued"}},
                 {"float64", {32, "queued"}},
                 {"float32", {1, "auto"}},
                 {"float64", {0, "auto"}}};
    uint64_t random = check_seed();
    for (size_t i = 0; i < (small ? 1 : BASE_COUNT(cases)); i++) {
        char *text =
            base_format("type: %s\nscalars: {sum: 0, low: 0, high: 0}\nfields: {u: {}}\n"
                        "update: sum' = grid_sum(u); low' = grid_min(u); high' = grid_max(u);\n",
                        cases[i].type);
        gridstep_sim *sims[2];
        create(text, (uint64_t[3]){small ? 5 : 53, small ? 3 : 19}, cases[i].form, sims);
        for (int trial = 0; trial < (small ? 3 : 300); trial++) {
            fill(sims, &random);
            assert_int_equal(step_both(text, sims, 1), GRIDSTEP_OK);
        }
        destroy(sims);
        free(text);
    }
}

/* ---- Every kind of pass ---- */

/* A larger `k` takes more rounds: 9 reaches the limit, and 8 makes a NaN in step 3. */
static const char mixed[] =
    "boundary: {x: [antisymmetric, 'fixed:0.5'], y: [reflect, nearest]}\n"
    "params: {k: 2}\nspacing: 2\norder: 4\n"
    "scalars: {level: 0.1, time: 0, rounds: {type: int32}}\n"
    "tables: {gain: [[1, 2], [3, 0.5*k]]}\n"
    "points: {at: [[0.25, 0], [nx - 1, ny - 1], [0.5, 0.75]], line: {from: [0, 0], to: [nx - 1, ny "
    "- 1], count: 7}}\n"
    "constants: {c: {axis: y, init: 'gain[y % 3, 1]'}}\n"
    "fields: {u: random(), v: {init: x, boundary: periodic}}\n"
    "update:\n"
    "  - {integrate: 'du/dt = laplace(u) + level*c[0,1] - ddx(v); dtime/dt = 1;', method: heun, "
    "dt: 0.01}\n"
    "  - |\n    rounds' = 0; v' = v + (k == 8 && t == 2 && x == 1 ? sqrt(-k) : gain[u*3 - 1, x]);\n"
    "  - repeat:\n"
    "      - {repeat: \"v' = (v[-1,0] + v[0,1])/2; level' = grid_mean(v' - u)/99;\", times: t % "
    "3}\n"
    "      - rounds' = rounds + 1;\n"
    "    until: rounds >= k\n"
    "    limit: 8\n"
    "  - {inject: 'u*(i + 1)/8 + v[1,0]', into: u, at: at}\n"
    "probes: {a: {value: 'u[-1,1] + i', at: line}, b: {value: level*v, at: at}}\n"
    "stop: t >= 3 + k && grid_max(v) > -99\n";

static void every_kind_of_pass_matches_the_reference(void **state)
{
    (void)state;
    static const form forms[] = {
        {8, "auto"}, {32, "finish-each", true}, {1, "queued"}, {8, "global-sync"}};
    for (size_t i = 0; i < (small ? 1 : BASE_COUNT(forms)); i++) {
        gridstep_sim *sims[2];
        create(mixed, (uint64_t[3]){small ? 5 : 37, small ? 3 : 23}, forms[i], sims);
        assert_int_equal(step_both("two steps", sims, 2), GRIDSTEP_OK);
        assert_int_equal(step_both("up to the stop", sims, 100), GRIDSTEP_OK);
        assert_true(sims[0]->report.stopped && sims[0]->report.step == 5);
        for (int n = 0; n < 2; n++) check_ok(!gridstep_sim_set_parameter(sims[n], "k", 9, &err));
        assert_int_equal(step_both("up to the limit", sims, 5), GRIDSTEP_NOT_CONVERGED);
        assert_int_equal(sims[0]->report.step, 6);
        destroy(sims);
    }
}

static void members_go_their_own_ways(void **state)
{
    (void)state;
    enum { MEMBERS = 4 };
    if (small) return;
    static const char *const sets[MEMBERS][2] = {{"k=1"}, {"k=8"}, {"k=9"}, {"k=5"}};
    gridstep_sim_params all[MEMBERS];
    const gridstep_sim_params *members[MEMBERS];
    gridstep_sim *references[MEMBERS];
    for (uint64_t i = 0; i < MEMBERS; i++) {
        all[i] = *GRIDSTEP_SIM_PARAMS(.text = mixed, .size = {3 + 11 * i, 9 - 2 * i},
                                      .set = sets[i], .seed = i, .trace = 1);
        members[i] = &all[i];
        references[i] = rule_trial_reference(all[i]);
    }
    gridstep_batch *batch;
    check_ok(!gridstep_batch_create(GRIDSTEP_BATCH_PARAMS(.members = members, .count = MEMBERS,
                                                          .context = rule_trial_context()),
                                    &batch, &err));
    for (int call = 0; call < 2; call++) check_ok(!gridstep_batch_step(batch, 6, NULL, NULL, &err));
    static const uint64_t ends[MEMBERS] = {4, 3, 1, 8};
    for (size_t i = 0; i < MEMBERS; i++) {
        gridstep_sim_step(references[i], 12, NULL, NULL, NULL);
        assert_int_equal(references[i]->report.step, ends[i]);
        check_same(sets[i][0], gridstep_batch_member(batch, i), references[i]);
        gridstep_sim_destroy(references[i]);
    }
    gridstep_batch_destroy(batch);
}

static bool stops_after_a_step(void *user, uint64_t steps_done)
{
    (void)user;
    return !steps_done;
}

static void integers_in_three_dimensions_can_be_cancelled(void **state)
{
    (void)state;
    if (small) return;
    static const char text[] =
        "type: uint8\nboundary: symmetric\nscalars: {n: 0, low: 0, mean: {type: float32}}\n"
        "fields: {u: 256*random()}\nupdate:\n"
        "  - u' = u[1,0,0] + u[0,-1,1] + n; n' = grid_sum(u')%7; low' = grid_min(u - x);\n"
        "  - {repeat: \"u' = u ^ u[0,0,-1] + 1; mean' = grid_mean(u);\", times: n}\n";
    gridstep_sim *sims[2];
    create(text, (uint64_t[3]){21, 4, 3}, (form){1, "queued"}, sims);
    check_fails(!gridstep_sim_step(sims[0], UINT32_MAX, stops_after_a_step, NULL, &err),
                GRIDSTEP_CANCELLED, "");
    assert_in_range(sims[0]->report.step, 1, 1000);
    check_ok(!gridstep_sim_step(sims[1], sims[0]->report.step, NULL, NULL, &err));
    assert_int_equal(step_both("after cancelling", sims, 9), GRIDSTEP_OK);
    destroy(sims);
}

/* Rows that are no whole number of packets, and a different depth of boundary on each axis. */
static void packets_cover_every_cell_once(void **state)
{
    (void)state;
    static const char text[] =
        "boundary: {x: reflect, z: 'fixed:2'}\nscalars: {sum: 0}\nconstants: {c: {axis: x, init: "
        "x}}\n"
        "fields: {u: random(), n: {}, h: {type: float16}}\n"
        "update: u' = (u[-3,0,0] + u[1,2,0] + u[0,-1,1])/3 + c; n' = n + 1; h' = h[1,0,0] + u; "
        "sum' = grid_sum(n' + u);\n";
    gridstep_sim *sims[2];
    create(text, (uint64_t[3]){37, 5, small ? 3 : 6}, (form){8, "queued"}, sims);
    assert_non_null(strstr(((stencil_group *)sims[0]->group->cells)->passes.plan.source.data,
                           "PASS_PACKETS 1"));
    assert_int_equal(step_both(text, sims, 3), GRIDSTEP_OK);
    destroy(sims);
}

/* ---- Copies such as old' = u ---- */

#define LEAPFROG "u' = (u[1,0] + u[0,-1])/2 - old/4 + 1/(x + (t != 13));"

/* Other passes read the copy before and after its own, and change its source in place. */
static void a_copy_is_read_where_its_source_was(void **state)
{
    (void)state;
    static const char text[] =
        "fields: {seen: {}, old: {init: y, boundary: nearest}, u: random()}\n"
        "points: {at: [[1.5, 1]]}\nprobes: {last: {value: old, at: at}}\nupdate:\n"
        "  - seen' = old[-1,1] - seen[1,0]; u' = u + old/8;\n"
        "  - {repeat: \"" LEAPFROG " old' = u;\", times: t % 3}\n"
        "  - old' = old*0.75;\n"
        "  - {inject: 'old[0,1]', into: u, at: at}\n";
    static const form forms[] = {{8, "queued"}, {1, "global-sync"}};
    for (size_t i = 0; i < (small ? 1 : BASE_COUNT(forms)); i++) {
        gridstep_sim *sims[2];
        create(text, (uint64_t[3]){small ? 5 : 53, small ? 3 : 11}, forms[i], sims);
        if (!rule_trial_is_weak())
            assert_int_equal(((stencil_group *)sims[0]->group->cells)->layout->copies, 1 << 1);
        for (uint64_t steps = 1; steps <= 4; steps++)
            assert_int_equal(step_both(text, sims, steps), GRIDSTEP_OK);
        assert_int_equal(step_both("up to the infinity", sims, 9), GRIDSTEP_NOT_FINITE);
        assert_int_equal(sims[0]->report.step, 14);
        destroy(sims);
    }
}

static void other_copies_are_written(void **state)
{
    (void)state;
    static const char *const updates[] = {
        "[\"" LEAPFROG " old' = u[1,0];\"]", "[\"" LEAPFROG " old' = u; v' = old[1,0];\"]",
        "[\"" LEAPFROG " old' = u;\", \"u' = u[1,0];\"]", "[\"u' = u - old; old' = u;\"]"};
    for (size_t i = 0; i < BASE_COUNT(updates); i++) {
        char *text = base_format("fields: {old: {}, u: {}, v: {type: int8}}\nupdate: %s\n"
                                 "stop: t > 9\n",
                                 updates[i]);
        gridstep_sim *sims[2];
        create(text, (uint64_t[3]){5, 3}, (form){1, "queued"}, sims);
        assert_int_equal(((stencil_group *)sims[0]->group->cells)->layout->copies, 0);
        destroy(sims);
        free(text);
    }
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_have_the_reference_s_bits),
        cmocka_unit_test(every_kind_of_pass_matches_the_reference),
        cmocka_unit_test(packets_cover_every_cell_once),
        cmocka_unit_test(a_copy_is_read_where_its_source_was),
        cmocka_unit_test(other_copies_are_written),
        cmocka_unit_test(members_go_their_own_ways),
        cmocka_unit_test(integers_in_three_dimensions_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
