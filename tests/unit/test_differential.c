/* The families that step circuits against the reference: each in each variant that the device can
 * run, with each strategy and boundary, on awkward sizes and step counts. It uses the device of
 * $GRIDSTEP_DEVICE. `--small` keeps to what a simulator such as Oclgrind can finish, and a
 * family's name to that family, and a number after the name to that setting. */
#include <inttypes.h>
#include <stdio.h>

#include "check.h"
#include "rule_trial.h"

static bool small;
static const char *only, *only_setting;

/* What one built program can do. Sizes are free, but each of these costs a build. */
typedef struct {
    const char *boundary; /* NULL takes the grid from `suffix` */
    const char *suffix;   /* the start of a tube's */
    bool is_life;         /* otherwise a random rule */
    bool all_strategies;
    bool streams_only;   /* the families for small grids decline it */
    int gate_inputs;     /* 0 for the device's own */
    uint32_t tile_shape; /* the tunable for life-tile */
} setting;

static const setting settings[] = {
    {"periodic", "", .is_life = true, .all_strategies = true},
    {NULL, "", .is_life = true, .all_strategies = true},
    {NULL, ":T0,", .is_life = true},
    {"periodic", "", .gate_inputs = 3, .streams_only = true},
    {"fixed", "", .all_strategies = true, .tile_shape = 3},
    {"fixed:1,periodic", "", .tile_shape = 5},
    {"periodic,fixed:1", "", .tile_shape = 8},
    {"fixed:1,fixed", "", .streams_only = true},
    {"fixed,fixed:1", "", .gate_inputs = 2, .streams_only = true},
    {NULL, ":P", .streams_only = true},
};

/* Around the words, blocks, vectors, wrap halos and subgroups of the layouts. */
static const uint32_t widths[] = {1,   2,    3,    31,   63,   64,    65,   127, 128,
                                  129, 191,  192,  255,  256,  257,   511,  512, 513,
                                  700, 3839, 3840, 3841, 4099, 16385, 33280};
static const uint32_t heights[] = {1, 2, 3, 7, 8, 4, 5, 17, 33, 64, 101, 130, 333};

static void check_strategy_ran(const rule_trial *t, const gridstep_report *report)
{
    const uint64_t steps = t->steps[0] + t->steps[1];
    assert_string_equal(report->strategy, runtime_strategy_name(t->strategy));
    assert_int_equal(report->fallbacks, 0);
    if (!t->params.size[0]) return; /* a plane that dies out needs no more launches */
    assert_int_equal(report->finishes, t->strategy == RUNTIME_FINISH_EACH ? steps : 2);
    const uint64_t depth = report->steps_per_launch;
    assert_true(t->strategy >= RUNTIME_BLOCKED ? depth > 1 : depth == 1);
    if (t->strategy == RUNTIME_GLOBAL_SYNC) return;
    assert_int_equal(report->launches,
                     base_ceil_div(t->steps[0], depth) + base_ceil_div(t->steps[1], depth));
}

static rule_trial random_trial(const setting *s, base_str *rule, uint32_t width, uint64_t *random)
{
    const uint32_t height =
        heights[check_random(random, small ? 5 : BASE_COUNT(heights) - (width > 1000 ? 2 : 0))];
    rule_trial t = {
        .params = *GRIDSTEP_SIM_PARAMS(.rule = rule->text, .boundary = s->boundary),
        .strategy = s->all_strategies && check_random(random, 2)
                        ? (runtime_strategy)check_random(random, 4)
                        : RUNTIME_BLOCKED,
    };

    t.params.seed = *random;
    t.params.soup = check_random(random, 4) ? 0.25 + 0.05 * check_random(random, 6) : 0.04;
    /* Enough steps to renew a wrap halo and to cross a plane's margin, unless that would take long.
     */
    t.steps[0] = 1 + check_random(random, small ? 2 : 40);
    t.steps[1] = 2 + check_random(random, small || width * height > 50000 ? 5 : 150);
    if (s->boundary) {
        t.params.size[0] = width;
        t.params.size[1] = height;
        return t;
    }
    t.params.soup_size[0] = width % 300 + 3;
    t.params.soup_size[1] = height + 3;
    if (strcmp(s->suffix, ":P") == 0)
        *rule = base_strf("%s:P%u,0", rule->text, width % 300 + 3);
    else if (*s->suffix)
        *rule = base_strf("%s%s%u", rule->text, s->suffix, height + 3);
    return t;
}

/* Rules that fill or empty the grid would hide mistakes, so these are chosen to stay lively. */
static core_counts lively_rule(uint64_t *random)
{
    return (core_counts){(uint16_t)((check_random(random, 512) & ~0x21U) | 0x0c),
                         (uint16_t)((check_random(random, 512) & ~0x110U) | 0x08)};
}

static base_str digits_of(uint16_t counts)
{
    base_str digits = {""};
    char *end = digits.text;
    for (int n = 0; n <= 8; n++)
        if (counts >> n & 1) *end++ = (char)('0' + n);
    return digits;
}

static base_str name_of(core_counts counts)
{
    return base_strf("B%s/S%s", digits_of(counts.birth).text, digits_of(counts.survival).text);
}

/* Keeps a trial within its family's limits. */
static void fit_to_family(const char *name, const setting *s, rule_trial *t,
                          device_profile *profile)
{
    /* Its own strips of these grids would mostly be two rows. */
    if (strcmp(name, "life-gpu") == 0 && t->params.seed % 3) t->tuning.config.tunables.pieces = 10;
    if (strcmp(name, "life-small") == 0 && t->params.size[1])
        t->params.size[1] = BASE_MAX(t->params.size[1], 4);
    if (strcmp(name, "life-thin") == 0 && t->params.seed / 2 % 2) {
        const uint64_t width = t->params.size[0];
        t->params.size[0] = t->params.size[1];
        t->params.size[1] = width;
    }
    if (strcmp(name, "life-tile") != 0) return;
    if (t->strategy < RUNTIME_BLOCKED) t->strategy = RUNTIME_GLOBAL_SYNC;
    /* Each shape and group size is a build. A small group cuts a small grid into many tiles. */
    profile->gpu.min_lanes = profile->gpu.safe_lanes = profile->gpu.max_lanes = 128;
    t->tuning.config.tunables.shape = s->tile_shape ? s->tile_shape : 2;
}

static bool is_streaming(const char *name)
{
    return strcmp(name, "life-gpu") == 0 || strcmp(name, "life-cpu") == 0;
}

static bool is_worth_trying(const char *name, bool portable, const setting *s)
{
    const bool streams = is_streaming(name);
    const bool is_in_groups = strcmp(name, "life-gpu") == 0 || strcmp(name, "life-tile") == 0;
    /* A GPU's kernel is slow to build on a CPU, and the test of circuits has more boundaries. */
    const bool is_slow = is_in_groups && (small || device_describe(rule_trial_device())->is_cpu);
    if (only_setting && strtol(only_setting, NULL, 10) != s - settings) return false;
    if (s->streams_only && (!streams || is_slow)) return false;
    if (!streams && !is_in_groups && !portable) return s == settings; /* only gates differ */
    return !(small && is_in_groups && !s->boundary); /* a plane's margin is too much for it */
}

static void check_family(const char *name, bool portable)
{
    const bool streams = is_streaming(name);
    uint64_t trials = 0, lively = 0;
    for (const setting *s = settings; s < settings + BASE_COUNT(settings); s++) {
        if (!is_worth_trying(name, portable, s)) continue;
        uint64_t random = check_seed() + (uint64_t)(s - settings);
        const core_counts rule = s->is_life ? CORE_LIFE : lively_rule(&random);
        const uint32_t stride = small || !s->boundary ? 6 : 1 + (s > settings);
        const size_t count = BASE_COUNT(widths) - (small ? 6 : streams ? 0 : 5);
        for (size_t w = check_random(&random, stride); w < count; w += stride) {
            base_str text = name_of(rule);
            rule_trial t = random_trial(s, &text, widths[w], &random);
            device_profile profile = rule_trial_profile(portable ? TRIAL_PORTABLE : TRIAL_AVX512,
                                                        check_random(&random, 6));
            if (s->gate_inputs)
                profile.word_gate_inputs = profile.vector_gate_inputs = s->gate_inputs;
            t.tuning =
                (runtime_overrides){.config.family = rule_trial_family(name), .profile = &profile};
            fit_to_family(name, s, &t, &profile);
            const rule_outcome outcome = rule_trial_run(&t);
            check_strategy_ran(&t, &outcome.report);
            lively += outcome.population > 0;
            trials++;
        }
    }
    print_message("%s%s: %" PRIu64 " trials\n", name, portable ? " (portable)" : "", trials);
    assert_true(only_setting || lively > trials / 2);
}

/* Left to itself, the family chooses its group and lanes, and leaves out what the sides do not
 * need. */
static void chosen_tiles_match_the_reference(void **state)
{
    (void)state;
    static const uint64_t sizes[][2] = {{64, 64},   {32, 4},   {71, 40},   {96, 41},  {320, 100},
                                        {1024, 12}, {32, 600}, {512, 512}, {701, 333}};
    if (only && (only_setting || strcmp(only, "life-tile") != 0)) skip();
    for (size_t i = 0; i < (small ? 4 : BASE_COUNT(sizes)); i++) {
        const rule_trial t = {*GRIDSTEP_SIM_PARAMS(.rule = "B3/S23", .soup = 0.4,
                                                   .seed = check_seed(),
                                                   .size = {sizes[i][0], sizes[i][1]}),
                              {.config.family = rule_trial_family("life-tile")},
                              RUNTIME_GLOBAL_SYNC,
                              {small ? 1 : 33, small ? 2 : 100}};
        const rule_outcome outcome = rule_trial_run(&t);
        check_strategy_ran(&t, &outcome.report);
    }
    if (small) return;
    const rule_trial plane = {*GRIDSTEP_SIM_PARAMS(.rule = "B3/S23", .soup = 0.4,
                                                   .seed = check_seed(), .soup_size = {500, 401}),
                              {.config.family = rule_trial_family("life-tile")},
                              RUNTIME_BLOCKED,
                              {33, 120}};
    assert_true(rule_trial_run(&plane).population > 0);
}

/* In Seeds the first four patterns fly at the speed of light, each to one side, and the last stays.
 */
static void a_launch_ends_before_cells_leave_their_box(void **state)
{
    (void)state;
    static const char *const patterns[] = {"o2bo$b2o!", "b2o$o2bo!", "o$bo$bo$o!", "bo$o$o$bo!",
                                           "bo$o!"};
    if (small || (only && (only_setting || strcmp(only, "life-tile") != 0))) skip();
    device_profile profile = rule_trial_profile(TRIAL_NATIVE, 0);
    profile.gpu.min_lanes = profile.gpu.safe_lanes = profile.gpu.max_lanes = 128;
    for (size_t i = 0; i < BASE_COUNT(patterns); i++) {
        const base_str text = base_strf("x = 4, y = 4\n%s\n", patterns[i]);
        const rule_trial t = {
            *GRIDSTEP_SIM_PARAMS(.rule = "B2/S", .text = text.text),
            {.config = {rule_trial_family("life-tile"), .tunables.shape = 2}, .profile = &profile},
            RUNTIME_GLOBAL_SYNC,
            {33, 400}};
        const rule_outcome outcome = rule_trial_run(&t);
        const bool stays = i == 4;
        assert_int_equal(outcome.population, stays ? 2 : 4);
        assert_int_equal(outcome.report.fallbacks, 0);
        if (stays) assert_in_range(outcome.report.launches, 2, 4); /* its margin is 64 cells */
    }
}

/* Only NVIDIA's GPUs have such tiles, and only for wide grids. */
static void shuffled_tiles_match_the_reference(void **state)
{
    (void)state;
    static const struct {
        const char *rule, *boundary;
        uint64_t size[2];
        uint32_t shape;
    } cases[] = {
        {"B3/S23", "periodic", {1131, 409}, 11},
        {"B36/S23", "fixed:1", {1025, 70}, 11},
        {"B013/S2346", "fixed,periodic", {2048, 400}, 11},
        {"/2/3", "periodic,fixed", {1300, 333}, 7},
        {"B3/S23", NULL, {1000, 500}, 11},
    };
    if (small || !rule_trial_has_ptx() || (only && strcmp(only, "life-tile") != 0)) skip();
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        rule_trial t = {
            *GRIDSTEP_SIM_PARAMS(.rule = cases[i].rule, .soup = 0.4, .seed = check_seed(),
                                 .boundary = cases[i].boundary),
            {.config = {rule_trial_family("life-tile"), .tunables.shape = cases[i].shape}},
            i % 2 ? RUNTIME_BLOCKED : RUNTIME_GLOBAL_SYNC,
            {5, 40}};
        memcpy(cases[i].boundary ? t.params.size : t.params.soup_size, cases[i].size,
               sizeof cases[i].size);
        assert_true(rule_trial_run(&t).population > 0);
    }
}

/* On NVIDIA's GPUs a row just over a power of two gets a work-group that is not one. */
static void fitted_groups_match_the_reference(void **state)
{
    (void)state;
    static const uint64_t sizes[] = {4099, 16387, 21001};
    if (small || only || !rule_trial_has_ptx()) skip();
    for (size_t i = 0; i < BASE_COUNT(sizes); i++) {
        const rule_trial t = {*GRIDSTEP_SIM_PARAMS(.rule = "R3,C0,M1,S14..25,B14..19,NM",
                                                   .soup = 0.4, .seed = check_seed(),
                                                   .size = {sizes[i], 41}),
                              {.config.family = rule_trial_family("range-gpu")},
                              RUNTIME_BLOCKED,
                              {1, 4}};
        assert_true(rule_trial_run(&t).population > 0);
    }
}

/* With several planes, rules that tell left from right and odd steps from even, rows of more than
 * a square, and halos of more than a word. */
static void long_thin_grids_match_the_reference(void **state)
{
    (void)state;
    static const struct {
        const char *rule, *boundary;
        uint64_t size[2];
    } cases[] = {
        {"123/12/4H", "fixed,periodic", {3, 17001}},
        {"123/12/4H", "periodic,fixed", {17001, 3}},
        {"B013/S2346", "periodic", {70, 6203}},
    };
    if (small || (only && (only_setting || strcmp(only, "life-thin") != 0))) skip();
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        const device_profile profile = rule_trial_profile(TRIAL_NATIVE, 1 + (i == 2));
        const rule_trial t = {
            *GRIDSTEP_SIM_PARAMS(.rule = cases[i].rule, .soup = 0.4, .seed = check_seed(),
                                 .boundary = cases[i].boundary,
                                 .size = {cases[i].size[0], cases[i].size[1]}),
            {.config = {rule_trial_family("life-thin"), .tunables.depth = 70}, .profile = &profile},
            RUNTIME_BLOCKED,
            {3, 75}};
        assert_true(rule_trial_run(&t).population > 0);
    }
}

/* Whatever `bench --tune` tries. */
static void tunables_change_no_cell(void **state)
{
    (void)state;
    static const struct {
        const char *family, *rule;
        planner_tunables tunables;
    } cases[] = {
        {"life-tile", "B3/S23", {.shape = 6, .pieces = 200}},
        {"life-gpu", "B3/S23", {.shape = 2, .depth = 3, .pieces = 150}},
        {"range-gpu", "R2,C0,M1,S6..12,B7..9,NM", {.shape = 2, .depth = 3, .pieces = 400}},
        {"tree-cpu", "WireWorld", {.depth = 5, .pieces = 300}},
    };
    if (small || (only && strcmp(only, "tunables") != 0)) skip();
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        const rule_trial t = {
            *GRIDSTEP_SIM_PARAMS(.rule = cases[i].rule, .soup = 0.4, .seed = check_seed(),
                                 .size = {700, 333}),
            {.config = {rule_trial_family(cases[i].family), .tunables = cases[i].tunables}},
            RUNTIME_BLOCKED,
            {7, 40}};
        const rule_outcome outcome = rule_trial_run(&t);
        assert_true(outcome.population > 0);
        if (cases[i].tunables.depth)
            assert_int_equal(outcome.report.steps_per_launch, cases[i].tunables.depth);
    }
}

static void every_family_matches_the_reference(void **state)
{
    (void)state;
    static const char *const names[] = {"life-tile", "life-gpu", "life-thin", "life-small",
                                        "life-cpu"};
    const device_profile *info = device_describe(rule_trial_device());
    for (size_t i = 0; i < BASE_COUNT(names); i++) {
        if (only && strcmp(only, names[i]) != 0) continue;
        if (i >= 2 || info->has_ptx || (info->subgroup_lanes && i == 1))
            check_family(names[i], false);
        check_family(names[i], true);
    }
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    only = argc > 1 && !small ? argv[1] : NULL;
    only_setting = only && argc > 2 ? argv[2] : NULL;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_family_matches_the_reference),
                                       cmocka_unit_test(chosen_tiles_match_the_reference),
                                       cmocka_unit_test(a_launch_ends_before_cells_leave_their_box),
                                       cmocka_unit_test(shuffled_tiles_match_the_reference),
                                       cmocka_unit_test(fitted_groups_match_the_reference),
                                       cmocka_unit_test(long_thin_grids_match_the_reference),
                                       cmocka_unit_test(tunables_change_no_cell)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
