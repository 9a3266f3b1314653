/* life_cpu.cl: several steps of a rule's circuit in one pass over memory, in wide vectors.
 *
 * A work-item walks down a strip of whole rows (see life_rows.cl). Each row that it reaches
 * lets every step advance by one row. The steps between the first and the last keep their latest
 * three rows in `scratch`, which stays in the cache. The last step goes first, and so each runs two
 * rows behind the one before it. That way none waits for a row that has only just been stored.
 *
 * Generated: DEPTH, the most steps that a launch may take, and what life.cl names. */

INLINE bool is_empty_row(global const cells *row, uint length)
{
    for (uint j = 0; j < length; j++)
        if (!is_empty(row[j])) return false;
    return true;
}

/* Whether empty rows stay empty, as the margins of a pattern on the plane do. */
INLINE bool keeps_empty(const rule_lists *rule)
{
    const line empty = line_of(all_in_state(0), all_in_state(0), all_in_state(0));
    cells even, odd, unused;
    step_pair(rule, 0, empty, empty, empty, empty, &even, &unused);
    step_pair(rule, 1, empty, empty, empty, empty, &odd, &unused);
    return !OUTSIDE_X && !OUTSIDE_Y && is_empty(even) && is_empty(odd);
}

INLINE void slide(window *rows, global const cells *newest)
{
    *rows = (window){rows->here, rows->below, newest};
}

typedef uchar local_memory;

NOINLINE void advance_piece(piece work, local local_memory *space)
{
    global const cells *const in = (global const cells *)work.in;
    global cells *const out = (global cells *)work.out;
    const uint height = work.height, length = work.pitch, strip_rows = work.strip_rows,
               steps = work.steps;
    const cut shape = cut_row(work.width, length);
    const rule_lists rule = load_rule_lists(work.data);
    const long top = (long)work.number * strip_rows, bottom = min(top + strip_rows, (long)height);

    /* This strip's scratch rows: one of outside cells, which also stands for any empty row, and
     * then three for each step but the last. */
    global cells *const outside = (global cells *)work.scratch + 1;
    for (long j = -1; j <= length; j++) outside[j] = all_in_state(OUTSIDE_Y);
    const bool skips_empty = keeps_empty(&rule);

    window windows[DEPTH + 1] = {0};
    const long loads = bottom - top + 2 * steps;
    long wrapped_y = (top + height - steps % height) % height;
    uint turn = 0; /* which of its three scratch rows each step fills */
    for (long n = 0, started = 0; n < loads + steps - 1; n++) {
        const long y = top - steps + n;
        if (n < loads) {
            global const cells *const row = in + row_start(&shape, wrapped_y);
            const bool is_outside =
                (FIXED_Y && (ulong)y >= height) || (skips_empty && is_empty_row(row, length));
            slide(windows, is_outside ? outside : row);
        }
        wrapped_y = wrapped_y + 1 == height ? 0 : wrapped_y + 1;
        turn = turn == 2 ? 0 : turn + 1;
        started += turn == 0 && started < steps;

        for (long s = started - 1; s >= max(n + 1 - loads, 0L); s--) {
            const window rows = windows[s];
            const long next_y = y - 2 * s - 1;
            global cells *const next = s + 1 == steps ? out + row_start(&shape, next_y)
                                                      : outside + (1 + 3 * s + turn) * (length + 2);
            const bool is_outside = (FIXED_Y && (ulong)next_y >= height) ||
                                    (skips_empty && rows.above == outside && rows.here == outside &&
                                     rows.below == outside);
            if (!is_outside) step_row(&rule, (work.parity + s) % 2, rows, next, &shape);
            for (long j = -1; is_outside && s + 1 == steps && j <= length; j++)
                next[j] = outside[j];
            slide(windows + s + 1, is_outside ? outside : next);
        }
    }
}

INLINE void pack_member(global const ulong *plain, global cells *rows, const member *m)
{
    const cut shape = cut_row(m->size[0], m->pitch);
    const uint words = plain_words(m->size[0]);
    FOR_SHARE (y, m->size[1])
        pack_row(plain + y * PLANES * words, words, rows + row_start(&shape, y), shape);
}

INLINE void unpack_member(global const cells *rows, global ulong *plain, const member *m)
{
    const cut shape = cut_row(m->size[0], m->pitch);
    const uint words = plain_words(m->size[0]);
    FOR_SHARE (run, (ulong)m->size[1] * PLANES)
        unpack_plane(rows[row_start(&shape, run / PLANES)].planes + run % PLANES, shape,
                     plain + run * words, words);
}

#define HAS_COUNT

INLINE ulong count_member(global const cells *rows, const member *m)
{
    const cut shape = cut_row(m->size[0], m->pitch);
    word sums = 0;
    FOR_SHARE (y, m->size[1]) {
        global const cells *const row = rows + row_start(&shape, y);
        for (uint j = 0; j < shape.length; j++) {
            word live = 0;
            EACH (p, PLANES) live |= row[j].planes[p];
            sums += popcount(j + 1 < shape.length ? live : live & shape.long_mask);
        }
    }
    ulong population = 0;
    EACH (i, LANES) {
        population += sums.s0;
        sums = LANES_DOWN(sums);
    }
    return population;
}
