/* Shorthand for writing arithmetic in one real type as nodes, and that type's constants. */
#ifndef LANGUAGE_REAL_H
#define LANGUAGE_REAL_H

#include "core/code.h"

typedef struct {
    int count;
    double terms[20]; /* lowest degree first */
} real_polynomial;

/* A constant with several parts is their sum, and each part is the rounded remainder of the
 * earlier ones. The polynomials down to `cos` interpolate their functions at the Chebyshev points
 * of the range. The rest are least-squares fits at 60 such points, weighted by their effect on the
 * result. */
typedef struct {
    core_type real, integer; /* of one size */
    int fraction_bits;
    double min_normal;
    double exp_limit;  /* past plus or minus this, exp is infinite or 0 */
    double tanh_limit; /* past this, tanh is 1 */
    double erf_limit;  /* past this, erf is 1 */
    /* A number past the limit, or below its inverse, is scaled before it is squared. */
    double square_limit, square_scale;
    double ln2[2], two_thirds[2], half_pi[3];
    real_polynomial exp;      /* (e^r - 1 - r) / r^2, for |r| <= 0.347 */
    real_polynomial log;      /* (2 atanh(s) / s - 2) / z, for z = s^2 <= 0.0295 */
    real_polynomial fine_log; /* (the one above - 2/3) / z */
    real_polynomial sin;      /* (sin(r) / r - 1) / z, for z = r^2 <= 0.66 */
    real_polynomial cos;      /* (cos(r) - 1) / z, for z = r^2 <= 0.66 */
    real_polynomial atan;     /* (atan(r) / r - 1) / z, for z = r^2 <= 0.25 */
    real_polynomial asin;     /* (asin(r) / r - 1) / z, for z = r^2 <= 0.25 */
    real_polynomial sinh;     /* (sinh(r) / r - 1) / z, for z = r^2 <= 1 */
    real_polynomial erf;      /* erf(r) / r - 1, for z = r^2 <= 1 */
    real_polynomial log_erfc; /* log(1 - erf(1 + s)), for 0 <= s <= erf_limit - 1 */
} real_format;

typedef struct {
    core_code *code;
    const real_format *format;
} real_writer;

/* A writer for the type of x. */
real_writer language_writer_for(core_code *code, core_ref x);

core_ref language_polynomial(real_writer w, const real_polynomial *polynomial, core_ref x);

/* A value that is not negative, with the sign of x. */
core_ref language_with_sign(real_writer w, core_ref magnitude, core_ref x);

static inline core_ref number(real_writer w, double value)
{
    return core_code_real(w.code, w.format->real, value);
}

static inline core_ref integer(real_writer w, int64_t value)
{
    return core_code_integer(w.code, w.format->integer, value);
}

static inline core_ref unary(real_writer w, core_op op, core_ref a)
{
    return core_code_apply(w.code, op, a, 0, 0);
}

static inline core_ref binary(real_writer w, core_op op, core_ref a, core_ref b)
{
    return core_code_apply(w.code, op, a, b, 0);
}

static inline core_ref plus(real_writer w, core_ref a, core_ref b)
{
    return binary(w, CORE_ADD, a, b);
}

static inline core_ref minus(real_writer w, core_ref a, core_ref b)
{
    return binary(w, CORE_SUB, a, b);
}

static inline core_ref times(real_writer w, core_ref a, core_ref b)
{
    return binary(w, CORE_MUL, a, b);
}

/* a * b + c */
static inline core_ref fused(real_writer w, core_ref a, core_ref b, core_ref c)
{
    return core_code_apply(w.code, CORE_FMA, a, b, c);
}

static inline core_ref choose(real_writer w, core_ref condition, core_ref yes, core_ref no)
{
    return core_code_apply(w.code, CORE_SELECT, condition, yes, no);
}

static inline core_ref is_below(real_writer w, core_ref a, double limit)
{
    return binary(w, CORE_LESS, a, number(w, limit));
}

static inline core_ref is_above(real_writer w, core_ref a, double limit)
{
    return binary(w, CORE_LESS, number(w, limit), a);
}

static inline core_ref equals(real_writer w, core_ref a, double value)
{
    return binary(w, CORE_EQUAL, a, number(w, value));
}

static inline core_ref to_bits(real_writer w, core_ref real)
{
    return core_code_add(w.code, (core_node){CORE_BITCAST, w.format->integer, {real}});
}

static inline core_ref from_bits(real_writer w, core_ref bits)
{
    return core_code_add(w.code, (core_node){CORE_BITCAST, w.format->real, {bits}});
}

/* A number's bits as an integer literal. */
static inline core_ref bits_of(real_writer w, double value)
{
    return integer(w, (int64_t)core_bits_of(w.format->real, value));
}

#endif
