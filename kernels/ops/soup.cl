/* soup.cl: fills each member with the soup of docs/reference/reproducibility.md. */

/* Cells 64 i to 64 i + 63 of a row of the soup. All 64 random numbers are compared with the
 * threshold at once, from the top binary digit down, and only until every cell is decided. */
NOINLINE ulong soup_word(long i, uint row, uint width, ulong threshold, ulong seed)
{
    ulong undecided = i < 0 ? 0 : low_bits(width - 64 * i), alive = 0;
    if (threshold >> 32) return undecided;
    ROLLED
    for (uint digit = 0, rest = threshold; rest && undecided; digit++, rest <<= 1) {
        const uint4 random = philox((uint4)((uint)(i / 2), row, 0, digit), seed);
        const ulong ones = i % 2 ? upsample(random.w, random.z) : upsample(random.y, random.x);
        if (rest >> 31) alive |= undecided & ~ones;
        undecided &= rest >> 31 ? ones : ~ones;
    }
    return alive;
}

/* Gives the live ones of 64 cells, from cell x of a row of the soup on, their states. */
NOINLINE void spread_states(ulong live, long x, uint row, const dense_soup *r, ulong runs[8])
{
    uint4 random = 0;
    long drawn = -1;
    ROLLED
    for (; live; live &= live - 1) {
        const uint bit = popcount((live - 1) & ~live);
        const long i = x + bit;
        if (drawn != i / 4) random = philox((uint4)((uint)(i / 4), row, 1, 0), r->seed);
        drawn = i / 4;
        const uint2 two = i & 2 ? random.zw : random.xy;
        const ulong state = 1 + mul_hi(i & 1 ? two.y : two.x, r->states - 1);
        UNROLLED
        for (int plane = 0; plane < 8; plane++) runs[plane] |= (state >> plane & 1) << bit;
    }
}

NOINLINE void fill_soup(global ulong *restrict cells, uint words, uint planes, dense_soup r,
                        portion own)
{
    FOR_PORTION (n, own) {
        const ulong y = n / words, i = n % words;
        const uint row = y - r.corner[1];
        const long x = 64 * (long)i - r.corner[0];
        ulong low = 0, high = 0, runs[8] = {0};
        if (row < r.size[1]) {
            low = soup_word(x >> 6, row, r.size[0], r.threshold, r.seed);
            if (x & 63) high = soup_word((x >> 6) + 1, row, r.size[0], r.threshold, r.seed);
        }
        if (planes == 1)
            runs[0] = straddle(low, high, x & 63);
        else
            spread_states(straddle(low, high, x & 63), x, row, &r, runs);
        ROLLED
        for (uint plane = 0; plane < planes; plane++)
            cells[(y * planes + plane) * words + i] = runs[plane];
    }
}

/* Writes every word of each member. */
KERNEL void soup(global ulong *restrict cells, global const member *restrict table, uint first,
                 uint planes, global const dense_soup *restrict soups)
{
    const member m = OWN_MEMBER(table + first);
    const uint words = plain_words(m.size[0]);
    fill_soup(CELLS_OF(cells, m), words, planes, OWN_MEMBER(soups),
              portion_of((ulong)words * m.size[1]));
}
