/* digest.cl: the step digest of docs/regression.md, over all the fields of one model.
 * Generated: CELL_BITS. The host adds up a sum from each work-group. */

#if CELL_BITS == 64
typedef ulong cell;
#elif CELL_BITS == 32
typedef uint cell;
#else
typedef uchar cell;
#endif

#define MIX(bits, number) SPREAD(((bits) ^ (number)*0x9E3779B9u) * 0x7FEB352Du)
#define SPREAD(x) (((x) ^ (x) >> 15) * 0x846CA68Bu)

INLINE ulong term_of(cell bits, ulong number)
{
#if CELL_BITS == 64
    return absorb(number * 0x9E3779B97F4A7C15UL, bits);
#else
    const ulong mixed = MIX(bits, (uint)number);
    return mixed * mixed;
#endif
}

INLINE ulong sum_of(global const cell *restrict values, ulong number, uint count)
{
    ulong sum = 0;
    uint i = get_local_id(0);
#if GROUP > 1
#pragma unroll 4
#elif CELL_BITS < 64
    /* Odd and even lanes are squared in place, which the compiler does not find by itself. */
    ulong4 sums = 0;
    for (uint8 numbers = (uint)number + (uint8)(0, 1, 2, 3, 4, 5, 6, 7); i + 8 <= count;
         i += 8, numbers += 8) {
        const ulong4 pairs = as_ulong4(MIX(convert_uint8(vload8(0, values + i)), numbers));
        sums += (pairs & 0xFFFFFFFFUL) * (pairs & 0xFFFFFFFFUL) + (pairs >> 32) * (pairs >> 32);
    }
    sum = sums.x + sums.y + sums.z + sums.w;
#endif
    for (; i < count; i += GROUP) sum += term_of(values[i], number + i);
    return sum;
}

/* A field's place is twice its first cell, plus 1 if it lies among the constants. Each group takes
 * `share` cells of every field. */
KERNEL void digest(global const cell *restrict slots, global const cell *restrict constants,
                   constant ulong *places, uint fields, ulong cells, uint share,
                   global ulong *restrict sums, uint row)
{
    const ulong first = min(get_group_id(0) * (ulong)share, cells);
    const uint count = min(cells - first, (ulong)share), own = get_local_id(0);
    ulong sum = 0;
    for (uint f = 0; f < fields; f++)
        sum += sum_of((places[f] % 2 ? constants : slots) + places[f] / 2 + first,
                      f * cells + first, count);
#if GROUP > 1
    local ulong group[GROUP];
    group[own] = sum;
    UNROLLED
    for (uint reach = GROUP / 2; reach; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < reach) group[own] = sum += group[own + reach];
    }
#endif
    if (own == 0) sums[row * get_num_groups(0) + get_group_id(0)] = sum;
}
