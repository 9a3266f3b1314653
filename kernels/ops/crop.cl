/* crop.cl: copies each member into another box. What the old box lacks is dead. */

KERNEL void crop(global const ulong *restrict from, global const member *restrict from_table,
                 uint from_first, global ulong *restrict to, global const member *restrict to_table,
                 uint planes)
{
    const member old = OWN_MEMBER(from_table + from_first), m = OWN_MEMBER(to_table);
    const uint words = plain_words(m.width);
    FOR_SHARE (n, (ulong)words * planes * m.height) {
        const ulong run = n / words;
        const long x = 64 * (n % words), y = planes == 1 ? run : run / planes;
        CELLS_OF(to, m)
        [n] = true_window(from, &old, planes, run - y * planes, x + m.left - old.left,
                          y + m.top - old.top) &
              low_bits(m.width - x);
    }
}
