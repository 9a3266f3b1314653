/* patch.cl: makes the changes of src/core/patch.h, to a box or to tiles.
 *
 * A patch's tiles are `count` times a word for each row of each plane and then of the mask, and
 * behind them the corners. A box to erase is its left, top, right and bottom, the last two
 * excluded. */

#define PATCH_WORDS(n) (patch + (ulong)(n)*64 * (planes + 1))
#define PATCH_CORNER(n) vload2(n, (global const long *)PATCH_WORDS(count))

/* The box is counted from the member's first cell, and lies in it. */
KERNEL void erase_box(global ulong *restrict cells, member m, uint planes, long4 box)
{
    global ulong *const own = CELLS_OF(cells, m);
    const uint first = box.x / 64, columns = plain_words(box.z) - first;
    FOR_SHARE_2D (i, columns, j, box.w - box.y) {
        const long word = first + i;
        const ulong kept = low_bits(box.x - 64 * word) | ~low_bits(box.z - 64 * word);
        for (uint plane = 0; plane < planes; plane++)
            own[((box.y + j) * planes + plane) * plain_words(m.size[0]) + word] &= kept;
    }
}

/* The 32 bits from any bit on; there are none outside the word. */
INLINE uint bits_from(ulong word, int first)
{
    return first >= 64 ? 0 : first < 0 ? word << -first : word >> first;
}

/* Tiles need not line up with the member's words, so two may change parts of one. */
KERNEL void patch_box(global uint *cells, member m, uint planes, global const ulong *restrict patch,
                      uint count)
{
    const ulong pitch = 2UL * plain_words(m.size[0]);
    FOR_SHARE (n, 64UL * count) {
        global const ulong *const from = PATCH_WORDS(n / 64) + n % 64;
        const long x = PATCH_CORNER(n / 64).x - m.origin[0],
                   y = PATCH_CORNER(n / 64).y + n % 64 - m.origin[1];
        for (int i = 0; i < 3; i++) {
            const int first = 32 * i - (int)(x & 31);
            const uint mask = bits_from(from[64 * planes], first);
            for (uint plane = 0; mask && plane < planes; plane++) {
                global uint *const to =
                    CELLS_OF(cells, m) + ((y * planes + plane) * pitch + (x >> 5) + i);
                atomic_and(to, ~mask);
                atomic_or(to, bits_from(from[64 * plane], first));
            }
        }
    }
}

INLINE ulong rows_in(global const ulong *words, uint planes)
{
    ulong rows = 0;
    for (uint i = 0; i < 64 * planes; i++) rows |= (ulong)(words[i] != 0) << i % 64;
    return rows;
}

KERNEL void erase_tiles(POOL_PARAMETERS, global ulong *restrict cells, uint side, uint planes,
                        long4 box)
{
    FOR_SHARE (number, capacity) {
        const long x = 64 * tiles[number].x, y = 64 * tiles[number].y;
        const ulong columns = low_bits(box.z - x) & ~low_bits(box.x - x);
        const ulong rows = low_bits(box.w - y) & ~low_bits(box.y - y) & tiles[number].rows[side];
        if (!rows || !columns) continue;
        global ulong *const words = cells + number * 64 * planes;
        for (uint i = 0; i < 64 * planes; i++)
            if (rows >> i % 64 & 1) words[i] &= ~columns;
        tiles[number].rows[side] = rows_in(words, planes);
    }
}

/* At least `count` tiles must be free. */
KERNEL void patch_tiles(POOL_PARAMETERS, global ulong *restrict cells, uint side, uint planes,
                        global const ulong *restrict patch, uint count)
{
    const tile_pool a = TILE_POOL;
    FOR_SHARE (n, count) {
        const tile_key s = {PATCH_CORNER(n).x / 64, PATCH_CORNER(n).y / 64, 0};
        uint number = find_tile(&a, s);
        if (!number) number = add_tile(&a, s);
        global ulong *const words = cells + (ulong)number * 64 * planes;
        global const ulong *const from = PATCH_WORDS(n);
        for (uint i = 0; i < 64 * planes; i++)
            words[i] = (words[i] & ~from[64 * planes + i % 64]) | from[i];
        tiles[number].rows[side] = rows_in(words, planes);
    }
}
