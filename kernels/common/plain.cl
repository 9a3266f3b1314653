/* plain.cl: the plain layout, which every kernel but the stepping ones works on.
 * A row is a whole number of 64-bit words, cell x is bit x % 64 of word x / 64, and the bits past
 * the row's end are 0. */

INLINE uint plain_words(uint width)
{
    return (width + 63) / 64;
}

/* A word whose lowest `count` bits are set; any count is allowed. */
INLINE ulong low_bits(long count)
{
    return count >= 64 ? ~0UL : (1UL << max(count, 0L)) - 1;
}

/* The 64 bits that start `shift` bits into `low`, for a shift from 0 to 63. */
INLINE ulong straddle(ulong low, ulong high, uint shift)
{
    return low >> shift | high << 1 << (63 - shift);
}

/* The 64 cells from any x on. Those off the row are dead. */
INLINE ulong plain_window(global const ulong *row, uint words, long x)
{
    const ulong i = x >> 6;
    return straddle(i < words ? row[i] : 0, i + 1 < words ? row[i + 1] : 0, x & 63);
}
