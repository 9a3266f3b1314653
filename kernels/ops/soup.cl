/* soup.cl: fills a box of a plain grid with the soup of docs/reproducibility.md. */

/* Cells 64 i to 64 i + 63 of a row of the soup. All 64 random numbers are compared with the
 * threshold at once, from the top binary digit down, and only until every cell is decided. */
INLINE ulong soup_word(long i, uint row, uint width, ulong threshold, ulong seed)
{
    ulong undecided = i < 0 ? 0 : low_bits(width - 64 * i), alive = 0;
    if (threshold >> 32) return undecided;
    for (uint digit = 0, rest = threshold; rest && undecided; digit++, rest <<= 1) {
        const uint4 random = philox((uint4)((uint)(i / 2), row, 0, digit), seed);
        const ulong ones = i % 2 ? upsample(random.w, random.z) : upsample(random.y, random.x);
        if (rest >> 31) alive |= undecided & ~ones;
        undecided &= rest >> 31 ? ones : ~ones;
    }
    return alive;
}

/* Writes every word of the grid. The soup's corner is at (left, top). */
KERNEL void soup(global ulong *cells, uint width, uint height, uint left, uint top, uint soup_width,
                 uint soup_height, ulong threshold, ulong seed)
{
    const uint words = plain_words(width);
    FOR_SHARE (n, (ulong)words * height) {
        const uint row = n / words - top;
        const long x = 64 * (long)(n % words) - left;
        ulong low = 0, high = 0;
        if (row < soup_height) {
            low = soup_word(x >> 6, row, soup_width, threshold, seed);
            if (x & 63) high = soup_word((x >> 6) + 1, row, soup_width, threshold, seed);
        }
        cells[n] = straddle(low, high, x & 63);
    }
}
