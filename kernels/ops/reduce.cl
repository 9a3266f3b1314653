/* reduce.cl: a field's least and greatest value, hash, first fault and exact sum. All of it is done
 * on the values' bits, so no result depends on the order of the cells or on the device. */

#if CELL_BITS == 64
#define BITS_OF(value) as_ulong(value)
#define FRACTION_BITS 52
#elif CELL_BITS == 32
#define BITS_OF(value) as_uint(value)
#define FRACTION_BITS 23
#else
#define BITS_OF(value) (value)
#define FRACTION_BITS 0
#endif

#if CELL_BITS == 64
typedef long rank;
#define RANK_MAX LONG_MAX
#else
typedef int rank;
#define RANK_MAX INT_MAX
#endif

#define MAGNITUDE(bits) ((long)((bits) & ((1UL << (CELL_BITS - 1)) - 1)))
#define TOP_EXPONENT ((1 << (CELL_BITS - 1 - FRACTION_BITS)) - 1)

/* An integer that sorts as the value does, with -0 below +0. */
INLINE long rank_of(cell value)
{
    const ulong bits = BITS_OF(value);
    return IS_REAL ? (bits >> (CELL_BITS - 1) ? ~MAGNITUDE(bits) : MAGNITUDE(bits)) : (long)value;
}

/* trunc(value * 2^shift), which must fit. */
INLINE long term_of(cell value, int shift)
{
#if IS_REAL
    const ulong bits = BITS_OF(value), one = 1UL << FRACTION_BITS;
    const int exponent = MAGNITUDE(bits) >> FRACTION_BITS;
    const long digits = bits % one + (exponent ? one : 0);
    shift += max(exponent, 1) - TOP_EXPONENT / 2 - FRACTION_BITS;
    const long size = shift >= 0 ? digits << shift : digits >> min(-shift, 63);
    return bits >> (CELL_BITS - 1) ? -size : size;
#else
    return value;
#endif
}

INLINE void publish(stencil_partial_stats own, local stencil_partial_stats *group,
                    global stencil_partial_stats *results)
{
    group[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) != 0) return;
    ROLLED
    for (int i = 1; i < GROUP; i++) {
        own.min = min(own.min, group[i].min);
        own.max = max(own.max, group[i].max);
        own.hash += group[i].hash;
        own.first_fault = min(own.first_fault, group[i].first_fault);
        own.high_sum += group[i].high_sum;
        own.low_sum += group[i].low_sum;
    }
    results[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = own;
}

/* These two loops have no branch and no division, so that a CPU takes several cells at once. */
NOINLINE void find_extremes(global const cell *values, portion cells,
                            stencil_partial_stats *restrict own)
{
    rank lowest = RANK_MAX, highest = -RANK_MAX - 1;
    int has_fault = 0;
    FOR_PORTION (n, cells) {
        const rank place = rank_of(values[n]);
        lowest = place < lowest ? place : lowest;
        highest = place > highest ? place : highest;
        has_fault |= IS_BAD(values[n]);
    }
    own->min = lowest;
    own->max = highest;
    if (!has_fault) return;
    FOR_PORTION (n, cells)
        if (IS_BAD(values[n])) own->first_fault = min(own->first_fault, n);
}

NOINLINE void add_up(global const cell *values, portion cells, ulong width, ulong height,
                     uint3 origin, int field, int shift, stencil_partial_stats *restrict own)
{
    for (ulong n = cells.start + get_local_id(0); n < cells.end;) {
        const ulong row = n / width, first = row * width, stop = min(cells.end, first + width);
        const ulong row_state =
            absorb(absorb(absorb(0, field), origin.z + row / height), origin.y + row % height);
        for (; n < stop; n += GROUP) {
            const ulong bits = BITS_OF(values[n]);
            own->hash +=
                absorb(absorb(row_state, origin.x + n - first), bits) & -(ulong)(bits != 0);
            const long term = term_of(values[n], shift);
            own->high_sum += term >> 32;
            own->low_sum += term & 0xFFFFFFFFL;
        }
    }
}

/* The sum's scale depends on the extremes, so it and the hash wait for a second pass. The hash
 * takes the first cell to be at (left, top, front). */
KERNEL void reduce(global const cell *restrict values, global const member *restrict table,
                   int field, int second_pass, uint left, uint top, uint front,
                   global stencil_partial_stats *restrict results)
{
    local stencil_partial_stats group[GROUP];
    global const member *row_entry = table + get_group_id(1);
    task_context context, *world = &context;
    enter(row_entry, 0, world);
    const ulong start = row_entry->words[field];
    stencil_partial_stats own = {LONG_MAX, LONG_MIN, 0, ULONG_MAX, 0, 0};
    if (second_pass)
        add_up(values + start, portion_of(CELLS), SIZE_X, SIZE_Y, (uint3)(left, top, front), field,
               row_entry->entry.addend, &own);
    else
        find_extremes(values + start, portion_of(CELLS), &own);
    publish(own, group, results);
}
