/* The kernels that avoid subnormal numbers, by scaling or by flushing, against the reference, on
 * values that are subnormal, nearly so, of few bits so that ties are common, or large enough to
 * overflow when scaled. */
#include <float.h>
#include <math.h>

#include "backends/stencil/group.h"
#include "check.h"
#include "rule_trial.h"

enum { WIDTH = 128, MAX_CELLS = WIDTH * 64 };

static bool small;

/* Each result has a field of its own, so no error is lost in a later sum. */
static const char model_text[] =
    "boundary: {x: [antisymmetric, 'fixed:1e-39'], y: periodic}\n"
    "params: {p: 0.3}\n"
    "fields: {a: , b: , c: , product: , fused: , quotient: , whole: , other: , moved: }\n"
    "update: |\n"
    "  a' = a;\n"
    "  product' = c*c > 1e30 ? 1 : a*b;\n"
    "  fused' = a*b + c;\n"
    "  kept = p*b; moved' = kept[0,-1];\n"
    "  quotient' = b == 0 ? -a : a/b;\n"
    "  whole' = p*(a[1,0] + a[0,1] - 3*a) + c;\n"
    "  other' = a < c ? sqrt(abs(a - c)) : x%2 ? p*b : y%2 ? c*p + 1 : exp(-(x + 40*y)/3) + "
    "1e-30*1e-10*1e9 + b*1;\n";

/* 2^exponent is about the magnitude, and the value has few or many bits. */
static double draw(uint64_t *random, int exponent, int digits)
{
    const int bits = check_random(random, 2) ? digits : 1 + (int)check_random(random, 13);
    const uint64_t fraction =
        (uint64_t)check_random(random, 1 << 26) << 26 | check_random(random, 1 << 26);
    const double value =
        ldexp((double)((fraction | UINT64_C(1) << 52) >> (53 - bits)), exponent + 1 - bits);
    return (check_random(random, 16) ? value : 0) * (check_random(random, 2) ? -1 : 1);
}

/* One cell's a, b and c. Unless `large` is 0, a few have a c of about 2^large. */
static void draw_cell(uint64_t *random, core_type type, int large, double values[3])
{
    const bool is_wide = type == CORE_FLOAT64;
    const int digits = is_wide ? DBL_MANT_DIG : FLT_MANT_DIG,
              min = (is_wide ? DBL_MIN_EXP : FLT_MIN_EXP) - 1;
    const int near = min - digits + (int)check_random(random, 2 * (uint32_t)digits + 4);
    const int split = check_random(random, 4) ? (int)check_random(random, 5) - 2 : near / 2;
    values[0] = draw(random, near - split, digits);
    values[1] = draw(random, split, digits);
    values[2] = draw(random, min + 2 - (int)check_random(random, (uint32_t)digits), digits);
    if (!check_random(random, 3))
        values[2] = -values[0] * values[1] + (check_random(random, 2) ? values[2] : 0);
    if (!check_random(random, 16)) values[2] = draw(random, 0, digits);
    if (!check_random(random,
                      16)) { /* results that round to the smallest normal number, or just not */
        values[0] = ldexp(1 + ldexp(check_random(random, 4), 1 - digits), min);
        values[1] = check_random(random, 2) ? 1 - ldexp(check_random(random, 8), -digits)
                                            : 1 + ldexp(check_random(random, 4), 1 - digits);
        values[2] = 0;
    }
    if (!check_random(random, 32)) { /* a quotient of that kind */
        values[0] = ldexp(2 - ldexp(1, 1 - digits), min);
        values[1] = 2;
    }
    if (large && !check_random(random, 64)) values[2] = draw(random, large, digits);
}

static void fill(gridstep_sim *const sims[2], uint64_t *random, int large)
{
    static unsigned char arrays[3][MAX_CELLS * sizeof(double)];
    const core_model *model = sims[0]->job.model;
    const size_t size = core_type_size(model->type),
                 bytes = (size_t)core_array_cells(model, 0) * size;
    for (size_t at = 0; at < bytes; at += size) {
        double values[3];
        draw_cell(random, model->type, large, values);
        for (int i = 0; i < 3; i++)
            memcpy(arrays[i] + at, &(core_bits){core_bits_of(model->type, values[i])}, size);
    }
    for (int i = 0; i < 6; i++)
        check_ok(gridstep_sim_set_field(sims[i / 3], model->arrays[i % 3].name, arrays[i % 3],
                                        bytes, &err) == GRIDSTEP_OK);
}

static stencil_subnormals *subnormals_of(gridstep_sim *sim)
{
    return &((stencil_group *)sim->group->cells)->subnormals;
}

static void create(const char *text, runtime_overrides tuning, const char *strategy,
                   gridstep_sim *sims[2])
{
    check_ok(sim_create(GRIDSTEP_SIM_PARAMS(.text = text, .strategy = strategy), tuning, &sims[0],
                        &err));
    check_ok(sim_create(GRIDSTEP_SIM_PARAMS(.text = text, .device = "reference"),
                        (runtime_overrides){0}, &sims[1], &err));
}

static void step(gridstep_sim *const sims[2], uint64_t steps)
{
    for (int i = 0; i < 2; i++)
        check_ok(gridstep_sim_step(sims[i], steps, NULL, NULL, &err) == GRIDSTEP_OK);
}

static void every_operation_has_the_reference_s_bits(void **state)
{
    (void)state;
    static const struct {
        const char *keys, *strategy;
        const char *family;
        trial_features features;
    } cases[] = {
        {"type: float32", "queued", "stencil-direct"},
        {"type: float64", "queued", "stencil-cpu", TRIAL_PORTABLE},
        {"type: float32", "blocked", "stencil-cpu", TRIAL_AVX512},
        {"type: float32", "blocked", "stencil-box", TRIAL_PORTABLE},
        {"type: float32\nsubnormals: flush", "blocked", "stencil-box", TRIAL_PORTABLE},
        {"type: float32\nsubnormals: flush", "queued", "stencil-direct"},
        {"type: float64\nsubnormals: flush", "blocked", "stencil-block"},
    };
    for (size_t i = 0; i < (small ? 1 : BASE_COUNT(cases)); i++) {
        char *text = base_format("size: [%d, %d]\n%s\n%s", WIDTH, small ? 2 : MAX_CELLS / WIDTH,
                                 cases[i].keys, model_text);
        gridstep_sim *sims[2];
        const device_profile profile = rule_trial_profile(cases[i].features, 0);
        create(
            text,
            (runtime_overrides){.config = {rule_trial_family(cases[i].family), .tunables.depth = 2},
                                .profile = &profile},
            cases[i].strategy, sims);
        stencil_subnormals *subnormals = subnormals_of(sims[0]);
        subnormals->seconds_lost = INFINITY; /* as after a long run */
        const bool is_wide = sims[0]->job.model->type == CORE_FLOAT64;
        uint64_t random = check_seed() * 1000 + i;
        for (int round = 0; round < (small ? 2 : 24); round++) {
            /* Once scaled, the first overflows, and the second's square does in a comparison. */
            const int large[] = {0, is_wide ? 1000 : 120, 0, 40};
            fill(sims, &random, large[round % 4]);
            step(sims, 2);
            assert_true(subnormals->uses_scaled == subnormals->are_slow);
            rule_trial_compare_cells(cases[i].keys, sims[0], sims[1]);
        }
        for (int s = 0; s < 2; s++) gridstep_sim_destroy(sims[s]);
        free(text);
    }
}

/* The field decays into the subnormal range, stays there, and is then lifted out of it. */
static void scaled_kernels_run_only_while_they_are_needed(void **state)
{
    (void)state;
    if (small) skip();
    gridstep_sim *sims[2];
    create("size: [64, 48]\nparams: {source: 0}\nfields: {u: 'random()'}\n"
           "update: u' = 0.21*(u[-1,0] + u[1,0] + u[0,-1] + u[0,1]) + source;",
           (runtime_overrides){0}, "auto", sims);
    stencil_subnormals *subnormals = subnormals_of(sims[0]);
    for (int phase = 0; phase < 3; phase++) {
        subnormals->due = 0;
        step(sims, 600);
        assert_true(subnormals->uses_scaled == (phase == 1 && subnormals->are_slow));
        assert_true(phase || !subnormals->scaled);
        rule_trial_compare_cells("decay", sims[0], sims[1]);
        subnormals->seconds_lost = INFINITY;
        for (int s = 0; phase == 1 && s < 2; s++)
            check_ok(gridstep_sim_set_parameter(sims[s], "source", 1, &err) == GRIDSTEP_OK);
        step(sims, 1);
    }
    assert_int_equal(sims[0]->report.subnormal_steps, subnormals->are_slow ? 601 : 0);
    for (int s = 0; s < 2; s++) gridstep_sim_destroy(sims[s]);
}

int main(int argc, char **argv)
{
    small = argc == 2 && strcmp(argv[1], "--small") == 0;
    setenv("GRIDSTEP_SLOW_SUBNORMALS", "1", 1); /* on a GPU, this tests the plain kernels */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_has_the_reference_s_bits),
        cmocka_unit_test(scaled_kernels_run_only_while_they_are_needed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
