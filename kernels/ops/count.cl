/* count.cl: the statistics of each member of a rule's launch group. The host adds up one partial
 * result from each work-group. */

INLINE ulong live_word(global const ulong *row, uint words, uint planes, uint i)
{
    ulong live = row[i];
    ROLLED
    for (uint plane = 1; plane < planes; plane++) live |= row[(ulong)plane * words + i];
    return live;
}

/* Without a hash or a halo the words can be taken as they lie, and only a row's ends need care. */
INLINE dense_partial_stats count_rows(global const ulong *cells, const member *m, uint planes,
                                      portion rows)
{
    const uint words = plain_words(m->size[0]);
    dense_partial_stats sum = NO_CELLS;
    FOR_PORTION (y, rows) {
        global const ulong *const row = CELLS_OF(cells, *m) + y * planes * words;
        ulong population = 0;
        for (uint i = 0; i < words; i++) population += popcount(live_word(row, words, planes, i));
        if (!population) continue;
        uint ends[2] = {0, words - 1};
        const ulong before = sum.population;
        EACH (e, 2) {
            while (!live_word(row, words, planes, ends[e])) ends[e] += e ? -1 : 1;
            sum = with_group(sum, m->origin[0] + 64L * ends[e], m->origin[1] + y,
                             live_word(row, words, planes, ends[e]), 0);
        }
        sum.population = before + population;
    }
    return sum;
}

NOINLINE dense_partial_stats count_without_hash(global const ulong *cells, member m, uint planes,
                                                portion rows)
{
    return planes == 1 ? count_rows(cells, &m, 1, rows) : count_rows(cells, &m, planes, rows);
}

/* The hash groups cells by their coordinates, and those need not line up with the words. */
INLINE uint groups_in_row(const member *m)
{
    return plain_words(m->size[0] + (m->origin[0] & 63));
}

NOINLINE dense_partial_stats count_groups(global const ulong *cells, member m, uint planes,
                                          bool hashes, portion own)
{
    const uint lead = m.origin[0] & 63, groups = groups_in_row(&m);
    dense_partial_stats sum = NO_CELLS;
    /* FOR_PORTION, but with what a row has in common worked out once. */
    for (ulong n = own.start + get_local_id(0); n < own.end;) {
        const long y = n / groups;
        const ulong first = y * groups, stop = min(own.end, first + groups);
        const ulong lowest_state = hash_row(0, m.origin[1] + y);
        ROLLED
        for (; n < stop; n += GROUP) {
            const long x = 64 * (long)(n - first) - lead;
            ulong live = grid_window(cells, &m, planes, 0, x, y);
            ulong hash = hashes ? hash_in_row(lowest_state, m.origin[0] + x, live) : 0;
            ROLLED
            for (uint plane = 1; plane < planes; plane++) {
                const ulong bits = grid_window(cells, &m, planes, plane, x, y);
                live |= bits;
                if (hashes) hash += hash_group(plane, m.origin[0] + x, m.origin[1] + y, bits);
            }
            sum = with_group(sum, m.origin[0] + x, m.origin[1] + y, live, hash);
        }
    }
    return sum;
}

INLINE dense_partial_stats count_share(global const ulong *cells, member m, uint planes,
                                       bool hashes)
{
    return GROUP == 1 && !hashes && !m.halo[0] && !m.halo[1]
               ? count_without_hash(cells, m, planes, portion_of(m.size[1]))
               : count_groups(cells, m, planes, hashes,
                              portion_of((ulong)groups_in_row(&m) * m.size[1]));
}

KERNEL void count_cells(global const ulong *restrict cells, global const member *restrict table,
                        uint planes, uint hashes, global dense_partial_stats *restrict results)
{
    const member m = OWN_MEMBER(table);
    dense_partial_stats sum = count_share(cells, m, planes, hashes);
    local dense_partial_stats sums[GROUP];
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        ROLLED
        for (int i = 1; i < GROUP; i++) sum = combine(sum, sums[i]);
        results[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sum;
    }
}

/* Adds each member's population to its count, of which the first member's is `first`. */
KERNEL void count_population(global const ulong *restrict cells,
                             global const member *restrict table, uint planes, global uint *counts,
                             ulong first)
{
    local uint parts[2];
    add_group_to_count(counts, first + get_group_id(1),
                       count_share(cells, OWN_MEMBER(table), planes, false).population, parts);
}
