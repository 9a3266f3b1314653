/* life_cpu.cl: several steps of a rule's circuit in one pass over memory, in wide vectors.
 *
 * A work-item walks down a strip of whole rows (see life_rows.cl). Each row that it reaches
 * lets every step advance by one row. The steps between the first and the last keep their latest
 * three rows in `scratch`, which stays in the cache. Generated: DEPTH, the most steps
 * that a launch may take, and what life.cl names. */

INLINE bool is_blank_row(global const cells *row, uint length)
{
    for (uint j = 0; j < length; j++)
        if (!is_blank(row[j])) return false;
    return true;
}

/* Whether blank rows stay so, as the margins of a pattern on the plane do. */
INLINE bool keeps_blank(const law *rule)
{
    const line blank = line_of(all_in_state(0), all_in_state(0), all_in_state(0));
    cells even, odd, unused;
    step_pair(rule, 0, blank, blank, blank, blank, &even, &unused);
    step_pair(rule, 1, blank, blank, blank, blank, &odd, &unused);
    return !OUTSIDE_X && !OUTSIDE_Y && is_blank(even) && is_blank(odd);
}

typedef uchar room;

APART void advance_piece(piece work, local room *space)
{
    global const cells *const in = (global const cells *)work.in;
    global cells *const out = (global cells *)work.out;
    const uint height = work.height, length = work.pitch, strip_rows = work.strip_rows,
               steps = work.steps;
    const cut shape = cut_row(work.width, length);
    const law rule = load_law(work.data);
    const long top = (long)work.number * strip_rows, bottom = min(top + strip_rows, (long)height);

    /* This strip's scratch rows: one of outside cells, which also stands for any blank row, and
     * then three for each step but the last. */
    global cells *const outside = (global cells *)work.scratch + 1;
    for (long j = -1; j <= length; j++) outside[j] = all_in_state(OUTSIDE_Y);
    const bool skips_blanks = keeps_blank(&rule);

    window windows[DEPTH] = {0};
    long wrapped_y = (top + height - steps % height) % height;
    uint turn = 0; /* which of its three scratch rows each step fills */
    for (long y = top - steps; y < bottom + steps; y++) {
        global const cells *row = in + row_start(&shape, wrapped_y);
        wrapped_y = wrapped_y + 1 == height ? 0 : wrapped_y + 1;
        turn = turn == 2 ? 0 : turn + 1;
        if ((FIXED_Y && (ulong)y >= height) || (skips_blanks && is_blank_row(row, length)))
            row = outside;

        for (long s = 0; s < steps; s++) {
            const window rows = {windows[s].here, windows[s].below, row};
            windows[s] = rows;
            if (y - (top - steps) < 2 * s + 2) break; /* it has not had three rows yet */
            const long next_y = y - s - 1;
            if (FIXED_Y && (ulong)next_y >= height) {
                row = outside;
                continue;
            }
            global cells *const next = s + 1 == steps ? out + row_start(&shape, next_y)
                                                      : outside + (1 + 3 * s + turn) * (length + 2);
            if (skips_blanks && row == outside && rows.here == outside && rows.above == outside) {
                for (long j = -1; s + 1 == steps && j <= length; j++) next[j] = outside[j];
                continue;
            }
            step_row(&rule, (work.parity + s) % 2, rows, next, &shape);
            row = next;
        }
    }
}

INLINE void arrange_member(global const ulong *plain, global cells *rows, const member *m)
{
    const cut shape = cut_row(m->width, m->pitch);
    const uint words = plain_words(m->width);
    FOR_SHARE (y, m->height)
        arrange_row(plain + y * PLANES * words, words, rows + row_start(&shape, y), shape);
}

INLINE void restore_member(global const cells *rows, global ulong *plain, const member *m)
{
    const cut shape = cut_row(m->width, m->pitch);
    const uint words = plain_words(m->width);
    FOR_SHARE (run, (ulong)m->height * PLANES)
        restore_plane(rows[row_start(&shape, run / PLANES)].planes + run % PLANES, shape,
                      plain + run * words, words);
}
