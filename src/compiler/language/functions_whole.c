/* The functions whose results are whole numbers. */
#include <math.h>

#include "compiler/language/functions.h"
#include "compiler/language/real.h"

core_ref language_ceil(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    return unary(w, CORE_NEG, unary(w, CORE_FLOOR, unary(w, CORE_NEG, x)));
}

/* From `limit` to twice that, reals are spaced 1 apart, so the sum rounds, with ties to even. */
core_ref language_round(core_code *code, core_ref x)
{
    const real_writer w = language_writer_for(code, x);
    const double limit = ldexp(1, w.format->fraction_bits);
    const core_ref size = unary(w, CORE_ABS, x), shifter = number(w, limit);
    const core_ref nearest = minus(w, plus(w, size, shifter), shifter);
    return choose(w, is_below(w, size, limit), language_with_sign(w, nearest, x), x);
}

/* As in NumPy, either zero gives +0 and a NaN gives a NaN. */
core_ref language_sign(core_code *code, core_ref x)
{
    const core_type type = core_code_type(code, x);
    const core_ref zero = core_code_integer(code, type, 0);
    core_ref sign = core_is_real(type) ? core_code_apply(code, CORE_ABS, x, 0, 0) : zero;
    const core_ref is_negative = core_code_apply(code, CORE_LESS, x, zero, 0);
    sign = core_code_apply(code, CORE_SELECT, is_negative, core_code_integer(code, type, -1), sign);
    const core_ref is_positive = core_code_apply(code, CORE_LESS, zero, x, 0);
    return core_code_apply(code, CORE_SELECT, is_positive, core_code_integer(code, type, 1), sign);
}
