/* field_bits.cl: what the statistics need of a stored value, found from its bits alone, so that no
 * result depends on the device. Every `type` here is known when the kernel is compiled. */

/* The types of arrays, as in core_type, with the model's own in the place of bool. */
enum { CELL_TYPE, UINT8, INT32, FLOAT32 = 4, FLOAT64, INT8, INT16, UINT16, FLOAT16 };

INLINE int bits_in(int type)
{
    return type == FLOAT64                    ? 64
           : type == FLOAT32 || type == INT32 ? 32
           : type == UINT8 || type == INT8    ? 8
                                              : 16;
}

/* 0 for an integer type. */
INLINE int fraction_bits(int type)
{
    return type == FLOAT64 ? 52 : type == FLOAT32 ? 23 : type == FLOAT16 ? 10 : 0;
}

INLINE ulong bits_at(global const void *values, ulong index, int type)
{
    switch (bits_in(type)) {
    case 8: return ((global const uchar *)values)[index];
    case 16: return ((global const ushort *)values)[index];
    case 32: return ((global const uint *)values)[index];
    default: return ((global const ulong *)values)[index];
    }
}

#define SIGN_BIT(type) (1UL << (bits_in(type) - 1))
#define MAGNITUDE(bits, type) ((long)((bits) & (SIGN_BIT(type) - 1)))
#define TOP_EXPONENT(type) ((int)((SIGN_BIT(type) - 1) >> fraction_bits(type)))

INLINE bool is_fault(ulong bits, int type)
{
    return fraction_bits(type) &&
           MAGNITUDE(bits, type) >> fraction_bits(type) == TOP_EXPONENT(type);
}

/* An integer's value, or one that sorts as a real does, with -0 below +0. */
INLINE long rank_of(ulong bits, int type)
{
    if (type == UINT8 || type == UINT16) return bits;
    if (!fraction_bits(type)) return (long)(bits ^ SIGN_BIT(type)) - (long)SIGN_BIT(type);
    return bits & SIGN_BIT(type) ? ~MAGNITUDE(bits, type) : MAGNITUDE(bits, type);
}

/* trunc(value * 2^shift), which must fit. */
INLINE long term_of(ulong bits, int type, int shift)
{
    if (!fraction_bits(type)) return rank_of(bits, type);
    const ulong one = 1UL << fraction_bits(type);
    const int exponent = MAGNITUDE(bits, type) >> fraction_bits(type);
    const long digits = bits % one + (exponent ? one : 0);
    /* Intel's CPU runtime does not vectorise a loop that calls min or max. */
    shift += (exponent ? exponent : 1) - TOP_EXPONENT(type) / 2 - fraction_bits(type);
    const long size = shift >= 0 ? digits << shift : digits >> (shift < -63 ? 63 : -shift);
    return bits & SIGN_BIT(type) ? -size : size;
}

/* core_mean_shift, from the ranks of a field's extremes. */
INLINE int mean_shift(long highest, long lowest, int type)
{
    if (!fraction_bits(type)) return 0;
    const long size = max(highest, ~lowest);
    const int exponent = size >> fraction_bits(type);
    if (!size) return 62;
    return 61 + TOP_EXPONENT(type) / 2 -
           (exponent ? exponent : 64 - (int)clz(size) - fraction_bits(type));
}
