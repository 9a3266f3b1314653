/* Every stencil family against the reference, on random models, alone and in batches: the same
 * bits, the same statistics, and the same first NaN or infinity. It uses the device of
 * $GRIDSTEP_DEVICE. Builds are slow, so each family leaves out every third model; but `--part I N`
 * gives all of them every Nth model from the Ith. `--small` keeps to what a simulator can finish.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "backends/stencil/group.h"
#include "check.h"

#include "random_model.h"
#include "rule_trial.h"
#include "sim/batch.h"

enum { MAX_MEMBERS = 7, MAX_FAMILIES = 8 };

static bool small, is_thorough;
static size_t part, parts = 1;

static const random_model_spec recipes[] = {
    {"float32", {9, 7}, 1, 1, .uses_all_features = true},
    {"uint8", {12, 5, 6}, 1, 1},
    {"float64", {37}, 2, 2, .growth = RANDOM_INFINITE_ONCE},
    {"float32", {2, 1}, 2, 3},
    /* The rest are too large for a simulator. */
    {"float32", {1028, 37}, 1, 1, .is_periodic = true},
    {"float32", {523, 29}, 2, 1, .growth = RANDOM_OVERFLOWING},
    {"float64", {515, 23}, 1, 2, .uses_all_features = true},
    {"int32", {67, 31}, 2, 1, .uses_all_features = true},
    {"float32", {1300}, 1, 8, .uses_all_features = true},
    {"float32", {68, 65, 11}, 1, 1, .is_periodic = true, .growth = RANDOM_INFINITE_ONCE},
    {"float64", {33, 31, 3}, 1, 1},
    {"float32", {19, 41}, 1, 8},
    {"float32", {31, 17}, 2, 0, .is_periodic = true, .uses_all_features = true},
};

/* Their sizes are the first member's. */
static const random_model_spec batch_recipes[] = {
    {"float32", {9}, 1, 2, .growth = RANDOM_INFINITE_AT_PARAM},
    /* The rest are too large for a simulator. */
    {"float64", {40, 9}, 1, 2, .uses_all_features = true, .growth = RANDOM_INFINITE_AT_PARAM},
    {"float32", {64, 24}, 2, 1, .is_periodic = true, .growth = RANDOM_INFINITE_AT_PARAM},
    {"uint8", {9, 6, 5}, 1, 1},
};

/* A model in a file, and the members that vary it. */
typedef struct {
    const random_model_spec *recipe;
    uint64_t random;
    base_text yaml;
    char path[32];
    size_t count;
    gridstep_sim_params params[MAX_MEMBERS];
    base_str settings[MAX_MEMBERS];
    const char *set[MAX_MEMBERS][2];
} subject;

/* Member 4 has the first one's size and seed, and so shares its constant. */
static void vary_member(subject *s, size_t i, bool sizes_differ)
{
    gridstep_sim_params *params = &s->params[i];
    *params =
        (gridstep_sim_params){sizeof *params, s->path, .seed = s->random + i % 4, .set = s->set[i]};
    if (!i) return;
    static const int factors[MAX_MEMBERS] = {0, 13, 2, 12, 0, 40, 0};
    s->settings[i] = base_strf("p=%d", factors[i]);
    s->set[i][0] = factors[i] ? s->settings[i].text : NULL;
    for (int axis = 0; sizes_differ && i != 4 && axis < 3 && s->recipe->size[axis]; axis++)
        params->size[axis] =
            i == 3 ? 2 : 1 + check_random(&s->random, 2 * (uint32_t)s->recipe->size[axis]);
}

static void subject_write(subject *s)
{
    snprintf(s->path, sizeof s->path, "/tmp/gridstep-XXXXXX.yaml");
    FILE *file = fdopen(mkstemps(s->path, strlen(".yaml")), "w");
    if (!file || fputs(s->yaml.data, file) < 0 || fclose(file) != 0)
        check_fail("cannot write %s", s->path);
    for (size_t i = 0; i < s->count; i++) vary_member(s, i, !s->recipe->is_periodic);
}

static void subject_make(subject *s, const random_model_spec *recipe, size_t number, size_t count)
{
    *s = (subject){recipe, check_seed() * 1000 + number, .count = count};
    random_model(recipe, &s->random, &s->yaml);
    subject_write(s);
}

static void subject_free(subject *s)
{
    unlink(s->path);
    base_text_free(&s->yaml);
}

/* ---- Comparing ---- */

/* A NaN's sign and payload differ between devices, and only those. */
static bool are_same(core_type type, const uint8_t *a, const uint8_t *b)
{
    core_bits x = 0, y = 0;
    memcpy(&x, a, core_type_size(type));
    memcpy(&y, b, core_type_size(type));
    return x == y || (isnan(core_value_of(type, x)) && isnan(core_value_of(type, y)));
}

static void check_array(gridstep_sim *const pair[2], int array, const char *about)
{
    const core_model *model = pair[1]->job.model;
    const int64_t cells = core_array_cells(model, array);
    const size_t size = core_type_size(model->type);
    uint8_t *values[2];
    core_stats stats[2] = {0};
    for (int i = 0; i < 2; i++) {
        const core_state state = sim_cells(pair[i]);
        values[i] = test_malloc((size_t)cells * size);
        check_ok(state.read(state.owner, array, 0, cells, values[i], &err));
        if (array < model->field_count && pair[i]->nonfinite_field == CORE_NONE)
            check_ok(sim_reduce(pair[i], array, BACKEND_ALL, &stats[i], &err));
    }
    for (size_t n = 0; n < (size_t)cells; n++)
        if (!are_same(model->type, values[0] + n * size, values[1] + n * size))
            check_fail("at step %" PRIu64 ", value %zu of %s differs: %s", pair[0]->report.step, n,
                       model->arrays[array].name, about);
    assert_memory_equal(&stats[0], &stats[1], offsetof(core_stats, sum));
    test_free(values[0]);
    test_free(values[1]);
}

/* Returns whether they hold NaN or infinity. */
static bool check_same(gridstep_sim *tried, gridstep_sim *reference, const char *about)
{
    gridstep_sim *const pair[] = {tried, reference};
    if (tried->report.step != reference->report.step)
        check_fail("it is at step %" PRIu64 ", not %" PRIu64 ": %s", tried->report.step,
                   reference->report.step, about);
    assert_true(tried->report.cell_updates == reference->report.cell_updates);
    for (int array = 0; array < pair[1]->job.model->array_count; array++)
        check_array(pair, array, about);
    assert_int_equal(pair[0]->nonfinite_field, pair[1]->nonfinite_field);
    if (tried->nonfinite_field != CORE_NONE)
        assert_memory_equal(tried->report.nonfinite_cell, reference->report.nonfinite_cell,
                            sizeof tried->report.nonfinite_cell);
    return pair[0]->nonfinite_field != CORE_NONE;
}

/* ---- Trials ---- */

/* The members on the device, as a batch unless there is only one; and each alone on the reference.
 */
typedef struct {
    size_t count;
    gridstep_batch *batch;
    gridstep_sim *tried[MAX_MEMBERS], *references[MAX_MEMBERS];
    char *about;
} trial;

/* False if the family declines. */
static bool start(trial *t, const subject *s, runtime_overrides tuning, runtime_strategy strategy)
{
    const char *name = runtime_strategy_name(strategy);
    const gridstep_sim_params *members[MAX_MEMBERS];
    for (size_t i = 0; i < s->count; i++) members[i] = &s->params[i];
    const gridstep_batch_params all = {sizeof all, .members = members, .count = s->count,
                                       .context = rule_trial_context(), .strategy = name};
    gridstep_sim_params single = s->params[0];
    single.context = rule_trial_context();
    single.strategy = name;
    *t = (trial){s->count};
    gridstep_error refusal = {0};
    if (!(s->count > 1 ? sim_batch_create(&all, tuning, &t->batch, &refusal)
                       : sim_create(&single, tuning, &t->tried[0], &refusal))) {
        check_error(&refusal, GRIDSTEP_INVALID, "declines this model");
        return false;
    }
    for (size_t i = 0; i < s->count; i++) {
        if (t->batch) t->tried[i] = gridstep_batch_member(t->batch, i);
        single = s->params[i];
        single.device = "reference";
        check_ok(sim_create(&single, (runtime_overrides){0}, &t->references[i], &err));
    }
    const runtime_config config = tuning.config;
    const device_profile *profile = runtime_profile_of(rule_trial_device(), &tuning);
    t->about = base_format("%s, %s, depth %u, %u%% pieces, shape %u, PTX %d, %zu members\n%s",
                           config.family ? planner_stencil_family_at(config.family - 1)->name
                                         : "any family",
                           name, config.tunables.depth, config.tunables.pieces,
                           config.tunables.shape, profile->has_ptx, s->count, s->yaml.data);
    return true;
}

static void step_alone(gridstep_sim *sim, uint64_t steps)
{
    gridstep_error err = {0};
    const gridstep_status status = gridstep_sim_step(sim, steps, NULL, NULL, &err);
    if (status) check_error(&err, GRIDSTEP_NOT_FINITE, ": field '");
}

/* Returns how many members hold NaN or infinity. */
static size_t advance(trial *t, uint64_t steps)
{
    if (t->batch)
        check_ok(gridstep_batch_step(t->batch, steps, NULL, NULL, &err) == GRIDSTEP_OK);
    else
        step_alone(t->tried[0], steps);
    size_t bad = 0;
    for (size_t i = 0; i < t->count; i++) {
        step_alone(t->references[i], steps);
        bad += check_same(t->tried[i], t->references[i], t->about);
    }
    return bad;
}

static gridstep_report report_of(const trial *t)
{
    gridstep_report report = t->tried[0]->report;
    report.struct_size = sizeof report;
    if (t->batch) check_ok(gridstep_batch_report(t->batch, &report, &err) == GRIDSTEP_OK);
    return report;
}

/* Each member that holds NaN or infinity starts again from zeros, some steps behind the others. */
static void reset_failed(const trial *t)
{
    for (size_t i = 0; i < 2 * t->count; i++) {
        gridstep_sim *sim = (i % 2 ? t->tried : t->references)[i / 2];
        const core_model *model = sim->job.model;
        if (sim->nonfinite_field == CORE_NONE) continue;
        const size_t bytes = (size_t)core_array_cells(model, 0) * core_type_size(model->type);
        void *zeros = test_calloc(bytes, 1);
        for (int f = 0; f < model->field_count; f++)
            gridstep_sim_set_field(sim, model->arrays[f].name, zeros, bytes, NULL);
        test_free(zeros);
        assert_int_equal(sim->nonfinite_field, CORE_NONE);
    }
}

/* In the third span, any barrier that has to wait gives up. */
static void run_trial(trial *t, const random_model_spec *recipe, runtime_strategy strategy)
{
    const random_growth growth = recipe->growth;
    advance(t, 0);
    advance(t, 5);
    if (!small || growth) {
        advance(t, 1);
        assert_int_equal(report_of(t).fallbacks, 0);
        setenv("GRIDSTEP_SPIN_LIMIT", "0", 1);
        advance(t, 7);
        unsetenv("GRIDSTEP_SPIN_LIMIT");
        const size_t bad = advance(t, growth == RANDOM_OVERFLOWING ? 500
                                      : growth && !small           ? 40
                                                                   : 3);
        if (growth == RANDOM_INFINITE_AT_PARAM)
            assert_in_range(bad, 2, t->count - 2);
        else
            assert_int_equal(bad, growth != RANDOM_BOUNDED);
        reset_failed(t);
        advance(t, 4);
    }
    const gridstep_report report = report_of(t);
    if (strategy < RUNTIME_BLOCKED) assert_int_equal(report.steps_per_launch, 1);
    if (strategy == RUNTIME_BLOCKED || strategy == RUNTIME_GLOBAL_SYNC)
        assert_true(report.steps_per_launch > 1);
    for (size_t i = 0; i < t->count; i++) gridstep_sim_destroy(t->references[i]);
    if (!t->batch) gridstep_sim_destroy(t->tried[0]);
    gridstep_batch_destroy(t->batch);
    free(t->about);
}

/* Each family takes every other model with the grid barrier. Without it, the last family takes only
 * single steps. */
static runtime_strategy strategy_for(size_t family, size_t model)
{
    if ((family + model) % 2) return RUNTIME_GLOBAL_SYNC;
    if (planner_stencil_family_at(family + 1)) return RUNTIME_BLOCKED;
    return model % 4 ? RUNTIME_QUEUED : RUNTIME_FINISH_EACH;
}

/* A shape or depth that was drawn need not fit, so it tries the family's own shape, and then fewer
 * steps. */
static bool start_fitting(trial *t, const subject *s, runtime_overrides tuning,
                          runtime_strategy strategy)
{
    planner_tunables *tunables = &tuning.config.tunables;
    if (start(t, s, tuning, strategy)) return true;
    for (tunables->shape = 0; tunables->depth >= 2; tunables->depth--)
        if (start(t, s, tuning, strategy)) return true;
    return false;
}

static void try_families(const random_model_spec *list, size_t count, size_t members)
{
    size_t offers[MAX_FAMILIES] = {0}, trials[MAX_FAMILIES] = {0};
    for (size_t r = part; r < count; r += parts) {
        subject s;
        subject_make(&s, &list[r], r, members);
        for (uint32_t f = 0; planner_stencil_family_at(f); f++) {
            runtime_overrides tuning = {.config.family = f + 1};
            tuning.config.tunables.depth = 2 + check_random(&s.random, 3);
            const uint32_t cuts = check_random(&s.random, 4);
            tuning.config.tunables.pieces = 100 * (cuts + 1);
            tuning.config.tunables.shape = check_random(&s.random, 9);
            /* A CPU's kernels can have barriers on a GPU only with NVIDIA's fence. */
            const bool is_portable =
                is_thorough && check_random(&s.random, 3) == 0 &&
                planner_stencil_family_at(f)->suits(&(device_profile){.largest_group = 256});
            device_profile profile =
                rule_trial_profile(is_portable ? TRIAL_PORTABLE : TRIAL_NATIVE, cuts);
            if (cuts) rule_trial_shrink(&profile);
            /* A pinned depth may use every register, and a simulator is slow at such a kernel. */
            if (small) profile.gpu.lane_registers = profile.gpu.stream_registers;
            tuning.profile = &profile;
            if (!is_thorough && count > 1 && (f + r) % 3 == 2) continue;
            offers[f]++;
            trial t;
            if (!start_fitting(&t, &s, tuning, strategy_for(f, r))) continue;
            run_trial(&t, &list[r], strategy_for(f, r));
            trials[f]++;
        }
        subject_free(&s);
    }
    for (size_t f = 0; planner_stencil_family_at(f); f++) {
        print_message("%s: %zu of %zu models\n", planner_stencil_family_at(f)->name, trials[f],
                      offers[f]);
        assert_true(2 * (trials[f] + 1) > offers[f]); /* or declining them all would pass */
    }
}

static void every_family_matches_the_reference(void **state)
{
    (void)state;
    try_families(recipes, small ? 4 : BASE_COUNT(recipes), 1);
}

static void every_member_of_a_batch_matches_its_own_run(void **state)
{
    (void)state;
    try_families(batch_recipes, small ? 1 : BASE_COUNT(batch_recipes), small ? 4 : MAX_MEMBERS);
}

/* With nothing forced, and so with launches that are far longer than the way to a fault. */
static void the_chosen_plans_match_the_reference(void **state)
{
    (void)state;
    if (small) skip();
    for (size_t r = part; r < BASE_COUNT(batch_recipes); r += parts) {
        subject s;
        subject_make(&s, &batch_recipes[r], r, MAX_MEMBERS);
        trial t;
        if (!start(&t, &s, (runtime_overrides){0}, RUNTIME_AUTO)) check_fail("no family took it");
        run_trial(&t, &batch_recipes[r], RUNTIME_AUTO);
        subject_free(&s);
    }
}

/* A GPU's patches overhang the grid, where this update divides by zero. */
static void a_cell_past_a_wall_is_no_fault(void **state)
{
    (void)state;
    if (small || part) skip();
    static const random_model_spec recipe = {"float32", {37, 21}};
    subject s = {&recipe, .count = 1};
    base_text_add(&s.yaml, "size: [37, 21]\nboundary: nearest\nfields: {u: {init: 'random()'}}\n"
                           "update: u' = 0.3*(u + u[-1,0] + u[1,1]) + 1.0/((nx - x)*(ny - y));\n");
    subject_write(&s);
    const char *const both[] = {"stencil-block", "stencil-gpu"};
    for (size_t f = 0; f < BASE_COUNT(both); f++) {
        const runtime_overrides tuning = {
            .config = {rule_trial_family(both[f]), .tunables = {.depth = 2, .pieces = 300}}};
        trial t;
        if (!start(&t, &s, tuning, RUNTIME_BLOCKED)) check_fail("%s declined", both[f]);
        run_trial(&t, &recipe, RUNTIME_BLOCKED);
    }
    subject_free(&s);
}

/* The sides are a little over a work-group's cells, so the last tiles shift. One field wraps and
 * the other has walls. The batch has every remainder of a run, and a last tile that is narrower
 * than the halo. */
static void shifted_tiles_match_the_reference(void **state)
{
    (void)state;
    if (small || part) skip();
    static const struct {
        const char *size, *update;
        uint32_t shape;
        uint64_t widths[MAX_MEMBERS];
    } cases[] = {
        {"137, 9",
         "u' = 0.3*(u[-2,0] + u[1,1] + c*v[2,-1]); v' = 0.3*(v[-2,0] + v[1,0] + u);",
         3,
         {137, 138, 139, 140, 241, 243, 359}},
        {"37, 57, 5",
         "u' = 0.3*(u[-1,0,0] + u[1,1,0] + c*v[0,-1,1]); v' = 0.3*(v[-1,1,0] + v[1,0,0] + "
         "u[0,-1,0]);",
         9,
         {37}},
    };
    for (size_t i = 0; i < (is_thorough ? BASE_COUNT(cases) : 1); i++) { /* 3D is slow to build */
        subject s = {&(random_model_spec){"float32", .is_periodic = true},
                     .count = i ? 1 : MAX_MEMBERS};
        base_text_add(&s.yaml,
                      "size: [%s]\nparams: {p: 0}\nconstants: {c: random()}\n"
                      "fields: {u: random(), v: {init: random(), boundary: reflect}}\nupdate: %s\n",
                      cases[i].size, cases[i].update);
        subject_write(&s);
        for (size_t m = 0; !i && m < s.count; m++) {
            s.params[m].size[0] = cases[i].widths[m];
            s.params[m].size[1] = 9;
        }
        const runtime_overrides tuning = {
            .config = {rule_trial_family("stencil-gpu"), .tunables = {cases[i].shape, .depth = 2}}};
        trial t;
        if (!start(&t, &s, tuning, RUNTIME_BLOCKED)) check_fail("it declined");
        run_trial(&t, s.recipe, RUNTIME_BLOCKED);
        subject_free(&s);
    }
}

static void launches_come_to_fit_the_steps_that_are_asked_for(void **state)
{
    (void)state;
    if (small || part) skip();
    subject s = {&(random_model_spec){"float32", {300, 40}}, .count = 1};
    base_text_add(&s.yaml, "size: [300, 40]\nfields: {u: {init: 'random()'}}\n"
                           "update: u' = 0.3*(u + u[-1,0] + u[0,1]);\n");
    subject_write(&s);
    trial t;
    if (!start(&t, &s, (runtime_overrides){.config.family = rule_trial_family("stencil-gpu")},
               RUNTIME_BLOCKED))
        check_fail("it declined");
    stencil_group *c = t.tried[0]->group->cells;
    advance(&t, 3);
    assert_int_equal(report_of(&t).launches, 3);
    assert_true(c->leftover_seconds > 0);
    c->leftover_seconds = 1; /* as after many such calls */
    advance(&t, 3);
    assert_int_equal(report_of(&t).launches, 4);
    run_trial(&t, s.recipe, RUNTIME_BLOCKED);
    subject_free(&s);
}

/* Sums long enough to become loops. One ends where the operation or the array changes, or where
 * its value is used twice. */
static void add_wide_sums(int axes, bool is_real, uint64_t *random, base_text *yaml)
{
    static const char *const arrays[] = {"u", "u", "v", "c", "u"};
    const int reach = axes == 3 ? 4 : 12;
    base_text_add(yaml, "update: |\n  s0 = u;\n");
    for (size_t sum = 0; sum < BASE_COUNT(arrays); sum++) {
        base_text_add(yaml, "  s%zu = s%zu", sum + 1, sum);
        for (int term = 0; term < 100; term++) {
            base_text_add(yaml, " %c ", sum == 0 && check_random(random, 2) ? '-' : '+');
            if (sum != 1)
                base_text_add(yaml, is_real ? "0.00%u*" : "%u*", 1 + check_random(random, 5));
            base_text_add(yaml, "%s", arrays[sum]);
            for (int axis = 0; axis < axes; axis++)
                base_text_add(yaml, "%c%d", axis ? ',' : '[',
                              (int)check_random(random, 2 * (uint32_t)reach + 1) - reach);
            base_text_add(yaml, "]");
        }
        base_text_add(yaml, ";\n");
    }
    base_text_add(yaml, "  u' = s5 / 256;\n  v' = s4 / 256;\n");
}

static void a_wide_update_matches_the_reference(void **state)
{
    (void)state;
    if (small || part) skip();
    static const struct {
        random_model_spec recipe;
        const char *head;
        const char *family;
        runtime_strategy strategy;
    } cases[] = {
        {{"float32"},
         "size: [53, 23]\nboundary: {x: reflect, y: 'fixed:0.5'}",
         "stencil-cpu",
         RUNTIME_QUEUED},
        {{"uint8"},
         "size: [9, 2, 8]\nboundary: {x: 'fixed:3', y: periodic, z: nearest}",
         "stencil-cpu",
         RUNTIME_QUEUED},
        {{"float64"},
         "size: [21, 20]\nboundary: {x: periodic, y: nearest}",
         "stencil-box",
         RUNTIME_BLOCKED},
        {{"float32"},
         "size: [7, 9, 8]\nboundary: {x: nearest, y: 'fixed:0.5', z: reflect}",
         "stencil-direct",
         RUNTIME_QUEUED},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        subject s = {&cases[i].recipe, check_seed() * 1000 + i, .count = 1};
        const bool is_real = s.recipe->type[0] == 'f';
        const char *init = is_real ? "random()" : "x * 37 + y * 11 + z";
        base_text_add(&s.yaml,
                      "type: %s\n%s\nfields: {u: {init: '%s'}, v: {init: '%s'}}\nconstants: {c: "
                      "{init: '%s'}}\n",
                      s.recipe->type, cases[i].head, init, init, init);
        add_wide_sums(2 + (int)(i % 2), is_real, &s.random, &s.yaml);
        subject_write(&s);
        trial t;
        if (!start(&t, &s,
                   (runtime_overrides){
                       .config = {rule_trial_family(cases[i].family), .tunables.depth = 2}},
                   cases[i].strategy))
            check_fail("%s declined", cases[i].family);
        run_trial(&t, s.recipe, cases[i].strategy);
        subject_free(&s);
    }
}

int main(int argc, char **argv)
{
    /* PoCL 3.1's vectoriser of work-items miscompiles some of the GPU's kernels. A CPU's own
     * kernels have one work-item in a group, so this changes nothing for them. */
    setenv("POCL_WORK_GROUP_METHOD", "loops", 0);
    small = argc == 2 && strcmp(argv[1], "--small") == 0;
    if (argc == 4 && strcmp(argv[1], "--part") == 0) {
        is_thorough = true;
        part = strtoul(argv[2], NULL, 10);
        parts = BASE_MAX(strtoul(argv[3], NULL, 10), 1);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_matches_the_reference),
        cmocka_unit_test(every_member_of_a_batch_matches_its_own_run),
        cmocka_unit_test(the_chosen_plans_match_the_reference),
        cmocka_unit_test(a_cell_past_a_wall_is_no_fault),
        cmocka_unit_test(shifted_tiles_match_the_reference),
        cmocka_unit_test(launches_come_to_fit_the_steps_that_are_asked_for),
        cmocka_unit_test(a_wide_update_matches_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
