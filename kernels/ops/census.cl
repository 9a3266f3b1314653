/* census.cl: a tally of each member, in a part for each work-group. */

KERNEL void census(global const ulong *restrict cells, global const member *restrict table,
                   uint planes, uint hashes, global tally *restrict results)
{
    const member m = OWN_MEMBER(table);
    /* The hash groups cells by their coordinates, and those need not line up with the words. */
    const uint lead = m.left & 63, groups = plain_words(m.width + lead);
    tally sum = NO_CELLS;
    /* FOR_SHARE, but with what a row has in common worked out once. */
    const ulong count = (ulong)groups * m.height, end = share_start(count, get_group_id(0) + 1);
    for (ulong n = share_start(count, get_group_id(0)) + get_local_id(0); n < end;) {
        const long y = n / groups;
        const ulong first = y * groups, stop = min(end, first + groups);
        const ulong lowest_state = hash_row(0, m.top + y);
        for (; n < stop; n += GROUP) {
            const long x = 64 * (long)(n - first) - lead;
            ulong live = true_window(cells, &m, planes, 0, x, y);
            ulong hash = hashes ? hash_in_row(lowest_state, m.left + x, live) : 0;
            for (uint plane = 1; plane < planes; plane++) {
                const ulong bits = true_window(cells, &m, planes, plane, x, y);
                live |= bits;
                if (hashes) hash += hash_group(plane, m.left + x, m.top + y, bits);
            }
            sum = with_group(sum, m.left + x, m.top + y, live, hash);
        }
    }

    local tally sums[GROUP];
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (int i = 1; i < GROUP; i++) sum = combine(sum, sums[i]);
        results[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sum;
    }
}
