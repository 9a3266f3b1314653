/* census.cl: a tally of each member, in a part for each work-group. */

KERNEL void census(global const ulong *restrict cells, global const member *restrict table,
                   uint planes, uint hashes, global tally *restrict results)
{
    const member m = OWN_MEMBER(table);
    /* The hash groups cells by their coordinates, and those need not line up with the words. */
    const uint lead = m.left & 63, groups = plain_words(m.width + lead);
    tally sum = NO_CELLS;
    FOR_SHARE (n, (ulong)groups * m.height) {
        const long y = n / groups, x = 64 * (long)(n % groups) - lead;
        ulong live = 0, hash = 0;
        for (uint plane = 0; plane < planes; plane++) {
            const ulong bits = true_window(cells, &m, planes, plane, x, y);
            live |= bits;
            if (hashes) hash += hash_group(plane, m.left + x, m.top + y, bits);
        }
        sum = with_group(sum, m.left + x, m.top + y, live, hash);
    }

    local tally sums[GROUP];
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (int i = 1; i < GROUP; i++) sum = combine(sum, sums[i]);
        results[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sum;
    }
}
