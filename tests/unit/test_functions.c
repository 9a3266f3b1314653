/* The language's functions, on the reference, against the C library's long double ones.
 * `test_functions --measure N` prints the worst errors among N arguments of each. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "backends/reference/evaluate.h"
#include "backends/reference/reference.h"
#include "base/numbers.h"
#include "check.h"
#include "compiler/language/functions.h"

typedef struct {
    double x, y;
} arguments;

typedef struct {
    const char *name;
    core_ref (*write)(core_code *code, core_ref x); /* NULL for two arguments, as is `judge` */
    long double (*judge)(long double x);
    arguments (*draw)(core_type type, uint64_t *seed);
    double max_ulp;
    uint64_t checksums[2]; /* in the order of `types` */
    core_ref (*write_two)(core_code *code, core_ref x, core_ref y);
    long double (*judge_two)(long double x, long double y);
} function;

static const core_type types[] = {CORE_FLOAT32, CORE_FLOAT64};

static uint64_t any_bits(uint64_t *seed)
{
    return reference_absorb((*seed)++, 0);
}

static double uniform(uint64_t *seed, double low, double high)
{
    return low + (high - low) * ldexp((double)(any_bits(seed) >> 11), -53);
}

/* Between -limit and limit, at any of several scales. */
static double scattered(uint64_t *seed, double limit, uint32_t octaves)
{
    const int octave = (int)(any_bits(seed) % octaves);
    return ldexp(uniform(seed, -limit, limit), -octave);
}

static double any_value(core_type type, uint64_t *seed)
{
    return core_value_of(type, any_bits(seed));
}

static double rounded(core_type type, double value)
{
    return core_value_of(type, core_bits_of(type, value));
}

static double exp_range(core_type type)
{
    return type == CORE_FLOAT32 ? 105 : 746;
}

static arguments draw_exp(core_type type, uint64_t *seed)
{
    if (any_bits(seed) % 8 == 0) return (arguments){any_value(type, seed)};
    return (arguments){scattered(seed, exp_range(type), 16)};
}

static arguments draw_log(core_type type, uint64_t *seed)
{
    switch (any_bits(seed) % 3) {
    case 0: return (arguments){fabs(any_value(type, seed))};
    case 1: return (arguments){uniform(seed, 0.25, 3)};
    default: return (arguments){1 + scattered(seed, 1, 24)};
    }
}

static arguments draw_angle(core_type type, uint64_t *seed)
{
    const double x = type == CORE_FLOAT32 ? scattered(seed, 1e6, 26) : scattered(seed, 1e14, 52);
    const bool is_near_zero = any_bits(seed) % 4 == 0;
    return (arguments){is_near_zero ? trunc(x / M_PI_2) * M_PI_2 : x};
}

/* The exponent is aimed so that results cover the type's whole range. */
static arguments draw_pow(core_type type, uint64_t *seed)
{
    const double x = rounded(type, draw_log(type, seed).x);
    const double y = scattered(seed, exp_range(type), 4) / log(x);
    return any_bits(seed) % 4 ? (arguments){x, y} : (arguments){-x, round(y)};
}

static arguments draw_sine(core_type type, uint64_t *seed)
{
    switch (any_bits(seed) % 4) {
    case 0: return (arguments){any_value(type, seed)};
    case 1: return (arguments){copysign(1, uniform(seed, -1, 1)) + scattered(seed, 1, 53)};
    default: return (arguments){scattered(seed, 1, 3)};
    }
}

static arguments draw_moderate(core_type type, uint64_t *seed)
{
    return (arguments){any_bits(seed) % 4 ? scattered(seed, 8, 5) : any_value(type, seed)};
}

/* Both coordinates matter only if they are of like size, which may be any size. */
static arguments draw_point(core_type type, uint64_t *seed)
{
    const double x = draw_moderate(type, seed).x;
    return (arguments){x, any_bits(seed) % 4 ? x * scattered(seed, 4, 5) : any_value(type, seed)};
}

/* Many are halves, or next to one. */
static arguments draw_halves(core_type type, uint64_t *seed)
{
    const double half = trunc(scattered(seed, 0x1p55, 56)) / 2;
    const core_bits bits = core_bits_of(type, half) + any_bits(seed) % 3 - 1;
    return (arguments){any_bits(seed) % 4 ? core_value_of(type, bits) : any_value(type, seed)};
}

static long double numpy_sign(long double x)
{
    return isnan(x) ? x : (long double)((x > 0) - (x < 0));
}

// clang-format off
static const function functions[] = {
    {"exp", language_exp, expl, draw_exp, 1.5, {0xAC518E931E3DFFB0, 0x42D348C20BF17A3C}},
    {"log", language_log, logl, draw_log, 1.5, {0xA19530D91103F67B, 0xFF9AD122205A70F4}},
    {"sin", language_sin, sinl, draw_angle, 2, {0x18F0AA94207A2F14, 0x3522BB25388354DE}},
    {"cos", language_cos, cosl, draw_angle, 2, {0x620B7A6FE211B9F2, 0xE208F38CB1DE3AE1}},
    {"tanh", language_tanh, tanhl, draw_exp, 3, {0x567C241E6205EB32, 0x4F6860819A440AA1}},
    {"pow", NULL, NULL, draw_pow, 2, {0xF8AAF9805A358AC8, 0x0C1976FDFEC37CBA},
     language_pow, powl},
    {"tan", language_tan, tanl, draw_angle, 4, {0xBF3351F379C31C7E, 0x407BA7FBB7EE82C2}},
    {"asin", language_asin, asinl, draw_sine, 2.5, {0x3639323FCC6DA8E4, 0x6792035CB3623C1F}},
    {"acos", language_acos, acosl, draw_sine, 2, {0x8C40AFC4C2AF4317, 0x0D3A585336CE7E50}},
    {"atan", language_atan, atanl, draw_moderate, 2, {0x7A27C437182942BE, 0xF6B20CBEF7A67321}},
    {"sinh", language_sinh, sinhl, draw_exp, 2, {0x4AF0216982DC22AD, 0xCEC4E7F8483DFB73}},
    {"cosh", language_cosh, coshl, draw_exp, 2, {0x5C394186D34C9924, 0xB6DAA12C423CC30C}},
    {"erf", language_erf, erfl, draw_moderate, 1.5, {0x6760DD461B6F1627, 0x214CE43392DEBA8C}},
    {"ceil", language_ceil, ceill, draw_halves, 0, {0xDE89241860A90A5C, 0x24F503D3B4CA90A0}},
    {"round", language_round, rintl, draw_halves, 0, {0x44FA5BCBDFE3DB91, 0x5339C0D123C96788}},
    {"sign", language_sign, numpy_sign, draw_moderate, 0, {0xAB8CE41DFADB248D, 0x64319D2E3F0F0D3F}},
    {"atan2", NULL, NULL, draw_point, 2, {0xD884B1A69600932C, 0x613C46F63B697645},
     language_atan2, atan2l},
    {"hypot", NULL, NULL, draw_point, 1.5, {0x324DFE6D541FBC76, 0x410B53AE1D837251},
     language_hypot, hypotl},
};
// clang-format on
static const function *const power = &functions[5];

/* A function of two parameters. */
typedef struct {
    const function *function;
    core_model model;
    core_param params[2];
    core_ref result;
    reference_evaluator evaluator;
} subject;

/* The exponent is a literal unless `literal` is 0. */
static subject *subject_make(const function *f, core_type type, int literal)
{
    subject *s = calloc(1, sizeof *s);
    if (!s) check_fail("out of memory");
    s->function = f;
    s->model.type = type;
    s->model.params = s->params;
    core_code *code = &s->model.code;
    const core_ref x = core_code_add(code, (core_node){CORE_PARAM, type, .index = 0});
    const core_ref y = literal ? core_code_integer(code, type, literal)
                               : core_code_add(code, (core_node){CORE_PARAM, type, .index = 1});
    s->result = f->write ? f->write(code, x) : f->write_two(code, x, y);
    check_ok(reference_evaluator_make(&s->evaluator, code, &s->result, 1, &err));
    return s;
}

static void subject_free(subject *s)
{
    reference_evaluator_free(&s->evaluator);
    core_code_free(&s->model.code);
    free(s);
}

static double call_with_bits(subject *s, core_bits x, core_bits y)
{
    static reference_state state;
    state.model = &s->model;
    s->model.params[0].bits = x;
    s->model.params[1].bits = y;
    reference_evaluate(&s->evaluator, &state, (int64_t[]){0, 0, 0}, 1);
    return core_value_of(s->model.type, s->evaluator.values[s->result][0]);
}

static double call(subject *s, arguments at)
{
    return call_with_bits(s, core_bits_of(s->model.type, at.x), core_bits_of(s->model.type, at.y));
}

/* In units of the last place of the true value; infinite for a wrong sign or kind of value. */
static double error_at(subject *s, arguments at)
{
    const core_type type = s->model.type;
    const double x = rounded(type, at.x), y = rounded(type, at.y), got = call(s, at);
    const function *f = s->function;
    const long double truth = f->judge ? f->judge(x) : f->judge_two(x, y);
    if (isnan(truth) || isnan(got)) return isnan(truth) && isnan(got) ? 0 : INFINITY;
    if (!signbit(truth) != !signbit(got)) return INFINITY;
    if (truth == 0 || isinf(truth)) return truth == got ? 0 : INFINITY;

    const bool is_single = type == CORE_FLOAT32;
    const long double top = ldexpl(1, is_single ? FLT_MAX_EXP : DBL_MAX_EXP);
    const long double size = fminl(fabsl(truth), top);
    const int exponent = ilogbl(fmaxl(size, is_single ? FLT_MIN : DBL_MIN));
    const int digits = is_single ? FLT_MANT_DIG : DBL_MANT_DIG;
    return (double)ldexpl(fabsl(fminl(fabs(got), top) - size), digits - 1 - exponent);
}

static void check_accuracy(subject *s, arguments at, double max_ulp)
{
    const double error = error_at(s, at);
    if (error > max_ulp)
        check_fail("%s %s(%a, %a) = %a is off by %g ulp", core_type_name(s->model.type),
                   s->function->name, at.x, at.y, call(s, at), error);
}

static void for_each_subject(void (*visit)(subject *s))
{
    for (size_t f = 0; f < BASE_COUNT(functions); f++) {
        for (size_t t = 0; t < BASE_COUNT(types); t++) {
            subject *s = subject_make(&functions[f], types[t], 0);
            visit(s);
            subject_free(s);
        }
    }
}

static void check_random_arguments(subject *s)
{
    uint64_t seed = check_seed() << 32;
    for (int i = 0; i < 30000; i++)
        check_accuracy(s, s->function->draw(s->model.type, &seed), s->function->max_ulp);
}

static void errors_are_within_their_bounds(void **state)
{
    (void)state;
    for_each_subject(check_random_arguments);
}

static void check_zeros(subject *s)
{
    if (s->function->draw != draw_angle || s->model.type != CORE_FLOAT32) return;
    const int stride = s->function->write == language_tan ? 1 : 2;
    for (int k = s->function->write == language_cos; k * M_PI_2 <= 1e6; k += stride)
        check_accuracy(s, (arguments){k * M_PI_2}, s->function->max_ulp);
}

static void float32_is_accurate_at_every_zero_and_pole(void **state)
{
    (void)state;
    for_each_subject(check_zeros);
}

static void check_special_arguments(subject *s)
{
    const bool is_single = s->model.type == CORE_FLOAT32;
    const double least = is_single ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double normal = is_single ? FLT_MIN : DBL_MIN, most = is_single ? FLT_MAX : DBL_MAX;
    const double last_odd = is_single ? 0x1p24 - 1 : 0x1p53 - 1;
    const double sizes[] = {0,
                            least,
                            3 * least,
                            normal,
                            0.5,
                            1,
                            1.5,
                            2,
                            3,
                            1000,
                            -log(least),
                            log(most),
                            last_odd,
                            most,
                            INFINITY,
                            NAN,
                            log(most) + 0.69,
                            log(most) + 0.7,
                            0.6 * most,
                            0.7 * most};
    for (size_t i = 0; i < 2 * BASE_COUNT(sizes); i++) {
        const double x = i % 2 ? -sizes[i / 2] : sizes[i / 2];
        if (s->function->draw == draw_angle && isfinite(x) && fabs(x) > 1e6) continue;
        for (size_t j = 0; j < 2 * BASE_COUNT(sizes); j++)
            check_accuracy(s, (arguments){x, j % 2 ? -sizes[j / 2] : sizes[j / 2]},
                           s->function->max_ulp);
    }
}

static void special_cases_are_those_of_c(void **state)
{
    (void)state;
    for_each_subject(check_special_arguments);
}

static void check_nans(subject *s)
{
    const core_type type = s->model.type;
    const core_bits quiet = core_bits_of(type, NAN), one = core_bits_of(type, 1);
    uint64_t seed = check_seed() << 32;
    for (int i = 0; i < 1000; i++) {
        const core_bits nan = quiet | any_bits(&seed) >> (type == CORE_FLOAT32 ? 32 : 0);
        assert_true(isnan(call_with_bits(s, nan, one)));
        if (s->function->write_two)
            assert_true(isnan(call_with_bits(s, core_bits_of(type, 2), nan)));
        if (s->function != power) continue;
        assert_true(isnan(call_with_bits(s, core_bits_of(type, -1), nan)));
        assert_true(call_with_bits(s, nan, 0) == 1 && call_with_bits(s, one, nan) == 1);
    }
}

static void the_bits_of_a_nan_do_not_matter(void **state)
{
    (void)state;
    for_each_subject(check_nans);
}

static void check_bounded(subject *s)
{
    const function *f = s->function;
    if (f->draw != draw_angle && f->write != language_tanh && f->write != language_erf) return;
    const double bound = f->write == language_tan ? DBL_MAX : 1;
    uint64_t seed = check_seed() << 32;
    for (int i = 0; i < 20000; i++) {
        const double x = i % 2 ? any_value(s->model.type, &seed) : scattered(&seed, 1e20, 64);
        if (isfinite(x)) assert_true(fabs(call(s, (arguments){x})) <= bound);
    }
}

static void tan_is_finite_and_bounded_functions_never_pass_one(void **state)
{
    (void)state;
    for_each_subject(check_bounded);
}

static void exact_results_are_exact(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        arguments at;
        double result;
    } cases[] = {
        {"erf", {6}, 1},
        {"erf", {-INFINITY}, -1},
        {"cosh", {0}, 1},
        {"asin", {1}, M_PI_2},
        {"acos", {-1}, M_PI},
        {"acos", {0}, M_PI_2},
        {"atan", {1}, M_PI_4},
        {"atan", {INFINITY}, M_PI_2},
        {"atan2", {0, -0.0}, M_PI},
        {"atan2", {-3, 0}, -M_PI_2},
        {"hypot", {3, -4}, 5},
        {"hypot", {0, -0.1}, 0.1},
    };
    for (size_t i = 0; i < BASE_COUNT(cases); i++) {
        const function *f = functions;
        while (strcmp(f->name, cases[i].name) != 0) f++;
        for (size_t t = 0; t < BASE_COUNT(types); t++) {
            subject *s = subject_make(f, types[t], 0);
            const double got = call(s, cases[i].at);
            if (got != rounded(types[t], cases[i].result))
                check_fail("%s %s(%g) = %a", core_type_name(types[t]), f->name, cases[i].at.x, got);
            subject_free(s);
        }
    }
}

static void check_types(subject *s)
{
    const core_code *code = &s->model.code;
    for (size_t i = 0; i < code->count; i++)
        if (code->nodes[i].type != CORE_BOOL)
            assert_int_equal(core_type_size(code->nodes[i].type), core_type_size(s->model.type));
}

static void float32_needs_no_wider_type(void **state)
{
    (void)state;
    for_each_subject(check_types);
}

static void small_literal_exponents_multiply(void **state)
{
    (void)state;
    static const double max_ulp[] = {0, 0.501, 1.5, 2};
    uint64_t seed = check_seed() << 32;
    for (size_t t = 0; t < BASE_COUNT(types); t++) {
        for (int n = 1; n <= 4; n++) {
            subject *s = subject_make(power, types[t], n);
            for (int i = 0; i < 5000; i++)
                check_accuracy(s, (arguments){any_value(types[t], &seed), n}, max_ulp[n - 1]);
            subject_free(s);
        }
    }
}

static void small_whole_powers_are_exact(void **state)
{
    (void)state;
    for (size_t t = 0; t < BASE_COUNT(types); t++) {
        subject *s = subject_make(power, types[t], 0);
        for (int base = 2; base <= 100; base++)
            for (int n = 0, exact = 1; exact < 1 << 24; n++, exact *= base)
                check_accuracy(s, (arguments){base, n}, 0);
        subject_free(s);
    }
}

/* The arguments come from exact arithmetic alone, so that they do not depend on the C library. */
static void check_checksum(subject *s)
{
    const core_type type = s->model.type;
    uint64_t seed = 0, checksum = 0;
    for (int i = 0; i < 10000; i++) {
        const double x = i % 4 ? scattered(&seed, 1000, 16) : any_value(type, &seed);
        const double got = call(s, (arguments){x, scattered(&seed, 30, 8)});
        checksum = reference_absorb(checksum, isnan(got) ? 1 : core_bits_of(type, got));
    }
    if (checksum != s->function->checksums[type == CORE_FLOAT64])
        check_fail("%s %s has the checksum 0x%016" PRIX64, core_type_name(type), s->function->name,
                   checksum);
}

static void results_never_change(void **state)
{
    (void)state;
    for_each_subject(check_checksum);
}

static void measure(uint64_t count)
{
    for (size_t f = 0; f < BASE_COUNT(functions); f++) {
        for (size_t t = 0; t < BASE_COUNT(types); t++) {
            subject *s = subject_make(&functions[f], types[t], 0);
            uint64_t seed = check_seed() << 32;
            double worst = 0;
            for (uint64_t i = 0; i < count; i++)
                worst = fmax(worst, error_at(s, functions[f].draw(types[t], &seed)));
            int operations = 0;
            for (size_t i = 0; i < s->model.code.count; i++)
                operations += core_arity(s->model.code.nodes[i].op) > 0;
            printf("%-5s %s  %.2f ulp  %d operations\n", functions[f].name,
                   core_type_name(types[t]), worst, operations);
            subject_free(s);
        }
    }
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--measure") == 0) {
        measure(strtoull(argv[2], NULL, 10));
        return 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_within_their_bounds),
        cmocka_unit_test(float32_is_accurate_at_every_zero_and_pole),
        cmocka_unit_test(special_cases_are_those_of_c),
        cmocka_unit_test(the_bits_of_a_nan_do_not_matter),
        cmocka_unit_test(tan_is_finite_and_bounded_functions_never_pass_one),
        cmocka_unit_test(exact_results_are_exact),
        cmocka_unit_test(float32_needs_no_wider_type),
        cmocka_unit_test(small_literal_exponents_multiply),
        cmocka_unit_test(small_whole_powers_are_exact),
        cmocka_unit_test(results_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
