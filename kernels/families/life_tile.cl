/* life_tile.cl: many steps of a small grid, or of one tile of a grid, in registers.
 *
 * A lane holds ROWS rows of one word, and lanes exchange them through local memory with one barrier
 * a step. A tile is `pitch` lanes across and `strip_rows` lanes down. Along an axis that it spans
 * whole, the lanes at its ends are each other's neighbours, so a grid that fits can take any number
 * of steps. Along any other axis it has a halo of HALO cells, which lasts for as many steps.
 *
 * The layout is that of plain.cl. Generated:
 *   ROWS, HALO
 *   TILE_LANES         the most lanes in a tile, which is GROUP unless local memory is short
 *   RAGGED             1 if a row may wrap round in the middle of a word
 *   SHORT_X, SHORT_Y   1 if a tile may span an axis that wraps in the middle of a lane
 *   SHUFFLED           1 if words go west and east by shuffles. Only a lane's first and last rows
 *                      then need local memory, so a tile can be larger */

#define SHARED_ROWS (SHUFFLED ? 2 : ROWS)

/* Two extra entries hold the cells past the fixed sides. Steps use the two buffers in turn. */
enum { PAST_X = TILE_LANES, PAST_Y, PLACES };
typedef struct {
    word buffers[2][CLASS_BITS][SHARED_ROWS * PLACES];
} local_memory;

#define PAST INT_MIN
#define OUTSIDE all_in_state(FIXED_X ? OUTSIDE_X : OUTSIDE_Y)

/* Where a lane is along one axis. */
typedef struct {
    int before, after;        /* its neighbours in the tile, or PAST a fixed side */
    int first;                /* its first cell, which may be off the grid */
    uint own, theirs;         /* how many cells it and the lane before have until the grid wraps */
    int kept_start, kept_end; /* the cells that it stores, counted from its first */
} lane_position;

INLINE uint tiles_along(uint side, uint lanes, uint unit)
{
    const uint kept = lanes * unit - 2 * HALO;
    return lanes * unit >= side ? 1 : (side + kept - 1) / kept;
}

/* The last lane of a halo may read any neighbour. It reads the next entry, which causes no bank
 * conflict. */
INLINE lane_position find_position(int side, int lanes, int unit, bool is_fixed, bool is_short,
                                   int tile, int lane)
{
    const bool is_whole = lanes * unit >= side;
    const int halo = is_whole ? 0 : HALO, kept = lanes * unit - 2 * halo;
    const int offset = lane * unit - halo, first = tile * kept + offset;
    const uint last_cells = is_short ? side - (lanes - 1) * unit : unit;
    lane_position s = {
        lane - 1, lane + 1, first, unit, unit, -offset, min(kept - offset, side - first)};
    if (is_whole && lane == 0) {
        s.before = is_fixed ? PAST : lanes - 1;
        s.theirs = last_cells;
    }
    if (is_whole && lane == lanes - 1) {
        s.after = is_fixed ? PAST : 0;
        s.own = last_cells;
    }
    return s;
}

/* Wraps a coordinate that is less than `side` off the grid. */
INLINE uint wrapped(int place, int side)
{
    return place < 0 ? place + side : place >= side ? place - side : place;
}

/* Where in a run a lane's 32 cells are: `shift` bits into two words, of which the first is moved up
 * by `lift` if the row ends in it. Cells that wrap round always start with a whole word. */
typedef struct {
    uint low, high, lift, shift;
} word_address;

INLINE word_address address_of(uint x, uint width)
{
    const uint lift = 32 - min(width - x, 32U);
    const word_address g = {x / 32, lift ? 0 : (x + 31) / 32, lift, lift ? lift : x % 32};
    return g;
}

INLINE word load_word(INPUT word *run, word_address g)
{
    return RAGGED ? upsample(run[g.high], run[g.low] << g.lift) >> g.shift : run[g.low];
}

INLINE uint place_of(int across, int down, int pitch, int lanes)
{
    return down == PAST     ? PAST_Y
           : across == PAST ? PAST_X
                            : clamp(down * pitch + across, 0, lanes - 1);
}

/* Where in the exchange buffer a lane finds its neighbours' words: west, middle and east. */
typedef struct {
    uint above[3], beside[3], below[3];
} ring;

INLINE ring ring_of(lane_position x, lane_position y, int across, int down, int pitch, int lanes)
{
    const int columns[3] = {x.before, across, x.after};
    ring r;
    EACH (i, 3) {
        r.above[i] =
            (SHUFFLED ? 1 : y.theirs - 1) * PLACES + place_of(columns[i], y.before, pitch, lanes);
        r.beside[i] = place_of(columns[i], down, pitch, lanes);
        r.below[i] = place_of(columns[i], y.after, pitch, lanes);
    }
    return r;
}

INLINE classes fetch(local const word *buffer, uint place, int row)
{
    classes seen;
    EACH (s, CLASS_BITS) seen.bits[s] = (buffer + place)[(s * SHARED_ROWS + row) * PLACES];
    return seen;
}

INLINE void share_word(local word *buffer, uint place, int row, cells own)
{
    const classes seen = classes_of(own);
    EACH (s, CLASS_BITS) (buffer + place)[(s * SHARED_ROWS + row) * PLACES] = seen.bits[s];
}

/* A word, and the words to its west and east. */
typedef struct {
    classes west, middle, east;
} word_row;

INLINE word_row fetch_row(local const word *buffer, const uint places[3])
{
    const word_row t = {fetch(buffer, places[0], 0), fetch(buffer, places[1], 0),
                        fetch(buffer, places[2], 0)};
    return t;
}

INLINE word_row row_beside(local const word *buffer, const ring *round, int r, classes own)
{
#if SHUFFLED
    word_row t = {own, own, own};
    EACH (s, CLASS_BITS) {
        t.west.bits[s] = lanes_from(own.bits[s], -1);
        t.east.bits[s] = lanes_from(own.bits[s], 1);
    }
#else
    const word_row t = {fetch(buffer, round->beside[0], r), own,
                        fetch(buffer, round->beside[2], r)};
#endif
    return t;
}

/* With `if`, NVIDIA's compiler makes a step several times as slow. */
INLINE word_row choose_row(word mask, word_row a, word_row b)
{
#if PTX
    asm("" : "+r"(mask));
#endif
    EACH (s, CLASS_BITS) {
        b.west.bits[s] = choose(mask, a.west.bits[s], b.west.bits[s]);
        b.middle.bits[s] = choose(mask, a.middle.bits[s], b.middle.bits[s]);
        b.east.bits[s] = choose(mask, a.east.bits[s], b.east.bits[s]);
    }
    return b;
}

INLINE line line_across(word_row t, cells own, const lane_position *x)
{
    classes before, after;
    EACH (s, CLASS_BITS) {
        const word west = t.west.bits[s], middle = t.middle.bits[s], east = t.east.bits[s];
        if (SHORT_X) {
            before.bits[s] = shift_in_low(west << (32 - x->theirs), middle);
            after.bits[s] = choose(1U << (x->own - 1), east << (x->own - 1), middle >> 1);
        } else {
            before.bits[s] = shift_in_low(west, middle);
            after.bits[s] = shift_in_high(middle, east);
        }
    }
    return line_from(before, t.middle, after, own);
}

INLINE void step_lane(cells rows[ROWS], local const word *buffer, const ring *round,
                      const lane_position *x, const lane_position *y, const rule_lists *rule,
                      uint parity)
{
    line lines[ROWS + 2];
    lines[0] = line_across(fetch_row(buffer, round->above), all_in_state(0), x);
    const word_row below = fetch_row(buffer, round->below);
    lines[ROWS + 1] = line_across(below, all_in_state(0), x);
    EACH (r, ROWS) {
        word_row own = row_beside(buffer, round, r, classes_of(rows[r]));
        if (SHORT_Y && r) own = choose_row(ALL_CELLS(r == y->own), below, own);
        lines[r + 1] = line_across(own, rows[r], x);
    }
    EACH (pair, ROWS / 2) {
        const int r = 2 * pair;
        step_pair(rule, parity, lines[r], lines[r + 1], lines[r + 2], lines[r + 3], &rows[r],
                  &rows[r + 1]);
    }
}

INLINE void share_rows(cells rows[ROWS], const word on_grid[ROWS], local word *buffer, uint lane)
{
    EACH (r, ROWS) {
        if (FIXED_X || FIXED_Y)
            EACH (p, PLANES)
                rows[r].planes[p] = choose(on_grid[r], rows[r].planes[p], OUTSIDE.planes[p]);
        if (!SHUFFLED || r == 0 || r == ROWS - 1)
            share_word(buffer, lane, min(r, SHARED_ROWS - 1), rows[r]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Whether a lane whose first cell is (x, y) has a live one that could reach past a side of the grid
 * in this round. Cells that have wrapped round are left to the tile on that side. */
INLINE bool may_leave(piece work, const cells rows[ROWS], int x, int y)
{
    const int steps = work.steps, width = work.width, height = work.height;
    const word columns = x < 0 ? 0 : low_bits(width - x);
    const word outer_columns = columns & (low_bits(steps - x) | ~low_bits(width - steps - x));
    word live = 0;
    EACH (r, ROWS) {
        const bool is_inner = y + r >= steps && y + r < height - steps;
        const word near = is_inner ? outer_columns : (uint)(y + r) < height ? columns : 0;
        EACH (p, PLANES) live |= rows[r].planes[p] & near;
    }
    return live != 0;
}

INLINE bool advance_piece(piece work, local local_memory *space)
{
    /* Unused lanes copy others, and even write the same words, which saves a branch. */
    const uint id = get_local_id(0), lanes = work.pitch * work.strip_rows;
    const uint copied = SHUFFLED ? id % work.pitch : 0, lane = id < lanes ? id : copied;
    const uint across = lane % work.pitch, down = lane / work.pitch;
    const uint tiles = tiles_along(work.width, work.pitch, 32), run = 2 * plain_words(work.width);
    const lane_position x =
        find_position(work.width, work.pitch, 32, FIXED_X, SHORT_X, work.number % tiles, across);
    const lane_position y = find_position(work.height, work.strip_rows, ROWS, FIXED_Y, SHORT_Y,
                                          work.number / tiles, down);
    const ring round = ring_of(x, y, across, down, work.pitch, lanes);
    const rule_lists rule = load_rule_lists(work.data);
    if (FIXED_X || FIXED_Y)
        for (uint i = id; i < 4 * SHARED_ROWS; i += GROUP)
            share_word(space->buffers[i % 2][0], PAST_X + i / 2 % 2, i / 4, OUTSIDE);

    cells rows[ROWS];
    word on_grid[ROWS];
    INPUT word *const in = (INPUT word *)work.in;
    const word_address column = address_of(wrapped(x.first, work.width), work.width);
    uint row = wrapped(y.first, work.height);
    EACH (r, ROWS) {
        EACH (p, PLANES)
            rows[r].planes[p] = load_word(in + (ulong)row * (PLANES * run) + p * run, column);
        row = row + 1 == work.height ? 0 : row + 1;
        on_grid[r] = !FIXED_X ? ~0U : x.first < 0 ? 0 : low_bits((int)work.width - x.first);
        if (FIXED_Y && (uint)(y.first + r) >= work.height) on_grid[r] = 0;
    }

    barrier(
        CLK_LOCAL_MEM_FENCE); /* or a compiler may wait for each load before it starts the next */
    share_rows(rows, on_grid, space->buffers[0][0], lane);
    const bool is_near_side = STOPS_AT_SIDES && may_leave(work, rows, x.first, y.first);
#if PTX
#pragma unroll 2
#endif
    for (uint step = 0; step < work.steps; step++) {
        step_lane(rows, space->buffers[step % 2][0], &round, &x, &y, &rule,
                  (work.parity + step) % 2);
        share_rows(rows, on_grid, space->buffers[~step % 2][0], lane);
    }

    global word *to = (global word *)work.out + (long)y.first * (PLANES * run) + x.first / 32;
    const bool stores = lane == id && x.kept_start <= 0 && x.kept_end > 0;
    EACH (r, ROWS)
        EACH (p, PLANES) {
            if (stores && r >= y.kept_start && r < y.kept_end) *to = rows[r].planes[p];
            to += run;
        }
    return is_near_side;
}
