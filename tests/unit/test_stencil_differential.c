/* Every stencil family against the reference, on random models, alone and in batches: the same
 * bits, the same statistics, and the same first NaN or infinity. It uses the device of
 * $GRIDSTEP_DEVICE. Builds are slow, so each family leaves out every third model; but `--part I N`
 * gives all of them every Nth model from the Ith. `--small` keeps to what a simulator can finish.
 */
#include "backends/stencil/group.h"
#include "check.h"
#include "stencil_trial.h"

enum { MAX_FAMILIES = 8 };

static stencil_trial_options options;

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

/* Each family takes every other model with the grid barrier. Without it, the last family takes only
 * single steps. */
static runtime_strategy strategy_for(size_t family, size_t model)
{
    if ((family + model) % 2) return RUNTIME_GLOBAL_SYNC;
    if (planner_stencil_family_at(family + 1)) return RUNTIME_BLOCKED;
    return model % 4 ? RUNTIME_QUEUED : RUNTIME_FINISH_EACH;
}

/* PoCL 7 never finishes building stencil-gpu, or with its other method builds it wrongly. The
 * planner gives that family to no CPU. */
static bool can_build(uint32_t family)
{
    const gridstep_device *about = &device_describe(rule_trial_device())->about;
    return family != rule_trial_family("stencil-gpu") || !strstr(about->platform, "Portable") ||
           !base_starts_with(about->driver, "7.");
}

/* These models rarely have stages; see test_staged_differential.c. */
static bool is_tried(uint32_t family)
{
    return family != rule_trial_family("stencil-pipeline") && can_build(family);
}

static void try_families(const random_model_spec *list, size_t count, size_t members)
{
    size_t offers[MAX_FAMILIES] = {0}, trials[MAX_FAMILIES] = {0};
    for (size_t r = options.part; r < count; r += options.parts) {
        stencil_subject s;
        stencil_subject_make(&s, &list[r], r, members);
        for (uint32_t f = 0; planner_stencil_family_at(f); f++) {
            if (!is_tried(f + 1)) continue;
            runtime_overrides tuning = {.config.family = f + 1};
            tuning.config.tunables.depth = 2 + check_random(&s.random, 3);
            const uint32_t cuts = check_random(&s.random, 4);
            tuning.config.tunables.pieces = 100 * (cuts + 1);
            tuning.config.tunables.shape = check_random(&s.random, 9);
            /* A CPU's kernels can have barriers on a GPU only with NVIDIA's fence. */
            const bool is_portable =
                options.is_thorough && check_random(&s.random, 3) == 0 &&
                planner_stencil_family_at(f)->suits(&(device_profile){.largest_group = 256});
            device_profile profile =
                rule_trial_profile(is_portable ? TRIAL_PORTABLE : TRIAL_NATIVE, cuts);
            if (cuts) rule_trial_shrink(&profile);
            /* A pinned depth may use every register, and a simulator is slow at such a kernel. */
            if (options.is_small) profile.gpu.lane_registers = profile.gpu.stream_registers;
            tuning.profile = &profile;
            if (!options.is_thorough && count > 1 && (f + r) % 3 == 2) continue;
            offers[f]++;
            stencil_trial t;
            if (!stencil_trial_start_fitting(&t, &s, tuning, strategy_for(f, r))) continue;
            stencil_trial_run(&t, &list[r], strategy_for(f, r));
            trials[f]++;
        }
        stencil_subject_free(&s);
    }
    for (size_t f = 0; planner_stencil_family_at(f); f++) {
        print_message("%s: %zu of %zu models\n", planner_stencil_family_at(f)->name, trials[f],
                      offers[f]);
        /* Otherwise declining them all would pass. One part may have no model with stages. */
        const bool is_excused = options.parts > 1 && planner_stencil_family_at(f)->takes_stages;
        assert_true(is_excused || 2 * (trials[f] + 1) > offers[f]);
    }
}

static void every_family_matches_the_reference(void **state)
{
    (void)state;
    try_families(recipes, options.is_small ? 4 : BASE_COUNT(recipes), 1);
}

static void every_member_of_a_batch_matches_its_own_run(void **state)
{
    (void)state;
    try_families(batch_recipes, options.is_small ? 1 : BASE_COUNT(batch_recipes),
                 options.is_small ? 4 : MAX_MEMBERS);
}

/* With nothing forced, and so with launches that are far longer than the way to a fault. */
static void the_chosen_plans_match_the_reference(void **state)
{
    (void)state;
    if (options.is_small) skip();
    for (size_t r = options.part; r < BASE_COUNT(batch_recipes); r += options.parts) {
        stencil_subject s;
        stencil_subject_make(&s, &batch_recipes[r], r, MAX_MEMBERS);
        stencil_trial t;
        if (!stencil_trial_start(&t, &s, (runtime_overrides){0}, RUNTIME_AUTO))
            check_fail("no family took it");
        stencil_trial_run(&t, &batch_recipes[r], RUNTIME_AUTO);
        stencil_subject_free(&s);
    }
}

/* A GPU's patches overhang the grid, where this update divides by zero. */
static void a_cell_past_a_wall_is_no_fault(void **state)
{
    (void)state;
    if (options.is_small || options.part) skip();
    static const random_model_spec recipe = {"float32", {37, 21}};
    stencil_subject s = {&recipe, .count = 1};
    base_text_add(&s.yaml, "size: [37, 21]\nboundary: nearest\nfields: {u: {init: 'random()'}}\n"
                           "update: u' = 0.3*(u + u[-1,0] + u[1,1]) + 1.0/((nx - x)*(ny - y));\n");
    stencil_subject_write(&s);
    const char *const both[] = {"stencil-block", "stencil-gpu"};
    for (size_t f = 0; f < BASE_COUNT(both) && can_build(rule_trial_family(both[f])); f++) {
        const runtime_overrides tuning = {
            .config = {rule_trial_family(both[f]), .tunables = {.depth = 2, .pieces = 300}}};
        stencil_trial t;
        if (!stencil_trial_start(&t, &s, tuning, RUNTIME_BLOCKED))
            check_fail("%s declined", both[f]);
        stencil_trial_run(&t, &recipe, RUNTIME_BLOCKED);
    }
    stencil_subject_free(&s);
}

/* The sides are a little over a work-group's cells, so the last tiles shift. One field wraps and
 * the other has walls. The batch has every remainder of a run, and a last tile that is narrower
 * than the halo. */
static void shifted_tiles_match_the_reference(void **state)
{
    (void)state;
    if (options.is_small || options.part || !can_build(rule_trial_family("stencil-gpu"))) skip();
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
    for (size_t i = 0; i < (options.is_thorough ? BASE_COUNT(cases) : 1);
         i++) { /* 3D is slow to build */
        stencil_subject s = {&(random_model_spec){"float32", .is_periodic = true},
                             .count = i ? 1 : MAX_MEMBERS};
        base_text_add(&s.yaml,
                      "size: [%s]\nparams: {p: 0}\nconstants: {c: random()}\n"
                      "fields: {u: random(), v: {init: random(), boundary: reflect}}\nupdate: %s\n",
                      cases[i].size, cases[i].update);
        stencil_subject_write(&s);
        for (size_t m = 0; !i && m < s.count; m++) {
            s.params[m].size[0] = cases[i].widths[m];
            s.params[m].size[1] = 9;
        }
        const runtime_overrides tuning = {
            .config = {rule_trial_family("stencil-gpu"), .tunables = {cases[i].shape, .depth = 2}}};
        stencil_trial t;
        if (!stencil_trial_start(&t, &s, tuning, RUNTIME_BLOCKED)) check_fail("it declined");
        stencil_trial_run(&t, s.recipe, RUNTIME_BLOCKED);
        stencil_subject_free(&s);
    }
}

static void launches_come_to_fit_the_steps_that_are_asked_for(void **state)
{
    (void)state;
    static const struct {
        const char *family;
        uint32_t depth, steps;
    } cases[] = {{"stencil-gpu", 0, 3}, {"stencil-cpu", 8, 1}, {"stencil-cpu", 8, 3}};
    if (options.is_small || options.part) skip();
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        if (!can_build(rule_trial_family(cases[i].family))) continue;
        stencil_subject s = {&(random_model_spec){"float32", {300, 40}}, .count = 1};
        base_text_add(&s.yaml, "size: [300, 40]\nfields: {u: random(), old: u}\n"
                               "update: u' = 0.3*(old + u[-1,0] + u[0,1]); old' = u;\n");
        stencil_subject_write(&s);
        const runtime_overrides tuning = {
            .config = {rule_trial_family(cases[i].family), .tunables.depth = cases[i].depth}};
        stencil_trial t;
        if (!stencil_trial_start(&t, &s, tuning, RUNTIME_BLOCKED)) check_fail("it declined");
        stencil_group *group = t.tried[0]->group->cells;
        const uint32_t depth = group->plan.depth;
        stencil_trial_advance(&t, cases[i].steps);
        assert_true(group->plan.depth > cases[i].steps && group->refitting.leftover_seconds > 0);
        group->refitting.leftover_seconds = 1; /* as after many such calls */
        const uint64_t launches = stencil_trial_report(&t).launches;
        stencil_trial_advance(&t, cases[i].steps);
        assert_int_equal(group->plan.depth, cases[i].steps);
        assert_int_equal(stencil_trial_report(&t).launches, launches + 1);
        stencil_trial_advance(&t, 1);
        assert_int_equal(group->plan.depth, cases[i].steps);
        stencil_trial_advance(&t, 20);
        assert_int_equal(group->plan.depth, depth);
        stencil_trial_run(&t, s.recipe, RUNTIME_BLOCKED);
        stencil_subject_free(&s);
    }
}

/* NVIDIA's assembler gets these wrong unless kernels/common/values.cl hides them from it. */
static void extremes_of_negated_integers_match_the_reference(void **state)
{
    (void)state;
    if (options.is_small || options.part) skip();
    stencil_subject s = {&(random_model_spec){0}, check_seed(), .count = 1};
    base_text_add(&s.yaml, "size: [70, 20]\ntype: int32\nparams: {p: 7}\n"
                           "fields: {u: 99*random() - 50, v: 99*random() - 50, a: {}, b: {}}\n"
                           "update: |\n"
                           "  a' = max(max(-p, u), v); b' = min(min(-u, v), p);\n"
                           "  big = -v > u ? -v : u; u' = (big > p ? big : p) - u[1,0]; v' = u;\n");
    stencil_subject_write(&s);
    stencil_trial t;
    assert_true(stencil_trial_start(&t, &s, (runtime_overrides){0}, RUNTIME_QUEUED));
    stencil_trial_run(&t, s.recipe, RUNTIME_QUEUED);
    stencil_subject_free(&s);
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
    if (options.is_small || options.part) skip();
    static const struct {
        random_model_spec recipe;
        const char *head;
        const char *family;
        runtime_strategy strategy;
        uint32_t shape; /* of stencil-cpu: 1 for a wavefront, and 2 for none */
    } cases[] = {
        {{"float32"},
         "size: [53, 23]\nboundary: {x: reflect, y: 'fixed:0.5'}",
         "stencil-cpu",
         RUNTIME_QUEUED,
         1},
        {{"uint8"},
         "size: [9, 2, 8]\nboundary: {x: 'fixed:3', y: periodic, z: nearest}",
         "stencil-cpu",
         RUNTIME_QUEUED,
         2},
        {{"float64"},
         "size: [21, 20]\nboundary: {x: periodic, y: nearest}",
         "stencil-box",
         RUNTIME_BLOCKED},
        {{"float32"},
         "size: [7, 9, 8]\nboundary: {x: nearest, y: 'fixed:0.5', z: reflect}",
         "stencil-direct",
         RUNTIME_QUEUED},
        {{"float32"}, "size: [30, 27]\nsubnormals: flush", "stencil-direct", RUNTIME_QUEUED},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        /* A GPU's compiler takes minutes over the CPU's kernels for these. */
        if (!planner_stencil_family_at(rule_trial_family(cases[i].family) - 1)
                 ->suits(device_describe(rule_trial_device())))
            continue;
        stencil_subject s = {&cases[i].recipe, check_seed() * 1000 + i, .count = 1};
        const bool is_real = s.recipe->type[0] == 'f';
        const char *init = is_real ? "random()" : "x * 37 + y * 11 + z";
        base_text_add(&s.yaml,
                      "type: %s\n%s\nfields: {u: {init: '%s'}, v: {init: '%s'}}\nconstants: {c: "
                      "{init: '%s'}}\n",
                      s.recipe->type, cases[i].head, init, init, init);
        add_wide_sums(2 + (int)(i % 2), is_real, &s.random, &s.yaml);
        stencil_subject_write(&s);
        stencil_trial t;
        if (!stencil_trial_start(&t, &s,
                                 (runtime_overrides){.config = {rule_trial_family(cases[i].family),
                                                                .tunables = {cases[i].shape, 2}}},
                                 cases[i].strategy))
            check_fail("%s declined", cases[i].family);
        const stencil_group *group = t.tried[0]->group->cells;
        assert_true(cases[i].shape == 1 || !group->plan.has_loops ||
                    strstr(group->plan.source.data, "link_tables"));
        stencil_trial_run(&t, s.recipe, cases[i].strategy);
        stencil_subject_free(&s);
    }
}

int main(int argc, char **argv)
{
    options = stencil_trial_begin(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_family_matches_the_reference),
        cmocka_unit_test(every_member_of_a_batch_matches_its_own_run),
        cmocka_unit_test(the_chosen_plans_match_the_reference),
        cmocka_unit_test(a_cell_past_a_wall_is_no_fault),
        cmocka_unit_test(shifted_tiles_match_the_reference),
        cmocka_unit_test(launches_come_to_fit_the_steps_that_are_asked_for),
        cmocka_unit_test(extremes_of_negated_integers_match_the_reference),
        cmocka_unit_test(a_wide_update_matches_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
