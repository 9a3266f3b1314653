/* division.cl: divides several float32 numbers with one branch between them. It needs a WIDTH of 1.
 *
 * NVIDIA's own division has a branch to a slow path, so that no two can overlap. It also takes that
 * path for a numerator of 0, which a field has past a fixed side and where nothing has happened
 * yet. Other GPUs may have no exact division at all (soft_float.cl).
 *
 * Generated: DIVIDES_QUICKLY, 1 unless the model flushes subnormal numbers. */

/* If this sets *is_inexact, the caller must divide again with REAL_DIVIDE. Otherwise the result
 * is correctly rounded, by Markstein's method. The limits rule out an underflow on the way, and an
 * overflow or a subnormal divisor leaves a NaN. */
INLINE float divide_quickly(float a, float b, bool *is_inexact)
{
#if DIVIDES_QUICKLY && PTX
    float reciprocal;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(b));
    reciprocal = fma(reciprocal, fma(-b, reciprocal, 1.0f), reciprocal);
    const float estimate = a * reciprocal;
    const float quotient = fma(fma(-b, estimate, a), reciprocal, estimate);
    *is_inexact |=
        !((fabs(a) >= 0x1p-80f | as_uint(a) == 0) & fabs(b) <= 0x1p40f) | isnan(quotient);
    return quotient;
#elif DIVIDES_QUICKLY
    /* OpenCL does not say how good this reciprocal is, so the remainder must show that the quotient
     * is the nearest number. Below a power of two the gap is narrower, so that is the one taken. */
    const float reciprocal = native_recip(b), estimate = a * reciprocal;
    const float quotient = fma(fma(-b, estimate, a), reciprocal, estimate);
    const float half_gap = as_float(as_uint(quotient * 0x1.fffffcp-25f) & as_uint(INFINITY));
    const float margin = fma(fabs(b), half_gap, -fabs(fma(-b, quotient, a)));
    *is_inexact |= !((fabs(a) >= 0x1p-80f | as_uint(a) == 0) & margin >= 0);
    return quotient;
#else
    return REAL_DIVIDE(a, b);
#endif
}
