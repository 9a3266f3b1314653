/* division.cl: divides several float32 numbers with one branch between them. It needs a WIDTH of 1.
 *
 * NVIDIA's own division has a branch to a slow path, so that no two can overlap. It also takes that
 * path for a numerator of 0, which a field has past a fixed side and where nothing has happened
 * yet.
 *
 * Generated: DIVIDES_QUICKLY, 1 with PTX unless the model flushes subnormal numbers. */

/* If this sets *is_inexact, the caller must divide again with REAL_DIVIDE. Otherwise the result
 * is correctly rounded, by Markstein's method. The limits rule out an underflow on the way, and an
 * overflow or a subnormal divisor leaves a NaN. */
INLINE float divide_quickly(float a, float b, bool *is_inexact)
{
#if DIVIDES_QUICKLY
    float reciprocal;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(b));
    reciprocal = fma(reciprocal, fma(-b, reciprocal, 1.0f), reciprocal);
    const float estimate = a * reciprocal;
    const float quotient = fma(fma(-b, estimate, a), reciprocal, estimate);
    *is_inexact |=
        !((fabs(a) >= 0x1p-80f | as_uint(a) == 0) & fabs(b) <= 0x1p40f) | isnan(quotient);
    return quotient;
#else
    return REAL_DIVIDE(a, b);
#endif
}
