/* digest.cl: the step digest of docs/regression.md, over all the fields of one model.
 * Generated: CELL_BITS. The host adds up a sum from each work-group. */

#if CELL_BITS == 64
typedef ulong cell;
#elif CELL_BITS == 32
typedef uint cell;
#else
typedef uchar cell;
#endif

INLINE ulong term_of(cell bits, ulong number)
{
#if CELL_BITS == 64
    return absorb(number * 0x9E3779B97F4A7C15UL, bits);
#else
    uint mixed = (bits ^ (uint)number * 0x9E3779B9u) * 0x7FEB352Du;
    mixed = (mixed ^ mixed >> 15) * 0x846CA68Bu;
    return (ulong)mixed * mixed;
#endif
}

/* A CPU's compiler makes vectors of this loop only if it counts in 32 bits. */
INLINE ulong sum_of(global const cell *restrict values, ulong number, uint count)
{
    ulong sum = 0;
#if GROUP > 1
#pragma unroll 4
#endif
    for (uint i = get_local_id(0); i < count; i += GROUP) sum += term_of(values[i], number + i);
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
