/* The range families against the reference, on random lists of counts. It uses the device of
 * $GRIDSTEP_DEVICE. `--small` keeps to what a simulator such as Oclgrind can finish. */
#include <math.h>

#include "check.h"
#include "strip_trial.h"

static bool small;

typedef struct {
    int radius;
    core_shape shape;
    int states;
    uint32_t spans; /* in each list, which decides how the kernel is given them */
    const char *boundary;
    bool syncs, is_batch;
} setting;

/* Each way of counting, at radii on both sides of a word. The first few serve for `--small`. */
static const setting settings[] = {
    {5, CORE_SQUARE, 2, 2, "periodic", .syncs = true},
    {2, CORE_DISC, 3, 2, "fixed:1,fixed:2"},
    {13, CORE_DIAMOND, 2, 40, "periodic,fixed:1"},
    {3, CORE_DIAMOND, 7, 2, "periodic", .is_batch = true},
    {15, CORE_SQUARE, 256, 3, "fixed:255,periodic"},
    {32, CORE_DIAMOND, 4, 9, "periodic"},
    {1, CORE_SQUARE, 2, 2, NULL},
    {79, CORE_SQUARE, 2, 50, "fixed,fixed:1", .is_batch = true},
    {21, CORE_DISC, 2, 3, "nearest,reflect"},
    {500, CORE_SQUARE, 2, 100, "periodic"},
    {128, CORE_DISC, 3, 100, "fixed:1"},
    {257, CORE_DIAMOND, 2, 100, "fixed:1,periodic"},
};

/* Half the list's ends are where a soup's counts crowd, so that being out by one shows. */
static void add_list(const setting *s, uint32_t cells, uint64_t *random, base_text *rule)
{
    bool *flips = calloc(cells + 1, sizeof *flips);
    assert_non_null(flips);
    const double preferred = cells * 0.5 / (s->states - 1), spread = 1 + 2 * sqrt(preferred);
    for (uint32_t i = 0; i < 2 * s->spans; i++) {
        const double near = preferred + spread * (check_random(random, 1001) / 500.0 - 1);
        const uint32_t count = i % 2 ? check_random(random, cells) : (uint32_t)fmax(near, 0);
        flips[BASE_CLAMP(count, 1, cells - 1)] = true;
    }
    flips[cells] = true;
    const char *comma = "";
    for (uint32_t count = 1, first = 0; count <= cells; count++) {
        if (!flips[count]) continue;
        if (first) base_text_add(rule, "%s%u-%u", comma, first, count - 1);
        if (first) comma = ",";
        first = first ? 0 : count;
    }
    free(flips);
}

static void random_rule(const setting *s, int states, uint64_t *random, base_text *rule)
{
    uint32_t cells = 0;
    for (int dy = -s->radius; dy <= s->radius; dy++)
        cells += 2 * (uint32_t)core_range_reach(s->shape, s->radius, dy) + 1;
    base_text_add(rule, "R%d,C%d,S", s->radius, states);
    add_list(s, cells, random, rule);
    /* Birth from nothing saves a rule from dying out, but needs a bounded grid. */
    base_text_add(rule, ",B%s", s->boundary ? "0," : "");
    add_list(s, cells, random, rule);
    base_text_add(rule, ",N%c", "MNC"[s->shape]);
    check_ok(base_text_ok(rule, &err));
}

static void range_rules_match_the_reference(void **state)
{
    (void)state;
    strip_series series = STRIP_SERIES("range", small);
    for (const setting *s = settings; s < settings + (small ? 4 : BASE_COUNT(settings)); s++) {
        base_text rules[3] = {0};
        strip_setting trial = {.boundary = s->boundary,
                               .radius = s->radius,
                               .syncs = s->syncs,
                               .is_slow = s->radius > 64};
        for (int i = 0; i < (s->is_batch ? 3 : 1); i++) {
            random_rule(s, s->states > 2 ? s->states - i : 2, &series.random, &rules[i]);
            trial.rules[i] = rules[i].data;
        }
        strip_series_run(&series, &trial);
        for (size_t i = 0; i < BASE_COUNT(rules); i++) base_text_free(&rules[i]);
    }
    strip_series_end(&series);
}

int main(int argc, char **argv)
{
    small = argc > 1 && strcmp(argv[1], "--small") == 0;
    const struct CMUnitTest tests[] = {cmocka_unit_test(range_rules_match_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
