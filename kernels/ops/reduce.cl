/* reduce.cl: a field's least and greatest value, hash, first fault and exact sum. None depends on
 * the order of the cells. Generated: FIELD_TYPES, with CASE(type) for each type that a field may
 * have. */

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
INLINE void find_extremes(global const void *values, int type, portion cells,
                          stencil_partial_stats *restrict own)
{
    int lowest = INT_MAX, highest = INT_MIN, has_fault = 0;
    long wide_lowest = LONG_MAX, wide_highest = LONG_MIN;
    FOR_PORTION (n, cells) {
        const ulong bits = bits_at(values, n, type);
        const long wide = rank_of(bits, type);
        const int rank = wide;
        lowest = rank < lowest ? rank : lowest;
        highest = rank > highest ? rank : highest;
        wide_lowest = wide < wide_lowest ? wide : wide_lowest;
        wide_highest = wide > wide_highest ? wide : wide_highest;
        has_fault |= is_fault(bits, type);
    }
    own->min = type == FLOAT64 ? wide_lowest : lowest;
    own->max = type == FLOAT64 ? wide_highest : highest;
    if (!has_fault) return;
    FOR_PORTION (n, cells)
        if (is_fault(bits_at(values, n, type), type)) own->first_fault = min(own->first_fault, n);
}

INLINE void add_up(global const void *values, int type, portion cells, ulong width, ulong height,
                   uint3 origin, int field, int shift, stencil_partial_stats *restrict own)
{
    for (ulong n = cells.start + get_local_id(0); n < cells.end;) {
        const ulong row = n / width, first = row * width, stop = min(cells.end, first + width);
        const ulong row_state =
            absorb(absorb(absorb(0, field), origin.z + row / height), origin.y + row % height);
        for (; n < stop; n += GROUP) {
            const ulong bits = bits_at(values, n, type);
            own->hash +=
                absorb(absorb(row_state, origin.x + n - first), bits) & -(ulong)(bits != 0);
            const long term = term_of(bits, type, shift);
            own->high_sum += term >> 32;
            own->low_sum += term & 0xFFFFFFFFL;
        }
    }
}

NOINLINE void reduce_portion(global const void *values, int type, bool is_second_pass,
                             portion cells, ulong width, ulong height, uint3 origin, int field,
                             int shift, stencil_partial_stats *restrict own)
{
#define REDUCE_IF(known)                                                                           \
    if (type == known && !is_second_pass) find_extremes(values, known, cells, own);                \
    if (type == known && is_second_pass)                                                           \
        add_up(values, known, cells, width, height, origin, field, shift, own);
    FIELD_TYPES(REDUCE_IF)
}

/* The sum's scale depends on the extremes, so it and the hash wait for a second pass. The hash
 * takes the first cell to be at (left, top, front). The first `before` cells and the last `after`
 * are left out. */
KERNEL void reduce(global const cell *restrict values, global const member *restrict table,
                   int field, int type, int second_pass, uint left, uint top, uint front,
                   ulong before, ulong after, global stencil_partial_stats *restrict results)
{
    local stencil_partial_stats group[GROUP];
    global const member *row_entry = table + get_group_id(1);
    task_context context, *world = &context;
    enter(row_entry, 0, world);
    const ulong start = row_entry->words[field];
    stencil_partial_stats own = {LONG_MAX, LONG_MIN, 0, ULONG_MAX, 0, 0};
    const portion share = portion_of(CELLS - before - after);
    reduce_portion(values + start, type, second_pass,
                   (portion){before + share.start, before + share.end}, SIZE_X, SIZE_Y,
                   (uint3)(left, top, front), field, row_entry->entry.addend, &own);
    publish(own, group, results);
}
