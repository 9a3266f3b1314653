/* census.cl: each member's population, live box, and the hash of docs/reproducibility.md. */

/* The host adds up one of these from each work-group; it is `tally` in ops.c too. */
typedef struct {
    ulong population, hash;
    long left, top, right, bottom; /* the outermost live cells */
} tally;

INLINE tally combine(tally a, tally b)
{
    const tally both = {a.population + b.population, a.hash + b.hash,
                        min(a.left, b.left),         min(a.top, b.top),
                        max(a.right, b.right),       max(a.bottom, b.bottom)};
    return both;
}

INLINE ulong hash_group(ulong layer, long x, long y, ulong bits)
{
    const ulong z = 0;
    return absorb(absorb(absorb(absorb(absorb(0, layer), z), y), x), bits);
}

INLINE tally tally_group(long x, long y, ulong live, ulong hash)
{
    const long first = 63 - clz(live & -live), last = 63 - clz(live);
    const tally group = {popcount(live), hash, x + first, y, x + last, y};
    return group;
}

KERNEL void census(global const ulong *restrict cells, global const member *restrict table,
                   uint planes, global tally *restrict results)
{
    const member m = OWN_MEMBER(table);
    /* The hash groups cells by their coordinates, and those need not line up with the words. */
    const uint lead = m.left & 63, groups = plain_words(m.width + lead);
    tally sum = {0, 0, LONG_MAX, LONG_MAX, LONG_MIN, LONG_MIN};
    FOR_SHARE (n, (ulong)groups * m.height) {
        const long y = n / groups, x = 64 * (long)(n % groups) - lead;
        ulong live = 0, hash = 0;
        for (uint plane = 0; plane < planes; plane++) {
            const ulong bits = true_window(cells, &m, planes, plane, x, y);
            live |= bits;
            if (bits) hash += hash_group(plane, m.left + x, m.top + y, bits);
        }
        if (live) sum = combine(sum, tally_group(m.left + x, m.top + y, live, hash));
    }

    local tally sums[GROUP];
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (int i = 1; i < GROUP; i++) sum = combine(sum, sums[i]);
        results[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = sum;
    }
}
