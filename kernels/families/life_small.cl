/* life_small.cl: many steps of a narrow grid, held in a CPU's cache a strip at a time.
 *
 * The buffers keep the layout of plain.cl. A work-item copies `strip_rows` rows into `scratch`,
 * with a halo unless they are the whole grid, and steps them there as a grid of their own.
 *
 * That grid is cut into four bands of rows, one for each 64-bit lane of a vector. The first bands
 * have a row more than the rest, so any height from 4 fits exactly. It is stored as columns of 64
 * cells. A column is its rows -1 to `rows`; the first and last, and the row that a short band
 * lacks, hold the cells just past that end of the band. */

typedef uchar local_memory;

typedef struct {
    uint columns, rows;
    uint last_bit; /* of the last column */
    word is_long;
    long4 tops; /* the grid's row at which each band starts; it may be negative */
} bands;

INLINE bands bands_of(uint width, long top, uint height)
{
    const uint rows = (height + 3) / 4;
    const long4 band = {0, 1, 2, 3}, long_bands = height - 4 * (rows - 1);
    const bands b = {plain_words(width), rows, (width - 1) % 64, as_ulong4(band < long_bands),
                     top + band * (rows - 1) + min(band, long_bands)};
    return b;
}

/* Where a column's row 0 is. */
INLINE uint column_start(const bands *b, uint column)
{
    return column * (b->rows + 2) + 1;
}

/* The bits past a row's end are kept 0 in the first SEEN planes. */
INLINE cells trimmed(cells some, ulong on_grid)
{
    EACH (p, SEEN) some.planes[p] &= on_grid;
    return some;
}

INLINE void close_column(global cells *column, const bands *b, ulong on_grid)
{
    const cells outside = trimmed(all_in_state(OUTSIDE_Y), on_grid);
    global cells *const end = column + b->rows;
    EACH (p, PLANES) {
        const word lasts = choose(b->is_long, end[-1].planes[p], end[-2].planes[p]);
        word above = lasts.wxyz, below = column[0].planes[p].yzwx;
        if (FIXED_Y) above.x = below.w = outside.planes[p].x;
        column[-1].planes[p] = above;
        end[0].planes[p] = below;
        end[-1].planes[p] = choose(b->is_long, lasts, below);
    }
}

/* A column, and the columns to its west and east. */
typedef struct {
    global const cells *west, *middle, *east;
    uint west_bit, last_bit; /* the last cell of the western column and of this one */
    bool is_first, is_last;
} view;

INLINE line line_at(const view *v, long row)
{
    const cells outside = all_in_state(OUTSIDE_X), middle = v->middle[row];
    cells before = middle, after = middle;
    EACH (p, SEEN) {
        word west = v->west[row].planes[p] >> v->west_bit, east = v->east[row].planes[p];
        if (FIXED_X && v->is_first) west = outside.planes[p] & 1;
        if (FIXED_X && v->is_last) east = outside.planes[p];
        before.planes[p] = middle.planes[p] << 1 | west;
        after.planes[p] = middle.planes[p] >> 1 | east << v->last_bit;
    }
    return line_of(before, middle, after);
}

INLINE void step_column(const view *v, global cells *next, const bands *b, const rule_lists *rule,
                        uint parity)
{
    const ulong on_grid = low_bits(v->last_bit + 1);
    line above = line_at(v, -1), upper = line_at(v, 0);
    /* With an odd number of rows, the last pair's second lands where close_column writes. */
    for (long row = 0; row < b->rows; row += 2) {
        const line lower = line_at(v, row + 1), below = line_at(v, min(row + 2, (long)b->rows));
        cells first, second;
        step_pair(rule, parity, above, upper, lower, below, &first, &second);
        next[row] = trimmed(first, on_grid);
        next[row + 1] = trimmed(second, on_grid);
        above = lower;
        upper = below;
    }
    close_column(next, b, on_grid);
}

INLINE void step_bands(global const cells *from, global cells *to, const bands *b,
                       const rule_lists *rule, uint parity)
{
    for (uint column = 0; column < b->columns; column++) {
        const bool is_first = column == 0, is_last = column == b->columns - 1;
        const view v = {from + column_start(b, is_first ? b->columns - 1 : column - 1),
                        from + column_start(b, column),
                        from + column_start(b, is_last ? 0 : column + 1),
                        is_first ? b->last_bit : 63,
                        is_last ? b->last_bit : 63,
                        is_first,
                        is_last};
        step_column(&v, to + column_start(b, column), b, rule, parity);
    }
}

/* ---- Strips ---- */

INLINE ulong on_grid_in(const bands *b, uint column)
{
    return column == b->columns - 1 ? low_bits(b->last_bit + 1) : ~0UL;
}

INLINE void load_bands(global const ulong *plain, long height, global cells *to, const bands *b)
{
    for (uint row = 0; row < b->rows; row++) {
        long4 y = b->tops + row;
        y += (height & (y < 0)) - (height & (y >= height));
        const ulong4 starts = as_ulong4(y) * (PLANES * b->columns);
        for (uint column = 0; column < b->columns; column++) {
            cells some;
            EACH (p, PLANES) {
                global const ulong *const at = plain + p * b->columns + column;
                some.planes[p] = (word)(at[starts.x], at[starts.y], at[starts.z], at[starts.w]);
            }
            to[column_start(b, column) + row] = trimmed(some, on_grid_in(b, column));
        }
    }
    for (uint column = 0; column < b->columns; column++) {
        global cells *const first = to + column_start(b, column);
        first[-1] = first[0]; /* close_column reads it, and discards it, when there is one row */
        close_column(first, b, on_grid_in(b, column));
    }
}

/* Stores the grid's rows from `top` to `bottom`, as far as they lie in a band. */
INLINE void store_band(global const cells *from, const bands *b, uint band, long top, long bottom,
                       global ulong *plain)
{
    const long starts[] = {b->tops.x, b->tops.y, b->tops.z, b->tops.w, bottom};
    top = max(top, starts[band]);
    bottom = min(bottom, starts[band + 1]);
    for (uint column = 0; column < b->columns; column++) {
        const ulong on_grid = on_grid_in(b, column);
        global const cells *const rows = from + column_start(b, column);
        for (long y = top; y < bottom; y++)
            EACH (p, PLANES)
                plain[(y * PLANES + p) * b->columns + column] =
                    ((global const ulong *)&rows[y - starts[band]].planes[p])[band] & on_grid;
    }
}

/* The strip is stepped as if it were a whole grid. The errors at its ends stay within the halo. */
NOINLINE void advance_piece(piece work, local local_memory *space)
{
    const long height = work.height, halo = work.strip_rows < height ? work.steps : 0;
    const long top = (long)work.number * work.strip_rows,
               bottom = min(top + work.strip_rows, height);
    const long end = FIXED_Y ? clamp(bottom + halo, 4L, height) : bottom + halo;
    const long first = max(min(top - halo, end - 4), FIXED_Y ? 0 : -height);
    const bands b = bands_of(work.width, first, end - first);
    const rule_lists rule = load_rule_lists(work.data);
    global cells *now = (global cells *)work.scratch, *next = now + b.columns * (b.rows + 2);
    load_bands((global const ulong *)work.in, height, now, &b);
    for (uint step = 0; step < work.steps; step++) {
        step_bands(now, next, &b, &rule, (work.parity + step) % 2);
        global cells *const older = now;
        now = next;
        next = older;
    }
    for (uint band = 0; band < 4; band++)
        store_band(now, &b, band, top, bottom, (global ulong *)work.out);
}
