/* life_tile.cl: many steps of a small grid, or of a tile of one, without leaving the chip.
 *
 * A lane holds ROWS rows of one word in registers, and lanes trade them through local memory with
 * one barrier a step. A tile is `pitch` lanes across and `strip_rows` lanes down. Along an axis
 * that it spans whole, the lanes at its ends are each other's neighbours and nothing goes wrong, so
 * a grid that fits can take any number of steps. Along any other it has a halo of HALO cells, which
 * lasts for as many steps.
 *
 * The layout is the plain one. Generated: ROWS, HALO, and RAGGED, which is 0
 * if every side is a whole number of lanes. */

/* Two more places hold what is past the fixed sides. Steps use the two sheets in turn. */
enum { PAST_X = GROUP, PAST_Y, PLACES };
typedef struct {
    word sheets[2][SIGNS][ROWS * PLACES];
} room;

/* Where a lane is along one axis. */
typedef struct {
    int before, after; /* its neighbours in the tile; -1 past a fixed side */
    long first;        /* its first cell, which may be off the grid */
    uint own, theirs;  /* how many cells it and the lane before have until the grid wraps */
    bool stores;
} stance;

INLINE uint tiles_along(uint side, uint lanes, uint unit)
{
    const uint kept = lanes * unit - 2 * HALO;
    return lanes * unit >= side ? 1 : (side + kept - 1) / kept;
}

INLINE stance take_stance(uint side, uint lanes, uint unit, bool is_fixed, uint tile, uint lane)
{
    const bool is_whole = lanes * unit >= side, is_first = lane == 0, is_last = lane == lanes - 1;
    const uint halo = is_whole ? 0 : HALO;
    const uint short_one = RAGGED && is_whole && !is_fixed ? side - (lanes - 1) * unit : unit;
    stance s = {is_first ? lanes - 1 : lane - 1, is_last ? 0 : lane + 1,
                (long)tile * (lanes * unit - 2 * halo) + lane * unit - halo,
                is_last ? short_one : unit, is_first ? short_one : unit};
    if (is_fixed && is_first) s.before = -1;
    if (is_fixed && is_last) s.after = -1;
    s.stores = lane * unit >= halo && lane * unit < lanes * unit - halo && s.first < side;
    return s;
}

/* A place that is less than the side's length off the grid. */
INLINE uint wrapped(long place, uint side)
{
    return place < 0 ? place + side : place >= side ? place - side : place;
}

/* The 32 cells from x on, which wrap round the row's end. */
INLINE word load_word(INPUT word *run, uint width, uint x)
{
    if (!RAGGED) return run[x / 32];
    const uint left = width - x;
    const word next = left > 32 - x % 32 ? run[x / 32 + 1] : 0;
    const word bits = upsample(next, run[x / 32]) >> x % 32;
    return left >= 32 ? bits : (bits & (word)low_bits(left)) | run[0] << left;
}

INLINE uint place_of(int across, int down, uint pitch)
{
    return down < 0 ? PAST_Y : across < 0 ? PAST_X : down * pitch + across;
}

/* Where in a sheet a lane finds the words round it: to the west, in its own column, to the east. */
typedef struct {
    uint above[3], beside[3], below[3];
} ring;

INLINE ring ring_of(stance x, stance y, uint across, uint down, uint pitch)
{
    const int columns[3] = {x.before, across, x.after};
    ring r;
    EACH (i, 3) {
        r.above[i] = (y.theirs - 1) * PLACES + place_of(columns[i], y.before, pitch);
        r.beside[i] = place_of(columns[i], down, pitch);
        r.below[i] = place_of(columns[i], y.after, pitch);
    }
    return r;
}

INLINE signs fetch(local const word *sheet, uint place)
{
    signs seen;
    EACH (s, SIGNS) seen.bits[s] = sheet[s * ROWS * PLACES + place];
    return seen;
}

INLINE void post(local word *sheet, uint place, cells own)
{
    const signs seen = signs_of(own);
    EACH (s, SIGNS) sheet[s * ROWS * PLACES + place] = seen.bits[s];
}

/* A word and those on its two sides. */
typedef struct {
    signs west, middle, east;
} trio;

INLINE trio fetch_trio(local const word *sheet, const uint places[3])
{
    const trio t = {fetch(sheet, places[0]), fetch(sheet, places[1]), fetch(sheet, places[2])};
    return t;
}

/* A word's cells moved one place, with the gap filled from its neighbour. Each is one instruction.
 */
INLINE word shift_in_low(word west, word middle)
{
    return upsample(middle, west) >> 31;
}

INLINE word shift_in_high(word middle, word east)
{
    return upsample(east, middle) >> 1;
}

INLINE line line_across(trio t, cells own, const stance *x)
{
    signs before, after;
    EACH (s, SIGNS) {
        const word west = t.west.bits[s], middle = t.middle.bits[s], east = t.east.bits[s];
        if (RAGGED && !FIXED_X) {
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
    lines[ROWS + 1] = line_across(fetch_trio(sheet, round->below), all_in_state(0), x);
    EACH (r, ROWS) {
        const trio own = {fetch(sheet, r * PLACES + round->beside[0]), signs_of(rows[r]),
                          fetch(sheet, r * PLACES + round->beside[2])};
        lines[r + 1] = line_across(own, rows[r], x);
        if (RAGGED && !FIXED_Y && r && r == y->own) lines[r + 1] = lines[ROWS + 1];
    }
    EACH (pair, ROWS / 2) {
        const int r = 2 * pair;
        step_pair(rule, parity, lines[r], lines[r + 1], lines[r + 2], lines[r + 3], &rows[r],
                  &rows[r + 1]);
    }
}

INLINE void advance_piece(piece work, local room *space)
{
    /* Spare lanes do as the first does, but post their cells where nobody looks. */
    const uint id = get_local_id(0), lane = id < work.pitch * work.strip_rows ? id : 0;
    const uint across = lane % work.pitch, down = lane / work.pitch;
    const uint tiles = tiles_along(work.width, work.pitch, 32), run = 2 * plain_words(work.width);
    const stance x = take_stance(work.width, work.pitch, 32, FIXED_X, work.number % tiles, across);
    const stance y =
        take_stance(work.height, work.strip_rows, ROWS, FIXED_Y, work.number / tiles, down);
    const ring round = ring_of(x, y, across, down, work.pitch);
    const law rule = load_law(work.data);
    const cells outside = all_in_state(FIXED_X ? OUTSIDE_X : OUTSIDE_Y);
    if (FIXED_X || FIXED_Y)
        for (uint i = id; i < 4 * ROWS; i += GROUP)
            post(space->sheets[i % 2][0], i / 4 * PLACES + PAST_X + i / 2 % 2, outside);

    cells rows[ROWS];
    word on_grid[ROWS];
    EACH (r, ROWS) {
        const ulong row = min(wrapped(y.first + r, work.height), work.height - 1);
        EACH (p, PLANES)
            rows[r].planes[p] = load_word((INPUT word *)work.in + (row * PLANES + p) * run,
                                          work.width, wrapped(x.first, work.width));
        on_grid[r] = !FIXED_X ? ~0U : x.first < 0 ? 0 : low_bits(work.width - x.first);
        if (FIXED_Y && (ulong)(y.first + r) >= work.height) on_grid[r] = 0;
    }

#if PTX
#pragma unroll 2
#endif
    for (uint step = 0; step <= work.steps; step++) {
        if (step)
            step_lane(rows, space->sheets[~step % 2][0], &round, &x, &y, &rule,
                      (work.parity + step - 1) % 2);
        EACH (r, ROWS) {
            if (FIXED_X || FIXED_Y)
                EACH (p, PLANES)
                    rows[r].planes[p] = choose(on_grid[r], rows[r].planes[p], outside.planes[p]);
            post(space->sheets[step % 2][0], r * PLACES + id, rows[r]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    EACH (r, ROWS) {
        if (lane != id || !x.stores || !y.stores || y.first + r >= work.height) continue;
        EACH (p, PLANES)
            ((global word *)work.out)[((y.first + r) * PLANES + p) * run + x.first / 32] =
                rows[r].planes[p];
    }
}

/* Stepping leaves anything past a row's end. */
INLINE void restore_member(global const ulong *own, global ulong *plain, const member *m)
{
    const uint words = plain_words(m->width);
    FOR_SHARE (n, (ulong)words * PLANES * m->height)
        plain[n] = own[n] & low_bits(m->width - 64 * (long)(n % words));
}

INLINE void arrange_member(global const ulong *plain, global ulong *own, const member *m)
{
    restore_member(plain, own, m);
}
