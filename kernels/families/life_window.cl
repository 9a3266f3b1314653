/* life_window.cl: steps a window of window.cl on a CPU, a row of 128 cells to a vector. It works
 * only on the rows that hold something and can still reach the tile, so a glider costs a few. */

typedef uchar local_memory;

typedef struct {
    cells rows[WINDOW + 1]; /* a pair may look one row past the window */
} stepped;

INLINE line line_along(cells row)
{
    const classes own = classes_of(row);
    classes before, after;
    EACH (i, CLASS_BITS) {
        const word bits = own.bits[i];
        before.bits[i] = bits << 1 | (word)(0, bits.x) >> 63;
        after.bits[i] = bits >> 1 | (word)(bits.y, 0) << 63;
    }
    return line_from(before, own, after, row);
}

NOINLINE void step_window(tile_window *w, local local_memory *space, stepped *result)
{
    cells *const rows = result->rows;
    int top = w->top, bottom = w->bottom;
    for (int row = 0; row <= WINDOW; row++) rows[row] = all_in_state(0);
    for (int row = top; row < bottom; row++)
        EACH (p, PLANES)
            rows[row].planes[p] = (word)(window_word(w, row, p, 0), window_word(w, row, p, 1));

    const rule_lists rule = load_rule_lists(w->data);
    for (int step = 0; step < w->steps; step++) {
        while (top < bottom && is_empty(rows[top])) top++;
        while (top < bottom && is_empty(rows[bottom - 1])) bottom--;
        if (top >= bottom) break;
        const int steps_to_come = w->steps - 1 - step;
        top = max(top - 1, HALO - steps_to_come);
        bottom = min(bottom + 1, HALO + 64 + steps_to_come);
        line above = line_along(rows[top - 1]), upper = line_along(rows[top]);
        for (long row = top; row < bottom; row += 2) {
            const line lower = line_along(rows[row + 1]), below = line_along(rows[row + 2]);
            step_pair(&rule, (w->parity + step) % 2, above, upper, lower, below, &rows[row],
                      &rows[row + 1]);
            above = lower;
            upper = below;
        }
    }
}

INLINE ulong stepped_word(const stepped *result, uint row, uint plane)
{
    const word bits = result->rows[HALO + row].planes[plane];
    return middle_of(bits.x, bits.y);
}
