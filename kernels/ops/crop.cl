/* crop.cl: copies a box of one plain grid to the whole of another. The box starts at (left, top)
 * and may reach past the source on any side, where the cells are dead. */

KERNEL void crop(global const ulong *restrict from, uint from_width, uint from_height, long left,
                 long top, global ulong *restrict to, uint width, uint height)
{
    const uint from_words = plain_words(from_width), words = plain_words(width);
    FOR_SHARE (n, (ulong)words * height) {
        const ulong y = top + n / words;
        const long x = 64 * (n % words);
        const ulong bits =
            y < from_height ? plain_window(from + y * from_words, from_words, left + x) : 0;
        to[n] = bits & low_bits(width - x);
    }
}
