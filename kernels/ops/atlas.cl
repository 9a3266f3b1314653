/* atlas.cl: all that is done to the tiles of sparse.cl but stepping them. */

#define TILE_WORDS(buffer, number) ((buffer) + (ulong)(number)*64 * planes)

INLINE ulong live_in_row(global const ulong *words, uint planes, uint row)
{
    ulong live = 0;
    ROLLED
    for (uint plane = 0; plane < planes; plane++) live |= words[64 * plane + row];
    return live;
}

/* Frees the tiles that are empty and not awake for `round`, and enters the rest in the table, which
 * starts empty. With a round of 0 it forgets all earlier ones, so that the numbers can start again.
 */
KERNEL void collect(ATLAS_PARAMETERS, uint round)
{
    const atlas a = ATLAS;
    FOR_SHARE (number, capacity) {
        if (!number) continue;
        if (!round) tiles[number].woken_for = 0;
        if (tiles[number].rows[0] || tiles[number].rows[1] ||
            (round && tiles[number].woken_for == round))
            enter_tile(&a, number, site_near(&a, number, 4));
        else
            numbers[atomic_inc(&book->spare)] = number;
    }
}

APART uint neighbours_reached(global const ulong *words, uint planes, uint reach)
{
    uint near = 1 << 4;
    ROLLED
    for (uint row = 0; row < 64; row++)
        near |= neighbours_near(live_in_row(words, planes, row), row, reach);
    return near;
}

/* Wakes every tile that holds anything, and every one that has a live cell within reach. */
KERNEL void rouse(ATLAS_PARAMETERS, global const ulong *restrict cells, uint planes, uint reach,
                  uint round)
{
    const atlas a = ATLAS;
    FOR_SHARE (number, capacity) {
        if (!tiles[number].rows[0] && !tiles[number].rows[1]) continue;
        const uint near = neighbours_reached(TILE_WORDS(cells, number), planes, reach);
        ROLLED
        for (int i = 0; i < 9; i++)
            if (near >> i & 1) wake(&a, 0, site_near(&a, number, i), round);
    }
}

/* It is `finding` in src/engine/rules/atlas.c too. */
typedef struct {
    tally sum;
    uint number, member;
} finding;

APART tally count_tile(global const ulong *words, uint planes, long x, long y)
{
    tally sum = NO_CELLS;
    ROLLED
    for (uint row = 0; row < 64; row++) {
        ulong hash = 0;
        ROLLED
        for (uint plane = 0; plane < planes; plane++)
            hash += hash_group(plane, x, y + row, words[64 * plane + row]);
        sum = with_group(sum, x, y + row, live_in_row(words, planes, row), hash);
    }
    return sum;
}

/* Lists the tiles that are not empty, in no order. */
KERNEL void census(ATLAS_PARAMETERS, global const ulong *restrict cells, uint side, uint planes,
                   global finding *restrict findings)
{
    FOR_SHARE (number, capacity) {
        if (!tiles[number].rows[side]) continue;
        const tally sum = count_tile(TILE_WORDS(cells, number), planes, 64 * tiles[number].x,
                                     64 * tiles[number].y);
        findings[atomic_inc(&book->found)] = (finding){sum, number, tiles[number].member};
    }
}

KERNEL void copy(global const ulong *restrict from, global ulong *restrict to, ulong words)
{
    FOR_SHARE (n, words) to[n] = from[n];
}
