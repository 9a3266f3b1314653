/* life_cpu.cl: several steps of a Life-like rule in one pass over memory, in wide vectors.
 *
 * A work-item walks down a strip of whole rows (see life_cpu_layout.cl). Each row that it reaches
 * lets every step advance by one row. The steps between the first and the last keep their latest
 * three rows in `scratch`, which stays in the cache. Generated: DEPTH, the most steps
 * that a launch may take, and what life.cl names. */

INLINE line sum_column(global const word *above, global const word *here, global const word *below,
                       long j)
{
    return sum_line(above[j], here[j], below[j]);
}

/* The lines are columns here, so the walk along the row keeps its sums in registers. */
INLINE void step_row(global const word *above, global const word *here, global const word *below,
                     global word *restrict next, const cut *shape)
{
    line a = sum_column(above, here, below, -1), b = sum_column(above, here, below, 0);
    long j = 0;
    for (; j + 1 < shape->length; j += 2) {
        const line c = sum_column(above, here, below, j + 1);
        const line d = sum_column(above, here, below, j + 2);
        RULE_PAIR(a, b, c, d, next[j], next[j + 1]);
        a = c;
        b = d;
    }
    if (j < shape->length) {
        const line c = sum_column(above, here, below, j + 1);
        word unused;
        RULE_PAIR(a, b, c, c, next[j], unused);
    }
    close_row(next, shape);
}

/* The latest three rows that a step has been given. */
typedef struct {
    global const word *above, *here, *below;
} window;

typedef uchar room;

INLINE void advance_piece(piece work, local room *space)
{
    global const word *const in = (global const word *)work.in;
    global word *const out = (global word *)work.out;
    const uint height = work.height, length = work.pitch, strip_rows = work.strip_rows,
               steps = work.steps;
    const cut shape = cut_row(work.width, length);
    const long top = (long)work.number * strip_rows, bottom = min(top + strip_rows, (long)height);

    /* This strip's scratch rows: one of outside cells, then three for each step but the last. */
    global word *const outside = (global word *)work.scratch + 1;
    if (FIXED_Y)
        for (long j = -1; j <= length; j++) outside[j] = ALL_CELLS(OUTSIDE_Y);

    window windows[DEPTH] = {0};
    long wrapped_y = (top + height - steps % height) % height;
    uint turn = 0; /* which of its three scratch rows each step fills */
    for (long y = top - steps; y < bottom + steps; y++) {
        global const word *row = in + row_start(&shape, wrapped_y);
        wrapped_y = wrapped_y + 1 == height ? 0 : wrapped_y + 1;
        turn = turn == 2 ? 0 : turn + 1;
        if (FIXED_Y && (ulong)y >= height) row = outside;

        for (long s = 0; s < steps; s++) {
            const window rows = {windows[s].here, windows[s].below, row};
            windows[s] = rows;
            if (y - (top - steps) < 2 * s + 2) break; /* it has not had three rows yet */
            const long next_y = y - s - 1;
            if (FIXED_Y && (ulong)next_y >= height) {
                row = outside;
                continue;
            }
            global word *const next = s + 1 == steps ? out + row_start(&shape, next_y)
                                                     : outside + (1 + 3 * s + turn) * (length + 2);
            step_row(rows.above, rows.here, rows.below, next, &shape);
            row = next;
        }
    }
}
