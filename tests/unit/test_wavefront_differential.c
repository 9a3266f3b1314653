/* kernels/families/stencil_wavefront.cl against the reference, on random models whose steps have
 * several stages. `--small` keeps to what a simulator can finish, and `--all N` takes N models. */
#include "backends/stencil/group.h"
#include "check.h"
#include "rule_trial.h"
#include "sim/batch.h"

enum { WAVEFRONT_SHAPE = 1, TEMPORARIES = 3, MEMBERS = 2 };

typedef struct {
    const char *type;
    int size[3];
    int wraps; /* a bit for each axis */
    uint32_t depth;
    bool blows_up, is_batch;
    const char *method; /* of `integrate`, if any */
} recipe;

static const recipe recipes[] = {
    {"float32", {19, 7}, 0, 2, .blows_up = true},
    {"int32", {9, 6, 5}, 2, 2},
    /* The rest are too large for a simulator. */
    {"float32", {300, 23}, 1, 3, .is_batch = true, .method = "rk4"},
    {"float64", {45, 13, 9}, 0, 3, .blows_up = true},
    {"float32", {147, 11}, 2, 1},
};

static size_t model_count = BASE_COUNT(recipes);
static bool small;

/* ---- Models ---- */

typedef struct {
    recipe recipe;
    uint64_t random;
    base_text text;
    int axes;
    bool is_real;
} author;

static int below(author *a, int limit)
{
    return (int)check_random(&a->random, (uint32_t)limit);
}

#define ONE_OF(a, ...)                                                                             \
    (const char *const[]){                                                                         \
        __VA_ARGS__}[below(a, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

static const char *random_wall(author *a)
{
    return ONE_OF(a, "fixed", "fixed:2", "nearest", "reflect", "symmetric", "antisymmetric",
                  "fixed", "nearest", "reflect", "'fixed:(x + y + t) % 3'");
}

static void write_boundary(author *a, bool may_compute)
{
    for (int axis = 0; axis < a->axes; axis++) {
        base_text_add(&a->text, "%s%c: ", axis ? ", " : "boundary: {", "xyz"[axis]);
        if (a->recipe.wraps >> axis & 1) {
            base_text_add(&a->text, "periodic");
        } else if (may_compute && below(a, 2)) {
            base_text_add(&a->text, "computed");
        } else {
            base_text_add(&a->text, "[%s, ", random_wall(a));
            base_text_add(&a->text, "%s]", random_wall(a));
        }
    }
    base_text_add(&a->text, "}");
}

static void write_array(author *a, const char *name, const char *more)
{
    base_text_add(&a->text, "  %s: {init: '%s', %s", name, a->is_real ? "random()" : "99*random()",
                  more);
    write_boundary(a, false);
    base_text_add(&a->text, "}\n");
}

/* Along one axis or several, and mostly by one cell. */
static void write_read(author *a, const char *name)
{
    const int only = below(a, a->axes + 1), reach = a->recipe.method || below(a, 4) ? 1 : 2;
    base_text_add(&a->text, "%s", name);
    for (int axis = 0; axis < a->axes; axis++)
        base_text_add(&a->text, "%c%d", axis ? ',' : '[',
                      only == axis || only == a->axes ? below(a, 2 * reach + 1) - reach : 0);
    base_text_add(&a->text, "]");
}

/* In `form`, F is a read of a field, C of a constant, T of the last temporary, and K a factor. */
static void write_terms(author *a, const char *form, int temporaries)
{
    for (; *form; form++) {
        if (*form == 'F' || (*form == 'T' && !temporaries))
            write_read(a, ONE_OF(a, "u", "u", "u", "v", "v", "old"));
        else if (*form == 'T')
            write_read(a, base_strf("t%d", temporaries - 1).text);
        else if (*form == 'C')
            write_read(a, ONE_OF(a, "whole", "line"));
        else if (*form == 'K')
            base_text_add(&a->text, "%s", a->is_real ? "0.2" : "3");
        else
            base_text_add(&a->text, "%c", *form);
    }
}

static void write_update(author *a)
{
    const bool integrates = a->recipe.method != NULL;
    const int count = integrates ? 1 : TEMPORARIES;
    base_text_add(&a->text, integrates ? "update:\n- integrate: |\n" : "update: |\n");
    write_terms(a, "    test = u < v;\n    early = K*u - K*v*C;\n", 0);
    for (int i = 0; i < count; i++) {
        base_text_add(&a->text, "    t%d = ", i);
        write_terms(a,
                    ONE_OF(a, "K*T - K*T + K*C", "T", "K*T + K*(x + 2*y + z + t) % 1 + K*F",
                           "test ? K*T : K*T*C", "max(T, F) - K*(random() < 0.5)",
                           "K*early + K*T - K*T"),
                    i);
        base_text_add(&a->text, ";\n");
    }
    base_text_add(&a->text, integrates ? "    du/dt = " : "    u' = ");
    write_terms(a, "K*u + K*T + K*T + K*early + K*t0", count);
    if (a->recipe.blows_up) base_text_add(&a->text, " + 1/(x == nx - 2 && t == 7 ? 0 : 9)");
    write_terms(a, integrates ? ";\n    dv/dt = K*F - " : ";\n    v' = K*F - K*", 0);
    write_read(a, integrates ? "test" : "u'");
    if (integrates) {
        base_text_add(&a->text, ";\n  method: %s\n  dt: 0.1\n", a->recipe.method);
        return;
    }
    base_text_add(&a->text, ";\n    old' = u;\n    unread' = ");
    write_read(a, "test");
    base_text_add(&a->text, ";\n");
}

/* The caller frees it. */
static char *random_text(recipe r, uint64_t seed)
{
    author a = {r, seed, .is_real = r.type[0] == 'f'};
    for (; a.axes < 3 && r.size[a.axes]; a.axes++)
        base_text_add(&a.text, a.axes ? ", %d" : "size: [%d", r.size[a.axes]);
    base_text_add(&a.text, "]\ntype: %s\nsubnormals: %s\n", r.type,
                  a.is_real && !below(&a, 4) ? "flush" : "keep");
    write_boundary(&a, false);
    base_text_add(&a.text, "\nfields:\n  unread: {}\n");
    write_array(&a, "u", "");
    write_array(&a, "v", a.is_real && !r.method && !below(&a, 3) ? "type: float16, " : "");
    write_array(&a, "old", "");
    base_text_add(&a.text, "constants:\n  line: {init: '%s', axis: %c, boundary: {",
                  a.is_real ? "random()" : "9*random()", "xyz"[below(&a, a.axes)]);
    for (int axis = 0; axis < a.axes; axis++)
        base_text_add(&a.text, "%s%c: %s", axis ? ", " : "", "xyz"[axis],
                      r.wraps >> axis & 1 ? "periodic" : ONE_OF(&a, "fixed:1", "reflect"));
    base_text_add(&a.text, "}}\n");
    write_array(&a, "whole", ONE_OF(&a, "", "type: int16, "));
    base_text_add(&a.text, "temporaries:\n  test: {boundary: computed}\n");
    for (int i = 0; i < (r.method ? 1 : TEMPORARIES); i++) {
        base_text_add(&a.text, "  t%d: {", i);
        write_boundary(&a, true);
        base_text_add(&a.text, "}\n");
    }
    write_update(&a);
    return a.text.data;
}

static recipe random_recipe(uint64_t seed)
{
    author a = {.random = seed};
    const int axes = 1 + (1 + below(&a, 5)) / 2;
    recipe r = {ONE_OF(&a, "float32", "float32", "float32", "float64", "int32", "uint8"),
                {6 + below(&a, axes == 3 ? 150 : 400)},
                below(&a, 2) * below(&a, 8),
                1 + (uint32_t)below(&a, 5),
                .is_batch = !below(&a, 4)};
    for (int axis = 1; axis < axes; axis++) r.size[axis] = 6 + below(&a, axes == 3 ? 8 : 30);
    r.blows_up = r.type[0] == 'f' && !below(&a, 3);
    if (r.type[0] == 'f' && !below(&a, 4)) r.method = ONE_OF(&a, "heun", "ssprk3", "rk4");
    return r;
}

/* ---- Comparing ---- */

static base_str outcome_of(gridstep_sim *sim)
{
    gridstep_state state = {sizeof state};
    const int64_t *cell = (const int64_t *)sim->report.nonfinite_cell;
    if (sim->nonfinite_field != CORE_NONE)
        return base_strf("step %d, field %d, cell %d,%d,%d", (int)sim->report.step,
                         sim->nonfinite_field, (int)cell[0], (int)cell[1], (int)cell[2]);
    check_ok(gridstep_sim_measure(sim, &state, &err) == GRIDSTEP_OK);
    return base_strf("step %d, hash %llx", (int)sim->report.step, (unsigned long long)state.hash);
}

/* The members of a batch differ in size. False if the kernel declines. */
static bool compare(recipe r, uint64_t seed)
{
    char *text = random_text(r, seed);
    device_profile profile =
        rule_trial_profile(seed % 2 ? TRIAL_AVX512 : TRIAL_PORTABLE, 1 + (uint32_t)seed % 3);
    rule_trial_shrink(&profile);
    const runtime_overrides tuning = {
        .config = {rule_trial_family("stencil-cpu"), .tunables = {WAVEFRONT_SHAPE, r.depth, 200}},
        .profile = &profile};
    gridstep_sim_params params[MEMBERS] = {*GRIDSTEP_SIM_PARAMS(.text = text, .seed = seed)};
    params[1] = params[0];
    for (int axis = 0; axis < 3 && r.size[axis]; axis++)
        params[1].size[axis] = (uint64_t)r.size[axis] * 2 / 3 + 3;
    const gridstep_sim_params *members[] = {&params[0], &params[1]};
    const gridstep_batch_params all = {sizeof all, .members = members, .count = 1U + r.is_batch,
                                       .context = rule_trial_context(), .strategy = "blocked"};
    gridstep_batch *batch = NULL;
    gridstep_sim *references[MEMBERS] = {0};
    gridstep_error refusal = {0};
    const bool is_taken = sim_batch_create(&all, tuning, &batch, &refusal);
    if (!is_taken && !strstr(refusal.message, "declines") && !strstr(refusal.message, "radius") &&
        !strstr(refusal.message, "operations"))
        check_fail("%s\n%s", refusal.message, text);
    if (!is_taken) check_error(&refusal, GRIDSTEP_INVALID, "");
    for (size_t i = 0; is_taken && i < all.count; i++) {
        const stencil_group *group = gridstep_batch_member(batch, i)->group->cells;
        assert_int_equal(group->plan.depth, r.depth);
        assert_non_null(strstr(group->plan.source.data, "step_wavefront"));
        params[i].device = "reference";
        check_ok(sim_create(&params[i], (runtime_overrides){0}, &references[i], &err));
    }
    for (uint64_t steps = 1; is_taken && steps < (small && !r.blows_up ? 2 : 9); steps += 7) {
        check_ok(gridstep_batch_step(batch, steps, NULL, NULL, &err) == GRIDSTEP_OK);
        for (size_t i = 0; i < all.count; i++) {
            gridstep_sim_step(references[i], steps, NULL, NULL, NULL);
            const base_str got = outcome_of(gridstep_batch_member(batch, i));
            const base_str expected = outcome_of(references[i]);
            if (strcmp(got.text, expected.text) != 0)
                check_fail("got %s, not %s, at depth %u with seed %d, in member %zu of\n%s",
                           got.text, expected.text, r.depth, (int)seed, i, text);
        }
    }
    assert_true(!is_taken || !r.blows_up || references[0]->nonfinite_field != CORE_NONE);
    for (size_t i = 0; i < MEMBERS; i++) gridstep_sim_destroy(references[i]);
    gridstep_batch_destroy(batch);
    free(text);
    return is_taken;
}

/* A model may be too large once its temporaries are written out, or mirror more than its grid. */
static void staged_models_match_the_reference(void **state)
{
    (void)state;
    if (rule_trial_is_weak()) skip();
    for (size_t i = 0; i < model_count; i++) {
        uint64_t seed = 100000 * check_seed() + 11 * i;
        const uint64_t last = seed + 10;
        while (!compare(i < BASE_COUNT(recipes) ? recipes[i] : random_recipe(seed), seed))
            assert_true(seed++ < last);
    }
}

int main(int argc, char **argv)
{
    small = argc == 2 && strcmp(argv[1], "--small") == 0;
    if (small) model_count = 2;
    if (argc == 3 && strcmp(argv[1], "--all") == 0) model_count = strtoul(argv[2], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(staged_models_match_the_reference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
