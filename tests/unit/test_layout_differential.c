/* Where a model's arrays lie changes no result: plans in place, and slabs, against the reference,
 * with statistics, digests, values that are not finite, and members that start again. `--small`
 * keeps to what a simulator can finish, and `--all` gives each family every list of passes. */
#include <math.h>

#include "backends/stencil/group.h"
#include "check.h"
#include "features/regression/trace.h"
#include "rule_trial.h"
#include "sim/batch.h"

enum { MEMBERS = 3, MAX_CELLS = 64 * 16, DIGESTS = 3 };

static bool small, is_thorough;

/* `old` is a copy, and `older` and `sum` are singles. One cell is infinite after step k + 1. */
#define WAVE_FIELDS "fields: {old: y/8, u: random(), older: {}, sum: old + u, still: x}\n"
#define WAVE_UPDATE                                                                                \
    "u' = c*(u[1,0] + u[-2,-1]) - old/4 + older/8 + (t == k && x == 3 && y == 1 ? 1/(t - k) : 0);" \
    "old' = u; older' = old; sum' = sum/2 + u[0,1] - still;"
#define WAVE                                                                                       \
    "params: {k: 20}\nboundary: {x: reflect}\nconstants: {c: 0.3 + x/999}\n" WAVE_FIELDS           \
    "update: \"" WAVE_UPDATE "\"\n"

/* Members on the device, as a batch unless there is only one; and each alone on the reference. */
typedef struct {
    const char *text;
    size_t count;
    gridstep_batch *batch;
    gridstep_sim *sims[MEMBERS][2];
    uint64_t rows[MEMBERS][2]; /* a hash of the statistics so far */
} trial;

static const stencil_group *group_of(const trial *t)
{
    return t->sims[0][0]->group->cells;
}

/* False if a pinned family declines. The members fail at an odd step, an even one, and never. */
static bool start(trial *t, const char *strategy, runtime_overrides tuning)
{
    static const char *const sets[MEMBERS][2] = {{"k=20"}, {"k=21"}, {"k=999"}};
    gridstep_sim_params params[MEMBERS];
    const gridstep_sim_params *members[MEMBERS];
    for (uint64_t i = 0; i < t->count; i++) {
        params[i] = *GRIDSTEP_SIM_PARAMS(.text = t->text, .set = sets[i], .seed = check_seed() + i,
                                         .size = {(small ? 19 : 53) + i, small ? 3 : 11});
        members[i] = &params[i];
    }
    gridstep_sim_params alone = params[0];
    alone.context = rule_trial_context();
    alone.strategy = strategy;
    const gridstep_batch_params all = {sizeof all, .members = members, .count = t->count,
                                       .context = alone.context, .strategy = strategy};
    gridstep_error refusal = {0};
    if (!(t->count > 1 ? sim_batch_create(&all, tuning, &t->batch, &refusal)
                       : sim_create(&alone, tuning, &t->sims[0][0], &refusal))) {
        check_error(&refusal, GRIDSTEP_INVALID, "declines this model");
        return false;
    }
    for (size_t i = 0; i < t->count; i++) {
        if (t->batch) t->sims[i][0] = gridstep_batch_member(t->batch, i);
        t->sims[i][1] = rule_trial_reference(params[i]);
    }
    return true;
}

static void end(const trial *t)
{
    for (size_t i = 0; i < t->count; i++) gridstep_sim_destroy(t->sims[i][1]);
    if (!t->batch) gridstep_sim_destroy(t->sims[0][0]);
    gridstep_batch_destroy(t->batch);
}

/* Returns how many members hold NaN or infinity. */
static size_t advance(const trial *t, uint64_t steps)
{
    if (t->batch) check_ok(!gridstep_batch_step(t->batch, steps, NULL, NULL, &err));
    size_t failed = 0;
    for (size_t i = 0; i < t->count; i++) {
        gridstep_sim *const *sims = t->sims[i];
        for (int n = t->batch != NULL; n < 2; n++) {
            const gridstep_status status = gridstep_sim_step(sims[n], steps, NULL, NULL, NULL);
            assert_true(status == GRIDSTEP_OK || status == GRIDSTEP_NOT_FINITE);
        }
        assert_int_equal(sims[0]->report.step, sims[1]->report.step);
        assert_int_equal(sims[0]->nonfinite_field, sims[1]->nonfinite_field);
        assert_memory_equal(sims[0]->report.nonfinite_cell, sims[1]->report.nonfinite_cell,
                            sizeof sims[0]->report.nonfinite_cell);
        assert_int_equal(t->rows[i][0], t->rows[i][1]);
        rule_trial_compare_cells(t->text, sims[0], sims[1]);
        failed += sims[0]->nonfinite_field != CORE_NONE;
    }
    return failed;
}

/* Gives a float32 field of every member values of about this size. */
static void fill(const trial *t, const char *field, float size)
{
    float values[MAX_CELLS];
    for (int i = 0; i < MAX_CELLS; i++) values[i] = size * (float)(i % 7 - 3);
    for (size_t i = 0; i < 2 * t->count; i++) {
        gridstep_sim *sim = t->sims[i / 2][i % 2];
        const size_t bytes = (size_t)core_array_cells(sim->job.model, 0) * sizeof *values;
        const gridstep_status status = gridstep_sim_set_field(sim, field, values, bytes, NULL);
        assert_true(status == GRIDSTEP_OK || status == GRIDSTEP_NOT_FINITE);
    }
}

static bool hash_row(void *user, const gridstep_row *row)
{
    uint64_t *hash = user;
    *hash += row->step;
    for (uint64_t i = 0; i < row->count; i++)
        *hash = *hash * 1000003 + core_bits_of(CORE_FLOAT64, row->values[i]);
    return true;
}

static void observe(trial *t, uint64_t every)
{
    for (size_t i = 0; i < 2 * t->count; i++)
        gridstep_sim_observe(t->sims[i / 2][i % 2], every, every ? hash_row : NULL,
                             &t->rows[i / 2][i % 2]);
}

static void compare_digests(const trial *t)
{
    uint64_t digests[2][DIGESTS];
    for (int i = 0; i < 2; i++) {
        gridstep_sim *sim = t->sims[0][i];
        const regression_trace trace = regression_trace_of(sim, sim->job.model);
        const uint64_t block = BASE_MIN(regression_trace_block(&trace), DIGESTS);
        assert_int_equal(block, i ? 1 : DIGESTS);
        for (uint64_t done = 0; done < DIGESTS; done += block)
            check_ok(regression_trace_step(&trace, block, digests[i] + done, NULL, NULL, &err));
    }
    assert_memory_equal(digests[0], digests[1], sizeof *digests);
}

/* Only u is given new values after the failure, so the other fields must have been kept. */
static void run_past_a_failure(const trial *t)
{
    assert_int_equal(advance(t, 30), BASE_MIN(t->count, 2));
    assert_int_equal(t->sims[0][0]->report.step, 21);
    fill(t, "u", 0.5F);
    assert_int_equal(advance(t, 3), 0);
}

static void every_family_that_is_in_place_matches_the_reference(void **state)
{
    (void)state;
    size_t ran = 0;
    for (uint32_t f = 0; planner_stencil_family_at(f); f++) {
        if (small && planner_stencil_family_at(f)->takes_stages) continue;
        trial t = {WAVE, MEMBERS};
        if (!start(&t, "queued", (runtime_overrides){.config.family = f + 1})) continue;
        if (group_of(&t)->plan.in_place) {
            ran++;
            advance(&t, 0);
            advance(&t, 1);
            run_past_a_failure(&t);
        }
        end(&t);
    }
    assert_true(ran > 0);
}

/* The first step after u is written has to flush what it passes on to `old`. */
static void a_copy_is_flushed_and_observed(void **state)
{
    (void)state;
    trial t = {"subnormals: flush\n" WAVE, 1};
    assert_true(start(&t, "queued",
                      (runtime_overrides){.config.family = rule_trial_family("stencil-direct")}));
    const stencil_group *group = group_of(&t);
    const uint64_t array = codegen_slot_stride(group->stencil.model) * sizeof(float);
    assert_int_equal(group->stepper.buffers[0].bytes, array);
    assert_int_equal(group->singles.bytes, 2 * array);
    for (uint64_t every = 0; every < (small ? 1 : 3); every++) {
        observe(&t, every);
        fill(&t, "u", 1e-38F);
        advance(&t, 0);
        advance(&t, BASE_MAX(every, 1));
        advance(&t, 2);
    }
    observe(&t, 0);
    compare_digests(&t);
    observe(&t, !small);
    run_past_a_failure(&t);
    end(&t);
}

#define SPOIL "(t == k && x == 3 && y == 1 ? 1/(t - k) : 0)"

/* The first can fail in the middle of a step. The second has hidden arrays that no plan needs, and
 * the third a copy with a type of its own. */
static const char *const straight_lists[] = {
    "params: {k: 20}\nscalars: {s: 0.25}\nboundary: {x: nearest}\n"
    "fields: {w: y, u: random(), v: {}}\nupdate:\n"
    "  - w' = w/2 + v;\n"
    "  - \"u' = u/2 + s*(v[1,0] - v) + " SPOIL ";\"\n"
    "  - {integrate: 'dv/dt = u[0,-1] - u + w/9 - v;', method: heun, dt: 0.1}\n",
    "params: {k: 20}\nfields: {u: random()}\nupdate:\n"
    "  - integrate: 'du/dt = laplace(u) + " SPOIL ";'\n    method: heun\n    dt: 0.1\n",
    "params: {k: 20}\nfields: {old: {type: float16}, h: {type: float16, init: random()}, u: {}}\n"
    "update: \"h' = h[1,0]/2 - old/4 + 0.1; old' = h; u' = u/2 + h + " SPOIL ";\"\n"};

/* Case 0 takes two steps a launch, and case 3 is the first list again, in a batch. */
static void try_straight_list(uint32_t family, size_t number)
{
    trial t = {straight_lists[number % BASE_COUNT(straight_lists)], number == 3 ? MEMBERS : 1};
    const runtime_overrides tuning = {.config = {family + 1, .tunables.depth = number ? 1 : 2}};
    if (!start(&t, number ? "queued" : "blocked", tuning))
        check_fail("%s declined %s", planner_stencil_family_at(family)->name, t.text);
    assert_false(stencil_steps_by_passes(group_of(&t)));
    assert_int_equal(group_of(&t)->layout->unused != 0, number == 1);
    advance(&t, 3);
    if (number == 2) compare_digests(&t);
    observe(&t, number == 3);
    run_past_a_failure(&t);
    end(&t);
}

/* Builds are slow, so the families take cases 0 and 2 in turn. */
static void straight_lists_of_passes_match_the_reference(void **state)
{
    (void)state;
    if (small) skip();
    size_t families = 0;
    for (uint32_t f = 0; planner_stencil_family_at(f); f++) {
        if (!planner_stencil_family_at(f)->takes_stages) continue;
        for (size_t i = 0; i < 4; i++)
            if (is_thorough || i == families % 2 * 2) try_straight_list(f, i);
        families++;
    }
    assert_true(families > 0);
}

/* The shared device, with memory for so many arrays of `start`'s first member. */
static device_profile with_room(double arrays, double in_one_buffer)
{
    const double array = small ? 19 * 3 * 4 : 53 * 11 * 4;
    device_profile profile = rule_trial_profile(TRIAL_NATIVE, 0);
    profile.about.memory = (uint64_t)(arrays * array);
    profile.about.largest_buffer = (uint64_t)(in_one_buffer * array);
    profile.allows_larger_buffers = false;
    return profile;
}

/* With their padding, the arrays are 1.2 times as large. In place there are six, and otherwise ten.
 */
static void a_model_that_fits_only_in_place_takes_single_steps(void **state)
{
    (void)state;
    if (small) skip();
    const device_profile profile = with_room(8, 8);
    trial t = {WAVE, 1};
    assert_true(start(&t, "global-sync", (runtime_overrides){&profile}));
    assert_true(group_of(&t)->plan.in_place);
    advance(&t, 3);
    end(&t);
    const device_profile less = with_room(7, 1);
    check_fails(sim_create(GRIDSTEP_SIM_PARAMS(.text = WAVE, .size = {53, 11},
                                               .context = rule_trial_context()),
                           (runtime_overrides){&less}, &t.sims[0][0], &err),
                GRIDSTEP_NO_MEMORY, "of memory, in buffers of up to");
}

static void a_model_that_fits_no_buffer_is_cut_into_slabs(void **state)
{
    (void)state;
    if (small) skip();
    const device_profile profile = with_room(8, 2.1);
    trial t = {WAVE, 1};
    assert_true(start(&t, "auto", (runtime_overrides){&profile}));
    assert_int_equal(t.sims[0][0]->report.halos.halo_rows, 1);
    observe(&t, 2);
    run_past_a_failure(&t);
    end(&t);
}

int main(int argc, char **argv)
{
    setenv("POCL_WORK_GROUP_METHOD", "loops", 0); /* as in stencil_trial.c */
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    is_thorough = argc > 1 && strcmp(argv[1], "--all") == 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_that_is_in_place_matches_the_reference),
        cmocka_unit_test(a_copy_is_flushed_and_observed),
        cmocka_unit_test(straight_lists_of_passes_match_the_reference),
        cmocka_unit_test(a_model_that_fits_only_in_place_takes_single_steps),
        cmocka_unit_test(a_model_that_fits_no_buffer_is_cut_into_slabs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
