/* Shorthand for writing arithmetic in one real type as nodes, and that type's constants. */
#ifndef LANGUAGE_REAL_H
#define LANGUAGE_REAL_H

#include "model/code.h"

typedef struct {
    int count;
    double terms[10]; /* the constant one first */
} real_polynomial;

/* A constant in several parts is their sum, and each is the nearest to what the earlier ones leave.
 * Each polynomial interpolates its function at the Chebyshev points of the range. */
typedef struct {
    model_type real, integer; /* of one size */
    int fraction_bits;
    double least_normal;
    double exp_limit;  /* past plus or minus this, exp is infinite or 0 */
    double tanh_limit; /* past this, tanh is 1 */
    double ln2[2], two_thirds[2], half_pi[3];
    real_polynomial exp;      /* (e^r - 1 - r) / r^2, for |r| <= 0.347 */
    real_polynomial log;      /* (2 atanh(s) / s - 2) / z, for z = s^2 <= 0.0295 */
    real_polynomial fine_log; /* (the one above - 2/3) / z */
    real_polynomial sin;      /* (sin(r) / r - 1) / z, for z = r^2 <= 0.66 */
    real_polynomial cos;      /* (cos(r) - 1) / z, for the same */
} real_format;

typedef struct {
    model_code *code;
    const real_format *format;
} real_writer;

/* A writer for the type of x. */
real_writer language_writer_for(model_code *code, model_ref x);

model_ref language_polynomial(real_writer w, const real_polynomial *polynomial, model_ref x);

/* A value that is not negative, with the sign of x. */
model_ref language_with_sign(real_writer w, model_ref magnitude, model_ref x);

static inline model_ref number(real_writer w, double value)
{
    return model_code_real(w.code, w.format->real, value);
}

static inline model_ref integer(real_writer w, int64_t value)
{
    return model_code_integer(w.code, w.format->integer, value);
}

static inline model_ref unary(real_writer w, model_op op, model_ref a)
{
    return model_code_apply(w.code, op, a, 0, 0);
}

static inline model_ref binary(real_writer w, model_op op, model_ref a, model_ref b)
{
    return model_code_apply(w.code, op, a, b, 0);
}

static inline model_ref plus(real_writer w, model_ref a, model_ref b)
{
    return binary(w, MODEL_ADD, a, b);
}

static inline model_ref minus(real_writer w, model_ref a, model_ref b)
{
    return binary(w, MODEL_SUB, a, b);
}

static inline model_ref times(real_writer w, model_ref a, model_ref b)
{
    return binary(w, MODEL_MUL, a, b);
}

/* a * b + c */
static inline model_ref fused(real_writer w, model_ref a, model_ref b, model_ref c)
{
    return model_code_apply(w.code, MODEL_FMA, a, b, c);
}

static inline model_ref choose(real_writer w, model_ref condition, model_ref yes, model_ref no)
{
    return model_code_apply(w.code, MODEL_SELECT, condition, yes, no);
}

static inline model_ref is_below(real_writer w, model_ref a, double limit)
{
    return binary(w, MODEL_LESS, a, number(w, limit));
}

static inline model_ref is_above(real_writer w, model_ref a, double limit)
{
    return binary(w, MODEL_LESS, number(w, limit), a);
}

static inline model_ref equals(real_writer w, model_ref a, double value)
{
    return binary(w, MODEL_EQUAL, a, number(w, value));
}

static inline model_ref to_bits(real_writer w, model_ref real)
{
    return model_code_add(w.code, (model_node){MODEL_BITCAST, w.format->integer, {real}});
}

static inline model_ref from_bits(real_writer w, model_ref bits)
{
    return model_code_add(w.code, (model_node){MODEL_BITCAST, w.format->real, {bits}});
}

/* A number's bits as an integer literal. */
static inline model_ref bits_of(real_writer w, double value)
{
    return integer(w, (int64_t)model_bits_of(w.format->real, value));
}

#endif
