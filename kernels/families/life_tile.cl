/* life_tile.cl: many steps of a small grid, or of a tile of one, without leaving the chip.
 *
 * A lane holds ROWS rows of one word in registers, and lanes trade them through local memory with
 * one barrier a step. A tile is `pitch` lanes across and `strip_rows` lanes down. Along an axis
 * that it spans whole, the lanes at its ends are each other's neighbours and nothing goes wrong, so
 * a grid that fits can take any number of steps. Along any other it has a halo of HALO cells, which
 * lasts for as many steps.
 *
 * The layout is the plain one. Generated:
 *   ROWS, HALO
 *   HELD               the most lanes in a tile, which is GROUP unless local memory is short
 *   RAGGED             1 if a row may wrap round in the middle of a word
 *   SHORT_X, SHORT_Y   1 if a tile may span an axis that wraps in the middle of a lane */

/* Two more places hold what is past the fixed sides. Steps use the two sheets in turn. */
enum { PAST_X = HELD, PAST_Y, PLACES };
typedef struct {
    word sheets[2][SIGNS][ROWS * PLACES];
} room;

#define PAST INT_MIN
#define OUTSIDE all_in_state(FIXED_X ? OUTSIDE_X : OUTSIDE_Y)

/* Where a lane is along one axis. */
typedef struct {
    int before, after;        /* its neighbours in the tile, or PAST a fixed side */
    int first;                /* its first cell, which may be off the grid */
    uint own, theirs;         /* how many cells it and the lane before have until the grid wraps */
    int kept_start, kept_end; /* those that it stores, counted from its first */
} stance;

INLINE uint tiles_along(uint side, uint lanes, uint unit)
{
    const uint kept = lanes * unit - 2 * HALO;
    return lanes * unit >= side ? 1 : (side + kept - 1) / kept;
}

/* A halo's last lane may look anywhere. The next place along is in no other lane's bank. */
INLINE stance take_stance(int side, int lanes, int unit, bool is_fixed, bool is_short, int tile,
                          int lane)
{
    const bool is_whole = lanes * unit >= side;
    const int halo = is_whole ? 0 : HALO, kept = lanes * unit - 2 * halo;
    const int offset = lane * unit - halo, first = tile * kept + offset;
    const uint last_cells = is_short ? side - (lanes - 1) * unit : unit;
    stance s = {lane - 1, lane + 1, first, unit, unit, -offset, min(kept - offset, side - first)};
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

/* A place that is less than the side's length off the grid. */
INLINE uint wrapped(int place, int side)
{
    return place < 0 ? place + side : place >= side ? place - side : place;
}

/* Where in a run a lane's 32 cells are: `shift` bits into two words, of which the first is moved up
 * by `lift` if the row ends in it. Cells that wrap round always start with a whole word. */
typedef struct {
    uint low, high, lift, shift;
} grip;

INLINE grip grip_at(uint x, uint width)
{
    const uint lift = 32 - min(width - x, 32U);
    const grip g = {x / 32, lift ? 0 : (x + 31) / 32, lift, lift ? lift : x % 32};
    return g;
}

INLINE word load_word(INPUT word *run, grip g)
{
    return RAGGED ? upsample(run[g.high], run[g.low] << g.lift) >> g.shift : run[g.low];
}

INLINE uint place_of(int across, int down, int pitch, int lanes)
{
    return down == PAST     ? PAST_Y
           : across == PAST ? PAST_X
                            : clamp(down * pitch + across, 0, lanes - 1);
}

/* Where in a sheet a lane finds the words round it: to the west, in its own column, to the east. */
typedef struct {
    uint above[3], beside[3], below[3];
} ring;

INLINE ring ring_of(stance x, stance y, int across, int down, int pitch, int lanes)
{
    const int columns[3] = {x.before, across, x.after};
    ring r;
    EACH (i, 3) {
        r.above[i] = (y.theirs - 1) * PLACES + place_of(columns[i], y.before, pitch, lanes);
        r.beside[i] = place_of(columns[i], down, pitch, lanes);
        r.below[i] = place_of(columns[i], y.after, pitch, lanes);
    }
    return r;
}

INLINE signs fetch(local const word *sheet, uint place, int row)
{
    signs seen;
    EACH (s, SIGNS) seen.bits[s] = (sheet + place)[(s * ROWS + row) * PLACES];
    return seen;
}

INLINE void post(local word *sheet, uint place, int row, cells own)
{
    const signs seen = signs_of(own);
    EACH (s, SIGNS) (sheet + place)[(s * ROWS + row) * PLACES] = seen.bits[s];
}

/* A word and those on its two sides. */
typedef struct {
    signs west, middle, east;
} trio;

INLINE trio fetch_trio(local const word *sheet, const uint places[3])
{
    const trio t = {fetch(sheet, places[0], 0), fetch(sheet, places[1], 0),
                    fetch(sheet, places[2], 0)};
    return t;
}

/* With `if`, NVIDIA's compiler makes a step several times as slow. */
INLINE trio choose_trio(word mask, trio a, trio b)
{
#if PTX
    asm("" : "+r"(mask));
#endif
    EACH (s, SIGNS) {
        b.west.bits[s] = choose(mask, a.west.bits[s], b.west.bits[s]);
        b.middle.bits[s] = choose(mask, a.middle.bits[s], b.middle.bits[s]);
        b.east.bits[s] = choose(mask, a.east.bits[s], b.east.bits[s]);
    }
    return b;
}

INLINE line line_across(trio t, cells own, const stance *x)
{
    signs before, after;
    EACH (s, SIGNS) {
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

INLINE void step_lane(cells rows[ROWS], local const word *sheet, const ring *round, const stance *x,
                      const stance *y, const law *rule, uint parity)
{
    line lines[ROWS + 2];
    lines[0] = line_across(fetch_trio(sheet, round->above), all_in_state(0), x);
    const trio below = fetch_trio(sheet, round->below);
    lines[ROWS + 1] = line_across(below, all_in_state(0), x);
    EACH (r, ROWS) {
        trio own = {fetch(sheet, round->beside[0], r), signs_of(rows[r]),
                    fetch(sheet, round->beside[2], r)};
        if (SHORT_Y && r) own = choose_trio(ALL_CELLS(r == y->own), below, own);
        lines[r + 1] = line_across(own, rows[r], x);
    }
    EACH (pair, ROWS / 2) {
        const int r = 2 * pair;
        step_pair(rule, parity, lines[r], lines[r + 1], lines[r + 2], lines[r + 3], &rows[r],
                  &rows[r + 1]);
    }
}

INLINE void post_rows(cells rows[ROWS], const word on_grid[ROWS], local word *sheet, uint lane)
{
    EACH (r, ROWS) {
        if (FIXED_X || FIXED_Y)
            EACH (p, PLANES)
                rows[r].planes[p] = choose(on_grid[r], rows[r].planes[p], OUTSIDE.planes[p]);
        post(sheet, lane, r, rows[r]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void advance_piece(piece work, local room *space)
{
    /* Spare lanes do as the first does, down to posting the same words, which spares a branch. */
    const uint id = get_local_id(0), lanes = work.pitch * work.strip_rows;
    const uint lane = id < lanes ? id : 0, across = lane % work.pitch, down = lane / work.pitch;
    const uint tiles = tiles_along(work.width, work.pitch, 32), run = 2 * plain_words(work.width);
    const stance x =
        take_stance(work.width, work.pitch, 32, FIXED_X, SHORT_X, work.number % tiles, across);
    const stance y = take_stance(work.height, work.strip_rows, ROWS, FIXED_Y, SHORT_Y,
                                 work.number / tiles, down);
    const ring round = ring_of(x, y, across, down, work.pitch, lanes);
    const law rule = load_law(work.data);
    if (FIXED_X || FIXED_Y)
        for (uint i = id; i < 4 * ROWS; i += GROUP)
            post(space->sheets[i % 2][0], PAST_X + i / 2 % 2, i / 4, OUTSIDE);

    cells rows[ROWS];
    word on_grid[ROWS];
    INPUT word *const in = (INPUT word *)work.in;
    const grip column = grip_at(wrapped(x.first, work.width), work.width);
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
    post_rows(rows, on_grid, space->sheets[0][0], lane);
#if PTX
#pragma unroll 2
#endif
    for (uint step = 0; step < work.steps; step++) {
        step_lane(rows, space->sheets[step % 2][0], &round, &x, &y, &rule,
                  (work.parity + step) % 2);
        post_rows(rows, on_grid, space->sheets[~step % 2][0], lane);
    }

    global word *to = (global word *)work.out + (long)y.first * (PLANES * run) + x.first / 32;
    const bool stores = lane == id && x.kept_start <= 0 && x.kept_end > 0;
    EACH (r, ROWS)
        EACH (p, PLANES) {
            if (stores && r >= y.kept_start && r < y.kept_end) *to = rows[r].planes[p];
            to += run;
        }
}
