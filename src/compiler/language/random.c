#include "compiler/language/random.h"

#include <math.h>

#include "compiler/language/functions.h"
#include "compiler/language/real.h"

enum { ANGLE_BITS = 24, RADIUS_BITS = 40 };

static core_ref wide(real_writer w, int64_t value)
{
    return core_code_integer(w.code, CORE_INT64, value);
}

/* 2n + 1, where n is the low `count` bits of an int64, and `doubled` is that shifted left by 1. */
static core_ref odd_number(real_writer w, core_ref doubled, int count)
{
    const core_ref kept = binary(w, CORE_AND, doubled, wide(w, (INT64_C(2) << count) - 1));
    return binary(w, CORE_OR, kept, wide(w, 1));
}

static core_ref scaled_real(real_writer w, core_ref whole, double factor)
{
    const core_ref real = core_code_add(w.code, (core_node){CORE_CONVERT, w.format->real, {whole}});
    return times(w, real, number(w, factor));
}

/* The Box-Muller transform of 64 random bits. Both uniform numbers lie in the middle of their
 * intervals, so the logarithm is finite and the result is symmetric about 0. */
static core_ref normal(real_writer w, core_ref bits)
{
    const core_ref high = binary(w, CORE_SHIFT_RIGHT, bits, wide(w, ANGLE_BITS - 1));
    const core_ref u = scaled_real(w, odd_number(w, high, RADIUS_BITS), ldexp(0.5, -RADIUS_BITS));
    const core_ref radius = unary(w, CORE_SQRT, times(w, language_log(w.code, u), number(w, -2)));

    const core_ref low = odd_number(w, plus(w, bits, bits), ANGLE_BITS);
    const core_ref centred = minus(w, low, wide(w, INT64_C(1) << ANGLE_BITS));
    const core_ref angle = scaled_real(w, centred, ldexp(M_PI_2, -ANGLE_BITS));
    return times(w, radius, language_sin(w.code, angle));
}

core_ref language_random(const language_checker *checker, language_op op, int32_t call,
                         const core_ref cell[CORE_MAX_AXES])
{
    core_code *code = checker->code;
    const core_node draw = {.op = CORE_RANDOM,
                            .type = op == LANGUAGE_NORMAL ? CORE_INT64 : checker->real,
                            .args = {cell[0], cell[1], cell[2]},
                            .index = call,
                            .bits = op == LANGUAGE_FAST_RANDOM ? CORE_RANDOM_FAST : 0};
    const core_ref drawn = core_code_add(code, draw);
    if (op != LANGUAGE_NORMAL) return drawn;
    return normal(language_writer_for(code, core_code_real(code, checker->real, 1)), drawn);
}
