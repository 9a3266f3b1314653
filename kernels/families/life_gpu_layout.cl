/* life_gpu_layout.cl: the layout that life_gpu.cl steps, and its conversions.
 *
 * A row has a run of `blocks` blocks of 128 cells for each plane. Cell x of a block is bit x / 4 of
 * its word x % 4, so a cell's neighbours are the same bit of the next words, and a block needs only
 * two shifts.
 *
 * Stepping treats the blocks of a run as a ring. A torus whose width is no multiple of 128 gets a
 * longer ring, with a copy of the row's first 64 cells after its end and of its last 64 before
 * its start. Each step corrupts one more cell of the copies, so `fill_wrap_halo` renews them every
 * 64 steps. */

/* Every fourth bit, gathered. */
INLINE ushort gather_fourths(ulong bits)
{
    bits &= 0x1111111111111111UL;
    bits = (bits | bits >> 3) & 0x0303030303030303UL;
    bits = (bits | bits >> 6) & 0x000F000F000F000FUL;
    bits = (bits | bits >> 12) & 0x000000FF000000FFUL;
    return bits | bits >> 24;
}

INLINE ulong scatter_fourths(ulong bits)
{
    bits = (bits | bits << 24) & 0x000000FF000000FFUL;
    bits = (bits | bits << 12) & 0x000F000F000F000FUL;
    bits = (bits | bits << 6) & 0x0303030303030303UL;
    return (bits | bits << 3) & 0x1111111111111111UL;
}

/* Cells 64 i to 64 i + 63 of a ring, as a plain word. They are half of each word of a block. */
INLINE ulong ring_get(global const ushort *ring, uint i)
{
    ulong cells = 0;
    for (int w = 0; w < 4; w++) cells |= scatter_fourths(ring[i / 2 * 8 + 2 * w + i % 2]) << w;
    return cells;
}

INLINE void ring_put(global ushort *ring, uint i, ulong cells)
{
    for (int w = 0; w < 4; w++) ring[i / 2 * 8 + 2 * w + i % 2] = gather_fourths(cells >> w);
}

INLINE void pack_member(global const ulong *plain, global ushort *rings, const member *m)
{
    const uint width = m->size[0], blocks = m->pitch;
    const ulong runs = (ulong)m->size[1] * PLANES;
    const uint words = plain_words(width);
    FOR_SHARE (n, 2 * blocks * runs) {
        const ulong run = n / (2 * blocks), i = n % (2 * blocks);
        ring_put(rings + run * blocks * 8, i, i < words ? plain[run * words + i] : 0);
    }
}

INLINE void unpack_member(global const ushort *rings, global ulong *plain, const member *m)
{
    const uint width = m->size[0], blocks = m->pitch;
    const ulong runs = (ulong)m->size[1] * PLANES;
    const uint words = plain_words(width);
    FOR_SHARE (n, words * runs) {
        const long run = n / words, i = n % words;
        plain[n] = ring_get(rings + run * blocks * 8, i) & low_bits(width - 64 * i);
    }
}

#define HAS_COUNT

INLINE ulong count_member(global const uint4 *rings, const member *m)
{
    const uint width = m->size[0], blocks = m->pitch;
    const bool is_flat = PLANES == 1 && width == 128 * blocks; /* so no division is needed */
    ulong population = 0;
    FOR_SHARE (n, (ulong)blocks * m->size[1]) {
        const ulong y = is_flat ? 0 : n / blocks, i = n - y * blocks;
        uint4 live = 0;
        EACH (p, PLANES) live |= rings[(y * PLANES + p) * blocks + i];
        const long left = is_flat ? 128 : width - 128 * (long)i; /* the cells from this block on */
        if (left < 128)
            live &= (uint4)(low_bits((left + 3) >> 2), low_bits((left + 2) >> 2),
                            low_bits((left + 1) >> 2), low_bits(left >> 2));
        const uint4 ones = popcount(live);
        population += ones.x + ones.y + ones.z + ones.w;
    }
    return population;
}

#define HAS_WRAP_HALO

INLINE void fill_wrap_halo_member(global ushort *rings, const member *m)
{
    const uint width = m->size[0], blocks = m->pitch;
    const ulong runs = (ulong)m->size[1] * PLANES;
    if (width % 128 == 0) return;
    const uint last = width / 64, used = width % 64; /* the word in which the row ends */
    FOR_SHARE (run, runs) {
        global ushort *ring = rings + run * blocks * 8;
        const ulong ending = ring_get(ring, last) & low_bits(used);
        ulong head = ending, tail = ending << (64 - used);
        if (last) {
            head = ring_get(ring, 0);
            tail = straddle(ring_get(ring, last - 1), ending, used);
        }
        for (uint filled = width; filled < 64; filled *= 2) { /* a narrow row repeats */
            head |= head << filled;
            tail |= tail >> filled;
        }
        ring_put(ring, last, ending | head << used);
        if (used) ring_put(ring, last + 1, head >> (64 - used));
        ring_put(ring, 2 * blocks - 1, tail);
    }
}
