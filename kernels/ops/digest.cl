/* digest.cl: the step digest of docs/reference/snapshots.md, over all the fields of one model.
 * Generated: TYPE, that of the fields. The host adds up a sum from each work-group. */

/* A field's place is four times its first byte, plus the index of its buffer among the first four
 * parameters. Each group takes `share` cells of every field. */
KERNEL void digest(global const uchar *newer, global const uchar *older,
                   global const uchar *singles, global const uchar *constants,
                   constant ulong *places, uint fields, ulong cells, uint share,
                   global ulong *restrict sums, uint row)
{
    const ulong first = min(get_group_id(0) * (ulong)share, cells);
    const uint own = get_local_id(0);
    global const uchar *const buffers[] = {newer, older, singles, constants};
    ulong sum = 0;
    for (uint f = 0; f < fields; f++)
        sum += digest_of(buffers[places[f] % 4] + places[f] / 4, TYPE,
                         (portion){first + own, min(first + share, cells)}, f * cells);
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
