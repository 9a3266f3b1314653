/* digest_terms.cl: the terms of the step digest of docs/reference/snapshots.md. */

#define MIX(bits, number) SPREAD(((bits) ^ (number)*0x9E3779B9u) * 0x7FEB352Du)
#define SPREAD(x) (((x) ^ (x) >> 15) * 0x846CA68Bu)

INLINE ulong digest_term(ulong bits, int type, ulong number)
{
    if (bits_in(type) == 64) return absorb(number * 0x9E3779B97F4A7C15UL, bits);
    const ulong mixed = MIX((uint)bits, (uint)number);
    return mixed * mixed;
}

INLINE uint8 eight_values(global const void *values, ulong index, int type)
{
    return bits_in(type) == 8    ? convert_uint8(vload8(0, (global const uchar *)values + index))
           : bits_in(type) == 16 ? convert_uint8(vload8(0, (global const ushort *)values + index))
                                 : vload8(0, (global const uint *)values + index);
}

/* The sum for every GROUP-th of these cells of a field, whose first cell has the number `first`. */
INLINE ulong digest_of(global const void *values, int type, portion cells, ulong first)
{
    ulong sum = 0, n = cells.start;
#if GROUP == 1
    /* Odd and even lanes are squared in place, which the compiler does not find by itself. */
    ulong4 sums = 0;
    for (uint8 numbers = (uint)(first + n) + (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
         bits_in(type) < 64 && n + 8 <= cells.end; n += 8, numbers += 8) {
        const ulong4 pairs = as_ulong4(MIX(eight_values(values, n, type), numbers));
        sums += (pairs & 0xFFFFFFFFUL) * (pairs & 0xFFFFFFFFUL) + (pairs >> 32) * (pairs >> 32);
    }
    sum = sums.x + sums.y + sums.z + sums.w;
#else
#pragma unroll 4
#endif
    for (; n < cells.end; n += GROUP) sum += digest_term(bits_at(values, n, type), type, first + n);
    return sum;
}
