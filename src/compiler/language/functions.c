/* Each function reduces its argument to a short range, and uses a polynomial there. Devices differ
 * in the sign and payload of a NaN, so whatever is made from a NaN's bits is either dropped by a
 * select or ends in a NaN. Any change here changes users' hashes. */
#include "compiler/language/functions.h"

#include <math.h>

#include "compiler/language/real.h"

/* The sum of two reals, which holds about twice the digits of one. */
typedef struct {
    core_ref high, low;
} pair;

/* Needs a to be 0, or no smaller in magnitude than b. */
static pair exact_sum(real_writer w, core_ref a, core_ref b)
{
    const core_ref high = plus(w, a, b);
    return (pair){high, plus(w, minus(w, a, high), b)};
}

static pair exact_product(real_writer w, core_ref a, core_ref b)
{
    const core_ref high = times(w, a, b);
    return (pair){high, fused(w, a, b, unary(w, CORE_NEG, high))};
}

/* A whole number as a real, and as the low bits of an integer. */
typedef struct {
    core_ref real, bits;
} whole;

/* The whole number nearest to x * factor: the sum lies where reals are spaced 1 apart. */
static whole nearest_whole(real_writer w, core_ref x, double factor)
{
    const core_ref shifter = number(w, ldexp(1.5, w.format->fraction_bits));
    const core_ref sum = fused(w, x, number(w, factor), shifter);
    return (whole){minus(w, sum, shifter), to_bits(w, sum)};
}

static core_ref into_exponent(real_writer w, core_ref bits)
{
    return binary(w, CORE_SHIFT_LEFT, bits, integer(w, w.format->fraction_bits));
}

static core_ref power_of_two(real_writer w, core_ref bits)
{
    return from_bits(w, plus(w, into_exponent(w, bits), bits_of(w, 1)));
}

/* Keeps a NaN. */
static core_ref at_most(real_writer w, core_ref x, double limit)
{
    return choose(w, is_above(w, x, limit), number(w, limit), x);
}

/* 2^k * (1 + excess) */
typedef struct {
    core_ref k_bits, excess;
} exponential;

/* e^(x + *tail), where the tail is tiny or NULL. */
static exponential reduced_exp(real_writer w, core_ref x, const core_ref *tail)
{
    const whole k = nearest_whole(w, x, M_LOG2E);
    const core_ref high = fused(w, k.real, number(w, -w.format->ln2[0]), x); /* exact */
    const core_ref rest = number(w, -w.format->ln2[1]);
    const core_ref low = tail ? fused(w, k.real, rest, *tail) : times(w, k.real, rest);
    const core_ref r = plus(w, high, low);
    const core_ref curve = language_polynomial(w, &w.format->exp, r);
    return (exponential){k.bits, plus(w, high, fused(w, times(w, r, r), curve, low))};
}

/* 2^k may be out of range, and its two halves never are. */
static core_ref value_of(real_writer w, exponential e)
{
    const core_ref half = binary(w, CORE_SHIFT_RIGHT, e.k_bits, integer(w, 1));
    const core_ref scale = power_of_two(w, half);
    return times(w, fused(w, e.excess, scale, scale), power_of_two(w, minus(w, e.k_bits, half)));
}

static core_ref full_exp(real_writer w, core_ref x, const core_ref *tail)
{
    const double limit = w.format->exp_limit;
    x = choose(w, is_below(w, x, -limit), number(w, -limit), at_most(w, x, limit));
    return value_of(w, reduced_exp(w, x, tail));
}

core_ref language_exp(core_code *code, core_ref x)
{
    return full_exp(language_writer_for(code, x), x, NULL);
}

/* tanh |x| = g / (g + 2), where g = e^(2|x|) - 1 is found without cancellation. */
core_ref language_tanh(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    const core_ref size = at_most(w, unary(w, CORE_ABS, x), w.format->tanh_limit);
    const exponential e = reduced_exp(w, plus(w, size, size), NULL);
    const core_ref scale = power_of_two(w, e.k_bits);
    const core_ref g = fused(w, scale, e.excess, minus(w, scale, number(w, 1)));
    return language_with_sign(w, binary(w, CORE_DIV, g, plus(w, g, number(w, 2))), x);
}

/* e^size / 2 plus or minus its inverse / 4. Halving first keeps the last finite results finite. */
static core_ref hyperbolic(real_writer w, core_op op, core_ref size)
{
    exponential e = reduced_exp(w, at_most(w, size, w.format->exp_limit), NULL);
    e.k_bits = minus(w, e.k_bits, integer(w, 1));
    const core_ref half = value_of(w, e);
    return binary(w, op, half, binary(w, CORE_DIV, number(w, 0.25), half));
}

core_ref language_cosh(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    return hyperbolic(w, CORE_ADD, unary(w, CORE_ABS, x));
}

/* Below 1 the difference of exponentials would cancel. */
core_ref language_sinh(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    const core_ref size = unary(w, CORE_ABS, x), z = times(w, size, size);
    const core_ref curve = language_polynomial(w, &w.format->sinh, z);
    const core_ref near = fused(w, times(w, size, z), curve, size);
    const core_ref far = hyperbolic(w, CORE_SUB, size);
    return language_with_sign(w, choose(w, is_below(w, size, 1), near, far), x);
}

core_ref language_erf(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    const core_ref size = at_most(w, unary(w, CORE_ABS, x), w.format->erf_limit);
    const core_ref curve = language_polynomial(w, &w.format->erf, times(w, size, size));
    const core_ref near = fused(w, size, curve, size);

    const core_ref past_one = minus(w, size, number(w, 1));
    const exponential e =
        reduced_exp(w, language_polynomial(w, &w.format->log_erfc, past_one), NULL);
    const core_ref scale = power_of_two(w, e.k_bits);
    const core_ref far = minus(w, number(w, 1), fused(w, e.excess, scale, scale));
    return language_with_sign(w, choose(w, is_below(w, size, 1), near, far), x);
}

/* A positive number as 2^k * m, with m within a factor of sqrt(2) of 1. Then log m = 2 atanh s. */
typedef struct {
    core_ref k, m;
    core_ref f, d, s; /* m - 1, which is exact; m + 1; and f / d */
} logarithm;

static logarithm reduced_log(real_writer w, core_ref x)
{
    const int shift = w.format->fraction_bits;
    const core_ref is_tiny = is_below(w, x, w.format->min_normal);
    const core_ref bits =
        to_bits(w, choose(w, is_tiny, times(w, x, number(w, ldexp(1, shift))), x));
    const core_ref exponent =
        binary(w, CORE_SHIFT_RIGHT, minus(w, bits, bits_of(w, M_SQRT1_2)), integer(w, shift));
    const core_ref k = core_code_add(w.code, (core_node){CORE_CONVERT, w.format->real, {exponent}});
    const core_ref m = from_bits(w, minus(w, bits, into_exponent(w, exponent)));
    const core_ref f = minus(w, m, number(w, 1)), d = plus(w, m, number(w, 1));
    return (logarithm){choose(w, is_tiny, minus(w, k, number(w, shift)), k), m, f, d,
                       binary(w, CORE_DIV, f, d)};
}

/* Corrects log x where x is 0, infinite or NaN. */
static core_ref with_log_limits(real_writer w, core_ref x, core_ref value)
{
    return choose(w, equals(w, x, 0), number(w, -INFINITY),
                  choose(w, is_below(w, x, INFINITY), value, x));
}

core_ref language_log(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    const logarithm l = reduced_log(w, x);
    const core_ref z = times(w, l.s, l.s);
    /* 2s = f - s f, which makes the leading term exact. */
    const core_ref curve =
        fused(w, z, language_polynomial(w, &w.format->log, z), unary(w, CORE_NEG, l.f));
    core_ref sum = fused(w, l.s, curve, l.f);
    for (int i = 1; i >= 0; i--) sum = fused(w, l.k, number(w, w.format->ln2[i]), sum);
    return choose(w, is_below(w, x, 0), number(w, NAN), with_log_limits(w, x, sum));
}

/* 2 atanh s - 2s, which is s^3 (2/3 + ...). */
static pair atanh_tail(real_writer w, core_ref s)
{
    const pair z = exact_product(w, s, s);
    pair cube = exact_product(w, s, z.high);
    cube.low = fused(w, s, z.low, cube.low);

    const core_ref curve = language_polynomial(w, &w.format->fine_log, z.high);
    const core_ref first = number(w, w.format->two_thirds[0]);
    const core_ref factor = fused(w, z.high, curve, first);
    const core_ref factor_low = plus(w, fused(w, z.high, curve, minus(w, first, factor)),
                                     number(w, w.format->two_thirds[1]));

    const pair tail = exact_product(w, cube.high, factor);
    return (pair){tail.high, fused(w, cube.high, factor_low, fused(w, cube.low, factor, tail.low))};
}

/* log x for x >= 0, with the ten or so extra bits that pow loses when it multiplies by y. */
static pair fine_log(real_writer w, core_ref x)
{
    const logarithm l = reduced_log(w, x);
    /* The rounding error of s is residue / d, and the slope of 2 atanh s is d^2 / 2m. */
    const core_ref d_low = minus(w, l.m, minus(w, l.d, number(w, 1)));
    const core_ref negated = unary(w, CORE_NEG, l.s);
    const core_ref residue = fused(w, negated, d_low, fused(w, negated, l.d, l.f));
    const core_ref slope = binary(w, CORE_DIV, l.d, plus(w, l.m, l.m));

    const pair tail = atanh_tail(w, l.s);
    const pair of_m = exact_sum(w, plus(w, l.s, l.s), tail.high);
    const pair of_k = exact_product(w, l.k, number(w, w.format->ln2[0]));
    const pair sum = exact_sum(w, of_k.high, of_m.high);
    const core_ref m_low = plus(w, fused(w, residue, slope, tail.low), of_m.low);
    const core_ref k_low = fused(w, l.k, number(w, w.format->ln2[1]), of_k.low);
    return (pair){with_log_limits(w, x, sum.high), plus(w, plus(w, m_low, k_low), sum.low)};
}

/* x^y for x >= 0. */
static core_ref positive_pow(real_writer w, core_ref x, core_ref y)
{
    const pair log_x = fine_log(w, x);
    const pair power = exact_product(w, y, log_x.high);
    const core_ref in_range = is_below(w, unary(w, CORE_ABS, power.high), w.format->exp_limit);
    const core_ref tail = choose(w, in_range, fused(w, y, log_x.low, power.low), number(w, 0));
    /* These give 1 even if the other argument is infinite or NaN. */
    const core_ref is_one = binary(w, CORE_OR, equals(w, x, 1), equals(w, y, 0));
    return full_exp(w, choose(w, is_one, number(w, 0), power.high), &tail);
}

static core_ref has_fraction(real_writer w, core_ref x)
{
    return binary(w, CORE_NOT_EQUAL, unary(w, CORE_FLOOR, x), x);
}

static bool is_literal(real_writer w, core_ref x, double value)
{
    if (w.code->failure) return false;
    const core_node *node = &w.code->nodes[x];
    return node->op == CORE_LITERAL && node->bits == core_bits_of(w.format->real, value);
}

enum { MAX_FACTORS = 4 };

static core_ref small_pow(real_writer w, core_ref x, int factors)
{
    if (factors == 1) return x;
    const core_ref square = times(w, x, x);
    return factors == 2 ? square : times(w, square, factors == 3 ? x : square);
}

static core_ref any_pow(real_writer w, core_ref x, core_ref y)
{
    const core_ref size = positive_pow(w, unary(w, CORE_ABS, x), y);
    const core_ref is_not_even = has_fraction(w, times(w, y, number(w, 0.5)));
    const core_ref if_whole = choose(w, is_not_even, language_with_sign(w, size, x), size);
    const core_ref has_no_root = binary(w, CORE_AND, is_below(w, x, 0), is_above(w, x, -INFINITY));
    return choose(w, has_fraction(w, y), choose(w, has_no_root, number(w, NAN), size), if_whole);
}

/* A small whole exponent gives a product, whether it is written as a number or comes from nx. */
core_ref language_pow(core_code *code, core_ref x, core_ref y)
{
    const real_writer w = language_writer_for(code, x);
    for (int n = 1; n <= MAX_FACTORS; n++)
        if (is_literal(w, y, n)) return small_pow(w, x, n);
    core_ref power = any_pow(w, x, y);
    if (code->failure || !code->nodes[y].is_settled || code->nodes[y].op == CORE_LITERAL)
        return power;
    for (int n = 1; n <= MAX_FACTORS; n++)
        power = choose(w, equals(w, y, n), small_pow(w, x, n), power);
    return power;
}

static core_ref has_bit(real_writer w, core_ref bits, int64_t bit)
{
    return binary(w, CORE_NOT_EQUAL, binary(w, CORE_AND, bits, integer(w, bit)), integer(w, 0));
}

/* An angle as k pi/2 + r, with the sine and cosine of r. */
typedef struct {
    core_ref k_bits, sine, cosine;
} angle;

static angle reduced_angle(real_writer w, core_ref x)
{
    const whole k = nearest_whole(w, x, M_2_PI);
    core_ref r = x;
    for (int i = 0; i < 3; i++) r = fused(w, k.real, number(w, -w.format->half_pi[i]), r);
    /* Far past the accurate range r can be anything, and the polynomials must not see that. */
    r = choose(w, is_above(w, unary(w, CORE_ABS, r), 1), number(w, 0), r);

    const core_ref z = times(w, r, r);
    const core_ref sine = fused(w, times(w, r, z), language_polynomial(w, &w.format->sin, z), r);
    const core_ref cosine = fused(w, z, language_polynomial(w, &w.format->cos, z), number(w, 1));
    return (angle){.k_bits = k.bits, .sine = sine, .cosine = cosine};
}

/* sin x or cos x. The two share most of their nodes. */
static core_ref sinusoid(real_writer w, core_ref x, bool is_cosine)
{
    const angle a = reduced_angle(w, x);
    const core_ref quarter = is_cosine ? plus(w, a.k_bits, integer(w, 1)) : a.k_bits;
    const core_ref value = choose(w, has_bit(w, quarter, 1), a.cosine, a.sine);
    return choose(w, has_bit(w, quarter, 2), unary(w, CORE_NEG, value), value);
}

core_ref language_sin(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    return choose(w, equals(w, x, 0), x, sinusoid(w, x, false)); /* keeps the sign of a zero */
}

core_ref language_cos(core_code *code, core_ref x)
{
    return sinusoid(language_writer_for(code, x), x, true);
}

core_ref language_tan(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    const angle a = reduced_angle(w, x);
    /* No number is a pole, but far past the accurate range one may seem to be. */
    const core_ref inverts = binary(w, CORE_AND, has_bit(w, a.k_bits, 1),
                                    binary(w, CORE_NOT_EQUAL, a.sine, number(w, 0)));
    const core_ref above = choose(w, inverts, unary(w, CORE_NEG, a.cosine), a.sine);
    const core_ref below = choose(w, inverts, a.sine, a.cosine);
    return choose(w, equals(w, x, 0), x, binary(w, CORE_DIV, above, below));
}
