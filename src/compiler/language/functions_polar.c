/* The inverse trigonometric functions, and hypot. What functions.c says of NaNs and of users'
 * hashes holds here too. */
#include <math.h>

#include "compiler/language/functions.h"
#include "compiler/language/real.h"

/* The angle k pi/4 + r + r z P(z), where k is a real from 0 to 4 and P is `curve`. */
typedef struct {
    core_ref k, r, z;
    const real_polynomial *curve;
} arc;

static core_ref angle_of(real_writer w, arc a)
{
    const core_ref low = times(w, a.k, number(w, w.format->half_pi[1] / 2));
    const core_ref curve = language_polynomial(w, a.curve, a.z);
    const core_ref rest = plus(w, a.r, fused(w, times(w, a.r, a.z), curve, low));
    return fused(w, a.k, number(w, w.format->half_pi[0] / 2), rest);
}

/* Takes the angle from `k` times pi/4, where the condition holds. */
static arc reflected(real_writer w, core_ref condition, double k, arc a)
{
    a.k = choose(w, condition, minus(w, number(w, k), a.k), a.k);
    a.r = choose(w, condition, unary(w, CORE_NEG, a.r), a.r);
    return a;
}

/* asin |x|. Past 1/2 it is pi/2 - 2 asin sqrt((1 - |x|) / 2), and past 1 that root is a NaN. */
static arc arcsine(real_writer w, core_ref x)
{
    const core_ref size = unary(w, CORE_ABS, x), is_far = is_above(w, size, 0.5);
    const core_ref far_z = fused(w, size, number(w, -0.5), number(w, 0.5));
    const core_ref far_r = times(w, unary(w, CORE_SQRT, far_z), number(w, -2));
    const core_ref k = choose(w, is_far, number(w, 2), number(w, 0));
    const core_ref r = choose(w, is_far, far_r, size);
    const core_ref z = choose(w, is_far, far_z, times(w, size, size));
    return (arc){.k = k, .r = r, .z = z, .curve = &w.format->asin};
}

core_ref language_asin(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    return language_with_sign(w, angle_of(w, arcsine(w, x)), x);
}

core_ref language_acos(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    arc a = arcsine(w, x);
    a.k = minus(w, number(w, 2), a.k);
    a.r = unary(w, CORE_NEG, a.r);
    return angle_of(w, reflected(w, is_below(w, x, 0), 4, a));
}

/* The angle of a point in the first quadrant, measured from an axis or from the diagonal so that
 * its tangent is at most 1/2. Near the diagonal y - x is exact, and y + x must not overflow. */
static arc arctangent(real_writer w, core_ref y, core_ref x)
{
    const core_ref is_flat = binary(w, CORE_LESS_EQUAL, plus(w, y, y), x);
    const core_ref is_steep = binary(w, CORE_LESS_EQUAL, plus(w, x, x), y);
    const core_ref above =
        choose(w, is_flat, y, choose(w, is_steep, unary(w, CORE_NEG, x), minus(w, y, x)));
    const core_ref below = choose(w, is_flat, x, choose(w, is_steep, y, plus(w, y, x)));
    const core_ref k =
        choose(w, is_flat, number(w, 0), choose(w, is_steep, number(w, 2), number(w, 1)));
    const core_ref r = binary(w, CORE_DIV, above, below);
    return (arc){.k = k, .r = r, .z = times(w, r, r), .curve = &w.format->atan};
}

core_ref language_atan(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    const core_ref size = unary(w, CORE_ABS, x);
    return language_with_sign(w, angle_of(w, arctangent(w, size, number(w, 1))), x);
}

core_ref language_atan2(core_code *code, core_ref y, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    const core_ref height = unary(w, CORE_ABS, y), width = unary(w, CORE_ABS, x);
    /* Any digits that this costs a tiny x are too small to show beside such a y. */
    const core_ref scale = choose(w, is_above(w, height, 1), number(w, 0.25), number(w, 1));
    /* Two zeros count as the point (1, 0), and two infinities as (1, 1). */
    const core_ref is_diagonal = binary(w, CORE_EQUAL, height, width);
    const core_ref diagonal_y = choose(w, equals(w, y, 0), number(w, 0), number(w, 1));
    const core_ref up = choose(w, is_diagonal, diagonal_y, times(w, height, scale));
    const core_ref along = choose(w, is_diagonal, number(w, 1), times(w, width, scale));

    const core_ref is_left = binary(w, CORE_LESS, to_bits(w, x), integer(w, 0)); /* -0 too */
    return language_with_sign(w, angle_of(w, reflected(w, is_left, 4, arctangent(w, up, along))),
                              y);
}

/* `factor` for a number whose square might overflow, its inverse for a tiny one, or else 1. */
static core_ref scale_for(real_writer w, core_ref size, double factor)
{
    const double limit = w.format->square_limit;
    const core_ref if_not_huge =
        choose(w, is_below(w, size, 1 / limit), number(w, 1 / factor), number(w, 1));
    return choose(w, is_above(w, size, limit), number(w, factor), if_not_huge);
}

core_ref language_hypot(core_code *code, core_ref x, core_ref y)
{
    const real_writer w = language_writer_for(code, x);
    const core_ref a = unary(w, CORE_ABS, x), b = unary(w, CORE_ABS, y);
    const core_ref swaps = binary(w, CORE_LESS, a, b);
    const core_ref larger = choose(w, swaps, b, a), smaller = choose(w, swaps, a, b);
    const core_ref scale = scale_for(w, larger, 1 / w.format->square_scale);
    const core_ref p = times(w, larger, scale), q = times(w, smaller, scale);
    const core_ref root = unary(w, CORE_SQRT, fused(w, p, p, times(w, q, q)));
    const core_ref length = times(w, root, scale_for(w, larger, w.format->square_scale));
    /* An infinity wins even over a NaN. */
    const core_ref is_infinite = binary(w, CORE_OR, equals(w, a, INFINITY), equals(w, b, INFINITY));
    return choose(w, is_infinite, number(w, INFINITY), length);
}
