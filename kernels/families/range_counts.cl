/* range_counts.cl: counts the live cells in a wide neighbourhood, for a word of cells that moves
 * down.
 *
 * The first count is a running sum along the row, in which the right half of the neighbourhood's
 * outline is added and the left half subtracted. Each later row adds the lower half and subtracts
 * the upper. METHOD says how that change is found:
 *
 *   RANGE_OUTLINE     adds up the outline's cells, at a cost that grows with the radius
 *   RANGE_ROWS        for squares, whose outline is two rows: each is a running sum along the row
 *   RANGE_DIAGONALS   for diamonds: it keeps running sums along both diagonals
 *
 * Generated: METHOD, RADIUS, EDGE_BITS (enough for twice a row's cells), and REACH(k), how far the
 * shape extends along one axis at k from its middle along the other. */

/* A word of the live cells, and the distances to the one below it and to its rank. */
typedef struct {
    INPUT uint *at;
    long stride;
    int pitch;
} spot;

INLINE word cells_at(spot s, int dx, int dy)
{
    return window(s.at + dy * s.stride, dx);
}

/* The popcount of each lane. A CPU's own would take the lanes one at a time. */
INLINE word count_bits(word bits)
{
#if LANES == 1
    return popcount(bits);
#elif HAS_LATE_AVX512
    __asm__("vpopcntd %0, %0" : "+v"(bits));
    return bits;
#else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
#endif
}

/* For each lane, the live cells of a row that are left of the one at dx from its first. */
INLINE word rank_at(spot s, int dx, int dy)
{
    INPUT uint *at = s.at + dy * s.stride + (dx >> 5);
    return LOAD(at + s.pitch) + count_bits(LOAD(at) & low_cells(dx & 31));
}

/* For each lane, the live cells of a row within `reach` of the one just before its first. */
INLINE word count_before(spot s, int dy, int reach)
{
    if (RANKED) return rank_at(s, reach, dy) - rank_at(s, -reach - 1, dy);
    word count = 0;
    UNROLLED
    for (int done = 0; done <= 2 * RADIUS; done += 32)
        count += count_bits(cells_at(s, min(done - reach - 1, reach), dy) &
                            low_cells(2 * reach + 1 - done));
    return count;
}

INLINE number first_count(spot s)
{
    number changes = all_equal(-2 * RADIUS - 1);
    word start = 0;
    ROLLED
    for (int first = -RADIUS; first <= RADIUS; first += 4) {
        word ones[8];
        UNROLLED
        for (int i = 0; i < 4; i++) {
            const int dy = min(first + i, RADIUS), reach = REACH(max(dy, -dy));
            const uint counts = everywhere(first + i <= RADIUS, 0);
            ones[2 * i] = cells_at(s, reach, dy) & counts;
            ones[2 * i + 1] = ~cells_at(s, -reach - 1, dy) & counts;
            start += count_before(s, dy, reach) & counts;
        }
        changes = within(plus_eight(changes, ones), EDGE_BITS, true);
    }
    return running_sum(start, changes);
}

/* A square's lowest row less the one that has just left it. */
INLINE number change_of_rows(spot s)
{
    const int in = RADIUS, out = -1 - RADIUS;
    return running_sum(count_before(s, in, RADIUS) - count_before(s, out, RADIUS),
                       balance(cells_at(s, in, in), cells_at(s, out, out), cells_at(s, out, in),
                               cells_at(s, in, out)));
}

/* ---- Outlines ---- */

/* An arm is a quarter of the outline that has just come in, less the opposite quarter that has just
 * gone out. On a diamond both slope the same way: down to the right if `slope` is 1, and down to
 * the left if it is -1. The middle column belongs to the first. */
INLINE int arm_start(int slope)
{
    return slope < 0;
}

INLINE int arm_length(int slope)
{
    return RADIUS + 1 - arm_start(slope);
}

/* Adds the arm of the cells that lie dx to the right, and its length. */
INLINE number plus_arm(number n, spot s, int dx, int slope)
{
#if RADIUS <= 16
    UNROLLED
#else
    ROLLED

#endif
    for (int first = arm_start(slope); first <= RADIUS; first += 4) {
        word ones[8];
        UNROLLED
        for (int i = 0; i < 4; i++) {
            const int k = min(first + i, RADIUS);
            const uint counts = everywhere(first + i <= RADIUS, 0);
            ones[2 * i] = cells_at(s, dx - slope * k, REACH(k)) & counts;
            ones[2 * i + 1] = ~cells_at(s, dx + slope * k, -1 - REACH(k)) & counts;
        }
        n = plus_eight(n, ones);
    }
    return n;
}

#if METHOD == RANGE_DIAGONALS

/* The arms on two words' worth of diagonals. They slide sideways by a cell with each row, and
 * between them always cover the word that is being counted. */
typedef struct {
    number leaving, coming;
} diagonals;

typedef struct {
    diagonals slopes[2];
} walk_state;

INLINE number first_arm(spot s, int dx, int slope)
{
    return within(plus_arm(all_equal(-arm_length(slope)), s, dx, slope), EDGE_BITS, true);
}

/* Updates the arm that was one row up on the same diagonals. */
INLINE number slide_arm(number arm, spot s, int dx, int slope)
{
    const int k = arm_start(slope);
    const number ends = balance(
        cells_at(s, dx - slope * k, RADIUS - k), cells_at(s, dx + slope * (k - 1), k - 2 - RADIUS),
        cells_at(s, dx - slope * (RADIUS + 1), -1), cells_at(s, dx + slope * RADIUS, -1));
    return within(plus(arm, ends), EDGE_BITS, true);
}

INLINE number next_arm(diagonals *d, spot s, int turn, int slope)
{
    const int moved = turn % 32;
    if (!moved) {
        if (turn) d->coming = slide_arm(d->coming, s, 0, slope);
        ROLLED
        for (int i = turn ? 1 : 0; i < 2; i++) {
            d->leaving = d->coming;
            d->coming = first_arm(s, -32 * i * slope, slope);
        }
        return d->leaving;
    }
    d->leaving = slide_arm(d->leaving, s, slope * moved, slope);
    d->coming = slide_arm(d->coming, s, slope * (moved - 32), slope);
    number arm;
    FOR_BITS (k)
        arm.bit[k] = slope > 0 ? funnel(d->coming.bit[k], d->leaving.bit[k], 32 - moved)
                               : funnel(d->leaving.bit[k], d->coming.bit[k], moved);
    return arm;
}

#else

typedef struct {
    uint nothing;
} walk_state;

#endif

/* The count at `s` less the count one row up. `turn` counts the calls that have used `kept`. */
INLINE number count_change(walk_state *kept, spot s, int turn)
{
#if METHOD == RANGE_ROWS
    const number change = change_of_rows(s);
#elif METHOD == RANGE_DIAGONALS
    const number change =
        plus(next_arm(&kept->slopes[0], s, turn, 1), next_arm(&kept->slopes[1], s, turn, -1));
#else
    const number change = plus_arm(plus_arm(all_equal(-2 * RADIUS - 1), s, 0, 1), s, 0, -1);
#endif
    return within(change, EDGE_BITS, true);
}
