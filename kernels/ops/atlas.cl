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
 * starts empty, as does the list of changes. With a round of 0 it forgets all earlier ones, so that
 * the numbers can start again. */
KERNEL void collect(ATLAS_PARAMETERS, uint round)
{
    const atlas a = ATLAS;
    FOR_SHARE (number, capacity) {
        if (!number) continue;
        if (!round) tiles[number].woken_for = 0;
        tiles[number].changed_in = tiles[number].disturbed = 0;
        if (tiles[number].rows[0] || tiles[number].rows[1] ||
            (round && tiles[number].woken_for == round))
            enter_tile(&a, number, site_near(&a, number, 4));
        else
            numbers[atomic_inc(&book->spare)] = number;
    }
}

/* A bit for each neighbour that has one of these cells of a row within `reach`. */
INLINE uint neighbours_near(ulong some, uint row, uint reach)
{
    const uint across = neighbours_across(some, reach);
    return (row < reach ? across : 0) | across << 3 | (row >= 64 - reach ? across << 6 : 0);
}

APART uint neighbours_reached(global const ulong *words, uint planes, uint reach)
{
    uint near = 1 << 4;
    ROLLED
    for (uint row = 0; row < 64; row++)
        near |= neighbours_near(live_in_row(words, planes, row), row, reach);
    return near;
}

/* Wakes the tiles that the changes from round `since` on have disturbed. If that is 0, it wakes
 * every tile that holds anything, and every one that has a live cell within reach. */
KERNEL void rouse(ATLAS_PARAMETERS, global const ulong *restrict cells, uint planes, uint reach,
                  uint since, uint round)
{
    const atlas a = ATLAS;
    FOR_SHARE (n, since ? book->changed : capacity) {
        const uint number = since ? list_of_changes(&a)[n] : n;
        if (since ? tiles[number].changed_in < since
                  : !tiles[number].rows[0] && !tiles[number].rows[1])
            continue;
        const uint near = since ? tiles[number].disturbed
                                : neighbours_reached(TILE_WORDS(cells, number), planes, reach);
        ROLLED
        for (int i = 0; i < 9; i++)
            if (near >> i & 1) wake(&a, 0, site_near(&a, number, i), round);
    }
}

/* It is sparse_finding in src/backends/sparse/pool.h too. */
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

/* If `since` is 0, lists the tiles that are not empty, in no order. Otherwise gives a finding for
 * each entry of the list of changes, which is of tile 0 if the change is older than that round. */
KERNEL void census(ATLAS_PARAMETERS, global const ulong *restrict cells, uint planes, uint side,
                   uint since, global finding *restrict findings)
{
    const atlas a = ATLAS;
    FOR_SHARE (n, since ? book->changed : capacity) {
        const uint number = since ? list_of_changes(&a)[n] : n;
        if (since ? tiles[number].changed_in < since : !tiles[number].rows[side]) {
            if (since) findings[n].number = 0;
            continue;
        }
        const tally sum = count_tile(TILE_WORDS(cells, number), planes, 64 * tiles[number].x,
                                     64 * tiles[number].y);
        findings[since ? n : atomic_inc(&book->found)] =
            (finding){sum, number, tiles[number].member};
    }
}

/* Fills the empty list of changes from a copy of it, without those older than round `since`. */
KERNEL void prune(ATLAS_PARAMETERS, global const uint *restrict old, uint count, uint since)
{
    const atlas a = ATLAS;
    FOR_SHARE (i, count) {
        const uint number = old[i];
        if (tiles[number].changed_in >= since)
            list_of_changes(&a)[atomic_inc(&book->changed)] = number;
        else
            tiles[number].changed_in = tiles[number].disturbed = 0;
    }
}

/* Copies the cells of a rectangle of one member's tiles, absent ones too, in reading order. */
KERNEL void gather(ATLAS_PARAMETERS, global const ulong *restrict cells, uint planes, uint member,
                   long left, long top, uint columns, uint count, global ulong *restrict to)
{
    const atlas a = ATLAS;
    FOR_SHARE (i, count) {
        const site s = {left + (uint)i % columns, top + (uint)i / columns, member};
        global const ulong *const words = TILE_WORDS(cells, find_tile(&a, s));
        ROLLED
        for (uint word = 0; word < 64 * planes; word++) TILE_WORDS(to, i)[word] = words[word];
    }
}

KERNEL void copy(global const ulong *restrict from, global ulong *restrict to, ulong words)
{
    FOR_SHARE (n, words) to[n] = from[n];
}
