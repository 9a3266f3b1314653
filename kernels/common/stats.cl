/* stats.cl: population, live box, and the hash of docs/reference/reproducibility.md. */

#define NO_CELLS                                                                                   \
    {                                                                                              \
        0, 0, LONG_MAX, LONG_MAX, LONG_MIN, LONG_MIN                                               \
    }

INLINE dense_partial_stats combine(dense_partial_stats a, dense_partial_stats b)
{
    const dense_partial_stats both = {a.population + b.population, a.hash + b.hash,
                                      min(a.left, b.left),         min(a.top, b.top),
                                      max(a.right, b.right),       max(a.bottom, b.bottom)};
    return both;
}

/* These three give what one plane of 64 cells adds to the hash. hash_row is shared by a whole row.
 */
INLINE ulong hash_row(ulong layer, long y)
{
    const ulong z = 0;
    return absorb(absorb(absorb(0, layer), z), y);
}

INLINE ulong hash_in_row(ulong row_state, long x, ulong bits)
{
    return bits ? absorb(absorb(row_state, x), bits) : 0;
}

INLINE ulong hash_group(ulong layer, long x, long y, ulong bits)
{
    return bits ? hash_in_row(hash_row(layer, y), x, bits) : 0;
}

INLINE dense_partial_stats with_group(dense_partial_stats sum, long x, long y, ulong live,
                                      ulong hash)
{
    if (!live) return sum;
    const long first = 63 - clz(live & -live), last = 63 - clz(live);
    const dense_partial_stats group = {popcount(live), hash, x + first, y, x + last, y};
    return combine(sum, group);
}
