/* life_small.cl: any number of steps of a grid that fits in a CPU's cache, by one thread.
 *
 * The grid is cut into four bands of rows, one for each 64-bit lane of a vector. The first bands
 * have `strip_rows` rows and the rest one fewer, so any height from 4 fits exactly. The layout is
 * `pitch` columns of 64 cells. A column is its rows -1 to `strip_rows`; the first and last, and the
 * row that a short band lacks, hold the cells just past that end of the band. */

typedef uchar room;

typedef struct {
    uint columns, rows;
    uint last_bit; /* of the last column */
    word is_long;
} bands;

INLINE bands bands_of(uint width, uint height, uint rows)
{
    const bands b = {plain_words(width), rows, (width - 1) % 64,
                     as_ulong4((long4)(0, 1, 2, 3) < (long)(height - 4 * (rows - 1)))};
    return b;
}

/* Where a column's row 0 is. */
INLINE uint column_start(const bands *b, uint column)
{
    return column * (b->rows + 2) + 1;
}

/* The bits past a row's end are kept 0 in the planes that are seen. */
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

/* A column with those on its two sides. */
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

INLINE void step_column(const view *v, global cells *next, const bands *b, const law *rule,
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

APART void advance_piece(piece work, local room *space)
{
    const bands b = bands_of(work.width, work.height, work.strip_rows);
    const law rule = load_law(work.data);
    global const cells *from = (global const cells *)work.in;
    for (uint step = 0; step < work.steps; step++) {
        global cells *const to =
            (global cells *)((work.steps - step) % 2 ? work.out : work.scratch);
        for (uint column = 0; column < b.columns; column++) {
            const bool is_first = column == 0, is_last = column == b.columns - 1;
            const view v = {from + column_start(&b, is_first ? b.columns - 1 : column - 1),
                            from + column_start(&b, column),
                            from + column_start(&b, is_last ? 0 : column + 1),
                            is_first ? b.last_bit : 63,
                            is_last ? b.last_bit : 63,
                            is_first,
                            is_last};
            step_column(&v, to + column_start(&b, column), &b, &rule, (work.parity + step) % 2);
        }
        from = to;
    }
}

/* ---- Layouts ---- */

typedef union {
    cells whole;
    ulong lanes[PLANES][4];
} split_cells;

/* The word of a plain grid that holds the first plane of this place; -1 in a row that a band lacks.
 */
INLINE long plain_place(const member *m, uint band, uint row, uint column)
{
    const uint long_bands = m->height - 4 * (m->strip_rows - 1);
    if (band >= long_bands && row == m->strip_rows - 1) return -1;
    const long y = band * (m->strip_rows - 1) + min(band, long_bands) + row;
    return y * PLANES * m->pitch + column;
}

INLINE void arrange_member(global const ulong *plain, global cells *own, const member *m)
{
    const bands b = bands_of(m->width, m->height, m->strip_rows);
    FOR_SHARE (column, b.columns) {
        global cells *const to = own + column_start(&b, column);
        const ulong on_grid = low_bits(m->width - 64 * (long)column);
        for (uint row = 0; row < b.rows; row++) {
            split_cells states;
            for (uint band = 0; band < 4; band++) {
                const long place = plain_place(m, band, row, column);
                for (uint p = 0; p < PLANES; p++)
                    states.lanes[p][band] = place < 0 ? 0 : plain[place + p * m->pitch];
            }
            to[row] = trimmed(states.whole, on_grid);
        }
        to[-1] = to[0]; /* close_column reads it, and discards it, when there is one row */
        close_column(to, &b, on_grid);
    }
}

INLINE void restore_member(global const cells *own, global ulong *plain, const member *m)
{
    const bands b = bands_of(m->width, m->height, m->strip_rows);
    FOR_SHARE (column, b.columns) {
        for (uint row = 0; row < b.rows; row++) {
            const split_cells states = {own[column_start(&b, column) + row]};
            for (uint band = 0; band < 4; band++) {
                const long place = plain_place(m, band, row, column);
                for (uint p = 0; place >= 0 && p < PLANES; p++)
                    plain[place + p * m->pitch] =
                        states.lanes[p][band] & low_bits(m->width - 64 * (long)column);
            }
        }
    }
}
