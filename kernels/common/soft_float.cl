/* soft_float.cl: float32 arithmetic in integers, for a device whose own would give other bits.
 * OpenCL lets a device treat subnormal numbers as 0, and round a quotient or a root wrongly.
 *
 * Generated: LACKS_SUBNORMALS; FLUSHES_RESULTS if the model asks for them to be 0 anyway; and
 * WIDENS if float64 is to divide instead. */

#define SOFT static __attribute__((noinline))

#define SIGN_32 0x80000000U
#define SIZE_32(x) (as_uint(x) & ~SIGN_32)
#define MIN_NORMAL_32 0x00800000U
#define INFINITY_32 0x7F800000U

#define IS_SUBNORMAL(x) (SIZE_32(x) - 1 < MIN_NORMAL_32 - 1)
#define IS_NUMBER(x) (SIZE_32(x) - 1 < INFINITY_32 - 1) /* finite, and not 0 */

/* A magnitude of digits * 2^exponent. */
typedef struct {
    ulong digits;
    int exponent;
} soft_number;

/* It gets 24 digits. `x` must be finite, and not 0. */
INLINE soft_number soft_unpack(float x)
{
    const uint field = SIZE_32(x) >> 23, digits = SIZE_32(x) % MIN_NORMAL_32;
    const int shift = field ? 0 : clz(digits) - 8;
    return (soft_number){field ? digits + MIN_NORMAL_32 : digits << shift,
                         (int)max(field, 1U) - 150 - shift};
}

/* Rounds to nearest even. The digits are from 1 to 2^63 - 1; if they are not exact, there must be
 * at least 26, and the last must be 1. */
INLINE float soft_round(uint sign, ulong digits, int exponent)
{
    const int dropped = max(40 - (int)clz(digits), -149 - exponent);
    ulong kept = dropped <= 0 ? digits << -dropped : digits >> min(dropped, 63);
    if (dropped > 0 && dropped < 64) kept += (digits << (64 - dropped) | kept % 2) > 1UL << 63;
    const ulong bits = ((ulong)(exponent + dropped + 149) << 23) + kept;
    return as_float(sign | (uint)min(bits, (ulong)INFINITY_32));
}

/* Where a result is 0, infinite or NaN because of another operand, only the sign of a finite one
 * matters. */
INLINE float stand_in(float x)
{
    return IS_NUMBER(x) ? as_float((as_uint(x) & SIGN_32) | as_uint(1.0f)) : x;
}

/* The device's own quotient and root are near enough for a few corrections to do. */
SOFT float soft_divide(float a, float b)
{
    const uint sign = (as_uint(a) ^ as_uint(b)) & SIGN_32;
    if (!IS_NUMBER(a) || !IS_NUMBER(b)) return stand_in(a) / stand_in(b);
    const soft_number p = soft_unpack(a), q = soft_unpack(b);
    const int divisor = q.digits;
    uint quotient = (uint)((float)(uint)p.digits / (float)divisor * 0x1p25f);
    int rest = as_int(((uint)p.digits << 25) - quotient * (uint)divisor);
    for (; rest < 0; rest += divisor) quotient--;
    for (; rest >= divisor; rest -= divisor) quotient++;
    return soft_round(sign, 2 * quotient + (rest != 0), p.exponent - q.exponent - 26);
}

SOFT float soft_sqrt(float x)
{
    if (!IS_NUMBER(x) || as_int(x) < 0) return sqrt(stand_in(x));
    const soft_number p = soft_unpack(x);
    const int odd = p.exponent & 1;
    const ulong square = p.digits << (26 + odd);
    ulong root = (uint)(sqrt((float)((uint)p.digits << odd)) * 0x1p13f);
    while (root * root > square) root--;
    while ((root + 1) * (root + 1) <= square) root++;
    return soft_round(0, 2 * root + (root * root != square), (p.exponent - odd - 26) / 2 - 1);
}

#if WIDENS
/* float64 has more than twice the digits, so rounding its quotient or root again does no harm. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define soft_divide_each(a, b) TO(float, TO(double, a) / TO(double, b))
#define soft_sqrt_each(a) TO(float, sqrt(TO(double, a)))
#elif WIDTH == 1
#define soft_divide_each soft_divide
#define soft_sqrt_each soft_sqrt
#else
INLINE V(float) soft_divide_each(V(float) a, V(float) b)
{
    SPLIT(float) x = {a}, y = {b};
    for (int i = 0; i < WIDTH; i++) x.each[i] = soft_divide(x.each[i], y.each[i]);
    return x.whole;
}

INLINE V(float) soft_sqrt_each(V(float) a)
{
    SPLIT(float) x = {a};
    for (int i = 0; i < WIDTH; i++) x.each[i] = soft_sqrt(x.each[i]);
    return x.whole;
}
#endif

#undef EXACT_DIVIDE
#undef REAL_SQRT
#define EXACT_DIVIDE soft_divide_each
#define REAL_SQRT soft_sqrt_each

#if LACKS_SUBNORMALS

SOFT float soft_remainder(float a, float b)
{
    if (SIZE_32(a) >= INFINITY_32 || !SIZE_32(b) || SIZE_32(b) > INFINITY_32) return NAN;
    if (SIZE_32(a) < SIZE_32(b)) return a;
    const soft_number p = soft_unpack(a), q = soft_unpack(b);
    const uint sign = as_uint(a) & SIGN_32;
    uint rest = (uint)p.digits % (uint)q.digits;
    for (int left = p.exponent - q.exponent; left > 0; left -= 8)
        rest = (rest << min(left, 8)) % (uint)q.digits;
    return rest ? soft_round(sign, rest, q.exponent) : as_float(sign);
}

INLINE V(float) soft_remainder_each(V(float) a, V(float) b)
{
    SPLIT(float) x = {a}, y = {b};
    for (int i = 0; i < WIDTH; i++) x.each[i] = soft_remainder(x.each[i], y.each[i]);
    return x.whole;
}

#undef real_remainder
#define real_remainder soft_remainder_each

#endif

#if LACKS_SUBNORMALS && !FLUSHES_RESULTS /* which needs a WIDTH of 1 */

/* A digit that is shifted out leaves a 1 in the last place. */
INLINE ulong shift_out(ulong digits, int places)
{
    const ulong kept = digits >> min(places, 63);
    return kept | (kept << min(places, 63) != digits);
}

SOFT float soft_fma(float a, float b, float c)
{
    if (!IS_NUMBER(a) || !IS_NUMBER(b) || SIZE_32(c) >= INFINITY_32) {
        const float product = stand_in(a) * stand_in(b);
        return !SIZE_32(product) && IS_NUMBER(c) ? c : product + stand_in(c);
    }
    const soft_number p = soft_unpack(a), q = soft_unpack(b);
    const uint sign = (as_uint(a) ^ as_uint(b)) & SIGN_32, other_sign = as_uint(c) & SIGN_32;
    const int exponent = p.exponent + q.exponent - 14;
    const ulong product = p.digits * q.digits << 14;
    if (!SIZE_32(c)) return soft_round(sign, product, exponent);
    const soft_number r = soft_unpack(c);
    const int common = max(exponent, r.exponent - 38);
    const long first = shift_out(product, common - exponent);
    const long second = shift_out(r.digits << 38, common - (r.exponent - 38));
    const long sum = sign == other_sign ? first + second : first - second;
    return sum ? soft_round(sum < 0 ? other_sign : sign, abs(sum), common) : 0.0f;
}

/* The device's result stands if no subnormal number can have played a part in it. */
INLINE float checked(float result, float a, float b, float c)
{
    const bool is_sure = !(IS_SUBNORMAL(a) | IS_SUBNORMAL(b) | IS_SUBNORMAL(c)) &
                         (SIZE_32(result) > MIN_NORMAL_32 | !(SIZE_32(a) | SIZE_32(c)));
    return is_sure ? result : soft_fma(a, b, c);
}

INLINE float soft_floor(float x)
{
    return !IS_SUBNORMAL(x) ? floor(x) : as_int(x) < 0 ? -1.0f : 0.0f;
}

/* Gives two numbers that compare as these do, and are not both subnormal. */
INLINE float2 comparable(float a, float b)
{
    if (max(SIZE_32(a), SIZE_32(b)) >= MIN_NORMAL_32) return (float2)(a, b);
    const float2 sizes = convert_float2((uint2)(SIZE_32(a), SIZE_32(b)));
    return as_float2(as_uint2(sizes) | (as_uint2((float2)(a, b)) & SIGN_32));
}

#undef REAL_NEGATE
#undef REAL_ABS
#undef REAL_FLOOR
#undef REAL_ADD
#undef REAL_SUBTRACT
#undef REAL_MULTIPLY
#undef REAL_FMA
#define REAL_NEGATE(x) as_float(as_uint(x) ^ SIGN_32)
#define REAL_ABS(x) as_float(SIZE_32(x))
#define REAL_FLOOR soft_floor
#define SOFT_COMPARE(a, symbol, b) (comparable(a, b).x symbol comparable(a, b).y)
#define REAL_ADD(a, b) checked((a) + (b), a, 1.0f, b)
#define REAL_SUBTRACT(a, b) checked((a) - (b), a, 1.0f, REAL_NEGATE(b))
#define REAL_MULTIPLY(a, b) checked((a) * (b), a, b, -0.0f)
#define REAL_FMA(a, b, c) checked(EXACT_FMA(a, b, c), a, b, c)

#endif
