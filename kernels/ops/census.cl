/* census.cl: a plain grid's population, live box, and the hash of docs/reproducibility.md. */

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

INLINE tally tally_group(long x, long y, ulong bits)
{
    const ulong layer = 0, z = 0;
    const ulong hash = absorb(absorb(absorb(absorb(absorb(0, layer), z), y), x), bits);
    const long first = 63 - clz(bits & -bits), last = 63 - clz(bits);
    const tally group = {popcount(bits), hash, x + first, y, x + last, y};
    return group;
}

/* (left, top) is the coordinate of the grid's first cell. */
KERNEL void census(global const ulong *restrict cells, uint width, uint height, long left, long top,
                   global tally *restrict results)
{
    /* The hash groups cells by their coordinates, and those need not line up with the words. */
    const uint words = plain_words(width), lead = left & 63, groups = plain_words(width + lead);
    tally sum = {0, 0, LONG_MAX, LONG_MAX, LONG_MIN, LONG_MIN};
    FOR_SHARE (n, (ulong)groups * height) {
        const long y = n / groups, x = 64 * (long)(n % groups) - lead;
        const ulong bits = plain_window(cells + y * words, words, x);
        if (bits) sum = combine(sum, tally_group(left + x, top + y, bits));
    }

    local tally sums[GROUP];
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (int i = 1; i < GROUP; i++) sum = combine(sum, sums[i]);
        results[get_group_id(0)] = sum;
    }
}
