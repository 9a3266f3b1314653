/* Every kernel against the reference: each family in each form that the device can run, with each
 * strategy and boundary, on random rules, awkward sizes and step counts. It uses the device of
 * $GRIDSTEP_DEVICE. `--small` keeps to what a simulator such as Oclgrind can finish. */
#include <inttypes.h>
#include <stdio.h>

#include "check.h"
#include "device/device.h"
#include "engine/rule_sim.h"

static bool small;

/* What one built program can do. Sizes are free, but each of these costs a build. */
typedef struct {
    const char *boundary; /* NULL takes the grid from `suffix` */
    const char *suffix;   /* the start of a tube's */
    bool is_life;         /* otherwise a random rule */
    bool all_strategies;
    int fan_in; /* 0 for the device's own */
} setting;

static const setting settings[] = {
    {"periodic", "", .is_life = true, .all_strategies = true},
    {NULL, "", .is_life = true, .all_strategies = true},
    {NULL, ":T0,", .is_life = true},
    {"periodic", "", .fan_in = 3},
    {"fixed", "", .all_strategies = true},
    {"fixed:1,periodic", ""},
    {"periodic,fixed:1", ""},
    {"fixed:1,fixed", ""},
    {"fixed,fixed:1", "", .fan_in = 2},
    {NULL, ":P"},
};

/* Around the words, blocks, vectors, seams and teams of the layouts. */
static const uint32_t widths[] = {1,   2,   3,    31,   63,   64,   65,    127,
                                  128, 129, 191,  192,  255,  256,  257,   511,
                                  512, 700, 3839, 3840, 3841, 4099, 16385, 16640};
static const uint32_t heights[] = {1, 2, 3, 7, 8, 17, 33, 64, 101};

typedef struct {
    gridstep_sim_params params;
    engine_tuning tuning;
    engine_strategy strategy;
    base_label rule;
    uint64_t steps[2]; /* two calls, with the cells read in between */
} trial;

static const char *describe(const trial *t)
{
    static char text[400];
    const gridstep_sim_params *p = &t->params;
    snprintf(text, sizeof text,
             "%s%s, %s, %u strips: %s, size %" PRIu64 "x%" PRIu64 ", %s, soup %g of %" PRIu64
             "x%" PRIu64 ", seed %" PRIu64 ", steps %" PRIu64 " + %" PRIu64,
             t->tuning.family->name, t->tuning.portable ? " (portable)" : "", p->strategy,
             t->tuning.strips, p->rule, p->size[0], p->size[1], p->boundary ? p->boundary : "",
             p->soup, p->soup_size[0], p->soup_size[1], p->seed, t->steps[0], t->steps[1]);
    return text;
}

static void check_same(const trial *t, gridstep_sim *sim, gridstep_sim *reference)
{
    gridstep_difference difference;
    check_ok(gridstep_sim_compare(sim, reference, &difference, &err));
    if (difference.cells)
        check_fail("%s: at step %" PRIu64 ", %" PRIu64 " cells differ, first (%" PRId64 ", %" PRId64
                   ")",
                   describe(t), sim->report.step, difference.cells, difference.x, difference.y);
    model_census got, expected;
    check_ok(engine_rule_census(sim, &got, &err) && engine_rule_census(reference, &expected, &err));
    if (memcmp(&got, &expected, sizeof got) != 0) check_fail("%s: the census differs", describe(t));
}

static void check_strategy_ran(const trial *t, const gridstep_report *report)
{
    const uint64_t steps = t->steps[0] + t->steps[1];
    assert_string_equal(report->strategy, engine_strategy_name(t->strategy));
    assert_int_equal(report->steps, steps);
    if (!t->params.size[0]) return; /* a plane that dies out needs no more launches */
    assert_int_equal(report->finishes, t->strategy == ENGINE_FINISH_EACH ? steps : 2);
    const uint64_t depth = report->steps_per_launch;
    assert_true(t->strategy == ENGINE_BLOCKED ? depth > 1 : depth == 1);
    assert_int_equal(report->launches,
                     base_ceil_div(t->steps[0], depth) + base_ceil_div(t->steps[1], depth));
}

/* Returns the final population. */
static uint64_t run_trial(trial *t)
{
    gridstep_sim *sim, *reference;
    t->params.rule = t->rule.text;
    t->params.strategy = engine_strategy_name(t->strategy);
    t->params.device = "reference";
    check_ok(gridstep_sim_create(&t->params, &reference, &err) == GRIDSTEP_OK);
    t->params.device = getenv("GRIDSTEP_DEVICE");
    check_ok(engine_sim_create(&t->params, t->tuning, &sim, &err));
    assert_string_not_equal(sim->report.device, "reference");
    check_same(t, sim, reference);
    for (int i = 0; i < 2; i++) {
        check_ok(gridstep_sim_step(sim, t->steps[i], NULL, NULL, &err) == GRIDSTEP_OK);
        check_ok(gridstep_sim_step(reference, t->steps[i], NULL, NULL, &err) == GRIDSTEP_OK);
        check_same(t, sim, reference);
    }
    check_strategy_ran(t, &sim->report);
    model_census census;
    check_ok(engine_rule_census(sim, &census, &err));
    gridstep_sim_destroy(sim);
    gridstep_sim_destroy(reference);
    return census.population;
}

static trial random_trial(const setting *s, model_counts rule, uint32_t width, uint64_t *random)
{
    const uint32_t height = heights[check_random(random, small ? 5 : BASE_COUNT(heights))];
    trial t = {
        .params = *GRIDSTEP_SIM_PARAMS(.boundary = s->boundary),
        .strategy = s->all_strategies && check_random(random, 2)
                        ? (engine_strategy)check_random(random, 2)
                        : ENGINE_BLOCKED,
        .rule = model_counts_name(rule),
    };
    t.tuning = (engine_tuning){.fan_in = s->fan_in, .strips = check_random(random, 6)};
    t.params.seed = *random;
    t.params.soup = check_random(random, 4) ? 0.25 + 0.05 * check_random(random, 6) : 0.04;
    /* Past a seam's mending and a plane's margin, unless that would take long. */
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
        t.rule = base_label_of("%s:P%u,0", t.rule.text, width % 300 + 3);
    else if (*s->suffix)
        t.rule = base_label_of("%s%s%u", t.rule.text, s->suffix, height + 3);
    return t;
}

/* Rules that fill or empty the grid would hide mistakes, so these are chosen to stay lively. */
static model_counts lively_rule(uint64_t *random)
{
    return (model_counts){(uint16_t)((check_random(random, 512) & ~0x21U) | 0x0c),
                          (uint16_t)((check_random(random, 512) & ~0x110U) | 0x08)};
}

static void check_form(const families_entry *family, bool portable)
{
    uint64_t random = check_seed(), trials = 0, lively = 0;
    for (const setting *s = settings; s < settings + BASE_COUNT(settings); s++) {
        const model_counts rule = s->is_life ? MODEL_LIFE : lively_rule(&random);
        const uint32_t stride = small || !s->boundary ? 6 : 1 + (s > settings);
        const size_t count = BASE_COUNT(widths) - (small ? 6 : 0);
        for (size_t w = check_random(&random, stride); w < count; w += stride) {
            trial t = random_trial(s, rule, widths[w], &random);
            t.tuning.family = family;
            t.tuning.portable = portable;
            lively += run_trial(&t) > 0;
            trials++;
        }
    }
    print_message("%s%s: %" PRIu64 " trials\n", family->name, portable ? " (portable)" : "",
                  trials);
    assert_true(lively > trials / 2);
}

static void every_family_matches_the_reference(void **state)
{
    (void)state;
    const char *choice = getenv("GRIDSTEP_DEVICE");
    device_context *device;
    check_ok(device_open(choice ? choice : "auto", (base_warner){0}, &device, &err));
    const device_info *info = device_describe(device);
    print_message("on %s, seed %" PRIu64 "\n", info->about.name, check_seed());

    assert_non_null(families_at(1));
    if (info->has_ptx) check_form(families_at(0), false);
    for (size_t f = 0; families_at(f); f++) check_form(families_at(f), true);
    device_close(device);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_family_matches_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
