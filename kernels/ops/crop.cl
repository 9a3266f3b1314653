/* crop.cl: copies each member into another box. Cells outside the old box are dead. */

KERNEL void crop(global const ulong *restrict from, global const member *restrict from_table,
                 uint from_first, global ulong *restrict to, global const member *restrict to_table,
                 uint planes)
{
    const member old = OWN_MEMBER(from_table + from_first), m = OWN_MEMBER(to_table);
    const uint words = plain_words(m.size[0]);
    FOR_SHARE (n, (ulong)words * planes * m.size[1]) {
        const ulong run = n / words;
        const long x = 64 * (n % words), y = planes == 1 ? run : run / planes;
        CELLS_OF(to, m)
        [n] = grid_window(from, &old, planes, run - y * planes, x + m.origin[0] - old.origin[0],
                          y + m.origin[1] - old.origin[1]) &
              low_bits(m.size[0] - x);
    }
}
