/* empty.cl: lets the CPU's kernels for circuits skip empty space. */

INLINE bool is_empty(cells some)
{
    union {
        word whole;
        ulong lanes[sizeof(word) / sizeof(ulong)];
    } bits = {some.planes[0] | past_one(some, PLANES)};
    ulong any = 0;
    EACH (i, sizeof(word) / sizeof(ulong)) any |= bits.lanes[i];
    return !any;
}
