#include "backends/reference/fft.h"

#include <float.h>
#include <math.h>

/* ---- Arithmetic ---- */

static double min_normal(core_type type)
{
    return type == CORE_FLOAT32 ? FLT_MIN : DBL_MIN;
}

double reference_round(reference_rounding rounding, double value)
{
    if (rounding.type == CORE_FLOAT32) value = (float)value;
    return rounding.flushes && fabs(value) < min_normal(rounding.type) ? copysign(0, value) : value;
}

static double fused(core_type type, double a, double b, double c)
{
    return type == CORE_FLOAT32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
}

/* Twice a result at the edge of the normal numbers has all its places, and so tells whether it is
 * to become 0. */
double reference_fma(reference_rounding rounding, double a, double b, double c)
{
    const double result = fused(rounding.type, a, b, c), limit = min_normal(rounding.type);
    const bool vanishes = rounding.flushes && fabs(result) <= limit &&
                          fabs(fused(rounding.type, 2 * a, b, 2 * c)) < 2 * limit;
    return vanishes ? copysign(0, result) : result;
}

/* a + sign*b. A sum of two float32 that is rounded to a double first rounds the same. */
static reference_complex sum(reference_rounding rounding, reference_complex a, double sign,
                             reference_complex b)
{
    return (reference_complex){reference_round(rounding, a.real + sign * b.real),
                               reference_round(rounding, a.imaginary + sign * b.imaginary)};
}

reference_complex reference_product(reference_rounding rounding, reference_complex a,
                                    reference_complex b)
{
    const double p = reference_fma(rounding, a.imaginary, b.imaginary, -0.0);
    const double q = reference_fma(rounding, a.imaginary, b.real, -0.0);
    return (reference_complex){reference_fma(rounding, a.real, b.real, -p),
                               reference_fma(rounding, a.real, b.imaginary, q)};
}

/* ---- Twiddle factors ---- */

/* The cosine and sine of at most an eighth of a turn, by Taylor's series, since libraries differ in
 * their last bit. */
static reference_complex on_circle(double half_turns)
{
    const double angle = M_PI * half_turns, square = angle * angle;
    double cosine = 1, sine = 1;
    for (int n = 20; n; n -= 2) {
        cosine = 1 - cosine * square / (n * (n - 1));
        sine = 1 - sine * square / (n * (n + 1));
    }
    return (reference_complex){cosine, sine * angle};
}

reference_complex reference_twiddle(int64_t entry)
{
    int64_t n = 1;
    while (2 * n <= entry) n *= 2;
    const double half_turns = fabs((double)(entry - n)) / (double)n;
    const double acute = fmin(half_turns, 1 - half_turns);
    const reference_complex near = on_circle(fmin(acute, 0.5 - acute));
    const double cosine = acute > 0.25 ? near.imaginary : near.real;
    const double sine = acute > 0.25 ? near.real : near.imaginary;
    return (reference_complex){half_turns > 0.5 ? -cosine : cosine, -sine};
}

/* ---- The transform ---- */

/* The factors 1 and -i of the last two levels are exact, so they take no arithmetic. */
static reference_complex rotated(reference_rounding rounding, reference_complex value,
                                 const reference_complex *twiddles, int64_t entry, bool is_inverse)
{
    const double sign = is_inverse ? -1 : 1;
    if (entry < 3) return value;
    if (entry == 3) return (reference_complex){sign * value.imaginary, -sign * value.real};
    const reference_complex factor = {twiddles[entry].real, sign * twiddles[entry].imaginary};
    return reference_product(rounding, value, factor);
}

/* A level pairs the points whose places in the tile differ in one bit. */
void reference_fft(reference_rounding rounding, const core_convolution *shape,
                   const reference_complex *twiddles, bool is_inverse, reference_complex *tile)
{
    const int levels = shape->bits[0] + shape->bits[1] + shape->bits[2];
    for (int level = 0; level < levels; level++) {
        const int bit = is_inverse ? level : levels - 1 - level;
        int first_bit = 0;
        for (int axis = 0; first_bit + shape->bits[axis] <= bit; axis++)
            first_bit += shape->bits[axis];
        const int64_t distance = INT64_C(1) << bit, half = distance >> first_bit;
        for (int64_t i = 0; i < shape->points; i++) {
            if (i & distance) continue;
            const int64_t entry = half + (i >> first_bit & (half - 1));
            reference_complex *high = &tile[i + distance];
            if (is_inverse) *high = rotated(rounding, *high, twiddles, entry, true);
            const reference_complex difference = sum(rounding, tile[i], -1, *high);
            tile[i] = sum(rounding, tile[i], 1, *high);
            *high = is_inverse ? difference : rotated(rounding, difference, twiddles, entry, false);
        }
    }
}
