/* Every stencil family that takes the staged form of a step, against the reference. Builds are
 * slow, so it takes a few of the models. `--part I N` takes every Nth from the Ith, in many shapes,
 * and `--small` keeps to what a simulator can finish. */
#include "check.h"
#include "planner/stencils.h"
#include "stencil_trial.h"

enum { THOROUGH_ROUNDS = 8 };

static stencil_trial_options options;

typedef struct {
    const char *yaml;
    planner_tunables tunables; /* unless they are drawn */
} written_model;

static const written_model written[] = {
    /* In place, with a wall of each kind, arrays of their own types, a table and a formula. */
    {"size: [12, 5, 7]\n"
     "boundary: {x: [reflect, 'fixed:0.1*y + t'], y: [symmetric, nearest], z: [antisymmetric, "
     "reflect]}\n"
     "tables: {gain: [0.5, 0.25, 0.125]}\n"
     "constants:\n"
     "  c: {type: uint8, init: 3*random()}\n"
     "  d: {axis: y, init: 1 + y, boundary: nearest}\n"
     "  e: {axis: x, init: x, boundary: reflect}\n"
     "fields: {u: random(), old: u, heat: {type: float16}, count: {type: int8}}\n"
     "update: |\n"
     "  u' = (u[-2,0,0] + u[2,1,0] + u[0,-2,1] + u[1,0,-2] - old)*gain[c]/(4*d[0,1,0] + "
     "e[1,0,0]);\n"
     "  old' = u; heat' = heat + u*u; count' = count + 50;\n",
     {1, 1, 50}},
    /* Passes that are joined, with stages that have walls. */
    {"size: [70, 19]\nboundary: {x: nearest, y: 'fixed:0.5'}\nfields: {u: random()}\n"
     "update: {integrate: 'du/dt = laplace(u) - u*ddx(u);', method: heun, dt: 0.1}\n",
     {2, 2, 50}},
    /* Values that must reach the next lane in the iteration that computes them. */
    {"size: [70, 9, 11]\nboundary: fixed\nfields: {e: random(), h: random()}\n"
     "update: |\n"
     "  h' = h - 0.3*(e[1,0,0] - e[0,1,0] + e[0,0,1] - e)/(1 + e*e);\n"
     "  e' = e - 0.3*(h' - h'[-1,0,0] + h'[0,-1,0] - h'[0,0,-1]);\n",
     {2, 2, 50}},
    /* A checkerboard, at even and odd times. */
    {"size: [48, 14]\ntype: uint8\nfields: {s: random() < 0.5}\n"
     "update: |\n"
     "  ups = s[-1,0] + s[1,0] + s[0,-1] + s[0,1];\n"
     "  s' = (x + y + t) % 2 == 0 && 4*fast_random() < ups ? 1 - s : s;\n",
     {2, 1, 50}},
    /* Quotients of every size, and zeros of both signs. */
    {"size: [512, 200]\nfields: {u: {}}\n"
     "update: |\n"
     "  def any(r, s) = (r - 0.5)*pow(2, floor(s*290) - 163);\n"
     "  q = (random() < 0.1 ? 0*(random() - 0.5) : any(random(), random()))/any(random(), "
     "random());\n"
     "  u' = abs(q) < 3.4e38 ? q : q > 0 ? 1 : q < 0 ? 2 : 3;\n",
     {3, 1, 50}},
    /* The rest are only for a thorough run. First, other ways to write a checkerboard. */
    {"size: [33, 8, 9]\ntype: int32\nboundary: {x: fixed, y: periodic, z: nearest}\n"
     "fields: {s: {type: float32, init: 9*random()}}\n"
     "update: |\n"
     "  odd = (x - y) % 2; next = !((x + y + z + t) & 1) || x == 3 ? s[1,0,0] + s[0,0,-1] : s;\n"
     "  s' = ((x + z) % 2 != t % 2 ? next[0,1,0] : odd[-1,0,0] + odd[-2,1,0]) + (odd == 1);\n"},
    {"size: [300, 20]\nfields: {u: random()}\n"
     "update: |\n  f = u*u; u' = t % 2 ? f - f[-1,0] : 0.5*(u + u[0,1]);\n"},
    /* Fields that read each other's next values through walls. */
    {"size: [140, 9, 11]\ntype: float64\nboundary: fixed\nfields: {e: random(), h: random()}\n"
     "update:\n"
     "  - h' = h - 0.3*(e[1,0,0] - e[0,1,0] + e[0,0,1] - e);\n"
     "  - e' = e - 0.3*(h - h[-1,0,0] + h[0,-1,0] - h[0,0,-1]);\n"},
    {"size: [264, 50]\nsubnormals: flush\nboundary: {x: symmetric, y: periodic}\n"
     "fields: {u: 1e-36*random(), old: u}\n"
     "update: u' = (u[-3,0] + u[3,0] + u[0,3] - old)/9; old' = u;\n"},
    /* Extremes of negated integers, which NVIDIA's assembler must not see as such. */
    {"size: [70, 20]\ntype: int32\nparams: {p: 7}\nfields: {u: 99*random() - 50, v: u*u % 19}\n"
     "update: u' = max(max(-u, v), p) - u[1,0]; v' = min(min(-p, u), v) + v[0,1] % 9;\n"},
};

static const random_model_spec recipes[] = {
    {"float32", {131, 23}, 2, 1, .growth = RANDOM_INFINITE_ONCE, .wraps_alike = true},
    /* The rest are only for a thorough run. */
    {"float32", {260, 37}, 1, 2, .uses_all_features = true, .wraps_alike = true},
    {"float64", {66, 21}, 1, 1, .uses_all_features = true, .wraps_alike = true},
    {"uint8", {272, 18}, 2, 1, .wraps_alike = true},
    {"int32", {20, 9, 8}, 1, 1, .uses_all_features = true, .wraps_alike = true},
    {"float32", {68, 13, 11}, 1, 1, .growth = RANDOM_INFINITE_ONCE, .wraps_alike = true},
    {"float32", {523, 29}, 2, 1, .growth = RANDOM_OVERFLOWING, .wraps_alike = true},
    {"float32", {3, 2}, 1, 3, .is_periodic = true},
    {"float32", {24, 10, 9}, 1, 2, .wraps_alike = true},
};

static const random_model_spec batch_recipe = {
    "float32", {40, 12}, 1, 1, .growth = RANDOM_INFINITE_AT_PARAM, .wraps_alike = true};

/* Returns how many families took it. */
static size_t try_families(stencil_subject *s, planner_tunables tunables)
{
    size_t count = 0;
    for (uint32_t f = 0; planner_stencil_family_at(f); f++) {
        if (!planner_stencil_family_at(f)->takes_stages) continue;
        const bool is_for_gpu =
            planner_stencil_family_at(f)->suits(&(device_profile){.largest_group = 256});
        /* test_wavefront_differential.c has the CPU's. No GPU is given those, and NVIDIA's
         * assembler loses a minus sign in their loop bounds: see `opaque` in values.cl. */
        if (!is_for_gpu && !(options.is_thorough && device_describe(rule_trial_device())->is_cpu))
            continue;
        if (options.is_thorough)
            tunables =
                (planner_tunables){check_random(&s->random, 6), 1 + check_random(&s->random, 3),
                                   20U << check_random(&s->random, 4)};
        const bool is_portable = options.is_thorough && is_for_gpu && !check_random(&s->random, 3);
        const device_profile profile =
            rule_trial_profile(is_portable ? TRIAL_PORTABLE : TRIAL_NATIVE, 1);
        runtime_overrides tuning = {&profile, {f + 1, .tunables = tunables}};
        runtime_strategy strategy = tunables.depth > 1 ? RUNTIME_BLOCKED : RUNTIME_QUEUED;
        stencil_trial t;
        if (!stencil_trial_start_fitting(&t, s, tuning, strategy)) {
            tuning.config.tunables = (planner_tunables){.depth = 1};
            strategy = RUNTIME_QUEUED;
            if (!stencil_trial_start(&t, s, tuning, strategy)) continue;
        }
        stencil_trial_run(&t, s->recipe, strategy);
        count += is_for_gpu;
    }
    stencil_subject_free(s);
    return count;
}

static void written_models_match_the_reference(void **state)
{
    (void)state;
    const size_t count = options.is_thorough ? THOROUGH_ROUNDS * BASE_COUNT(written)
                         : options.is_small  ? 3
                                             : 5;
    for (size_t n = options.part; n < count; n += options.parts) {
        const written_model *model = &written[n % BASE_COUNT(written)];
        stencil_subject s = {&(random_model_spec){0}, check_seed() * 1000 + n, .count = 1};
        base_text_add(&s.yaml, "%s", model->yaml);
        stencil_subject_write(&s);
        if (!try_families(&s, model->tunables) && !rule_trial_is_weak())
            check_fail("no family took\n%s", model->yaml);
    }
}

static void random_models_match_the_reference(void **state)
{
    (void)state;
    if (options.is_small) skip();
    const size_t count =
        options.is_thorough ? 2 * (size_t)THOROUGH_ROUNDS * BASE_COUNT(recipes) : 1;
    size_t offers = 0, trials = 0;
    for (size_t n = options.part; n < count; n += options.parts, offers++) {
        stencil_subject s;
        stencil_subject_make(&s, &recipes[n % BASE_COUNT(recipes)], n, 1);
        trials += try_families(&s, (planner_tunables){2, 2, 50});
    }
    print_message("%zu of %zu models\n", trials, offers);
    assert_true(2 * trials >= offers); /* or declining them all would pass */
}

/* No member is so small that a mirror image would be mirrored again. */
static void every_member_of_a_batch_matches_its_own_run(void **state)
{
    (void)state;
    if (options.is_small) skip();
    stencil_subject s;
    stencil_subject_make(&s, &batch_recipe, options.part, MAX_MEMBERS);
    for (size_t i = 1; i < s.count; i++)
        for (int axis = 0; axis < 2; axis++)
            s.params[i].size[axis] += s.params[i].size[axis] ? 3 : 0;
    assert_true(try_families(&s, (planner_tunables){3, 1, 50}));
}

int main(int argc, char **argv)
{
    options = stencil_trial_begin(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_models_match_the_reference),
        cmocka_unit_test(random_models_match_the_reference),
        cmocka_unit_test(every_member_of_a_batch_matches_its_own_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
