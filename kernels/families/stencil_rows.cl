/* stencil_rows.cl: one step of a model on a CPU, in vectors, straight from one buffer to the other.
 * A grid is at least a vector wide, and a row's last vector overlaps the one before. */

#define WARY_X max(REACH_X, CARE_X)

/* The cells from x on, where some lie past an end of the row. */
APART numbers round_the_end(global const cell *row, int x, int size)
{
    SPLIT(NUMBER) values;
    EACH (i, WIDTH) values.each[i] = row[wrap(x + i, size, REACH_X)];
    return values.whole;
}

INLINE numbers read_vector(WORLD, global const cell *row, long x, int dx, bool careful)
{
    if (careful && dx && (x + dx < 0 || x + dx > SIZE_X - WIDTH))
        return round_the_end(row, x + dx, SIZE_X);
    return TO(NUMBER, *(global const loose_cells *)(row + x + dx));
}

/* The rows round the one that is being made, in the first slot. */
typedef struct {
    global const cell *rows[2 * REACH_PLANES + 1][2 * REACH_ROWS + 1];
} around;

#define READ(slot, a, dx, dy, dz)                                                                  \
    read_vector(world,                                                                             \
                from->rows[REACH_PLANES + PLANE_OFFSET(dy, dz)][REACH_ROWS + ROW_OFFSET(dy, dz)] + \
                    slot * SLOT_STRIDE,                                                            \
                x, dx, careful)

INLINE numbers update_vector(WORLD, numbers alarms, const around *from, global cell *to, long x,
                             int row, int plane, bool careful)
{
    const places at = PLACES((int)x + LANES, row, plane);
    numbers results[SLOTS];
    if (careful) {
        EDGE_UPDATE
    } else {
        UPDATE
    }
    EACH (slot, SLOTS) {
        *(global loose_cells *)(to + slot * SLOT_STRIDE + x) = TO(CELL, results[slot]);
        if (IS_REAL) alarms = heed(alarms, results[slot]);
    }
    return alarms;
}

INLINE numbers update_row(WORLD, numbers alarms, task job, long first, long end, int row, int plane)
{
    around from;
    EACH (p, 2 * REACH_PLANES + 1)
        EACH (r, 2 * REACH_ROWS + 1)
            from.rows[p][r] = (global const cell *)job.in +
                              row_index(world, 0, wrap(row + r - REACH_ROWS, ROWS, REACH_ROWS),
                                        wrap(plane + p - REACH_PLANES, PLANES, REACH_PLANES));
    global cell *const to = job.out + row_index(world, 0, row, plane);
    const bool is_near =
        is_near_side(row, 1, ROWS, CARE_ROWS) || is_near_side(plane, 1, PLANES, CARE_PLANES);
    const long plain_end = is_near ? 0 : min(end, (long)SIZE_X - WARY_X - WIDTH + 1);
    for (long x = first; x < end; x += WIDTH) {
        if (x >= WARY_X)
            for (; x < plain_end; x += WIDTH)
                alarms = update_vector(world, alarms, &from, to, x, row, plane, false);
        if (x < end)
            alarms = update_vector(world, alarms, &from, to, min(x, (long)SIZE_X - WIDTH), row,
                                   plane, true);
    }
    return alarms;
}

APART bool take_rows(const surroundings *given, task job, local void *room)
{
    if (!job.is_wanted) return false;
    const surroundings own = *given, *const world = &own;
    const spot corner = tile_corner(world, job.number), size = tile_size(world, corner);
    /* A last tile that is narrower than a vector is left to the one before it. */
    const long rest = SIZE_X - corner.x,
               end = rest < TILE_X + (long)WIDTH ? SIZE_X : corner.x + size.x;
    numbers alarms = 0;
    for (int p = 0; p < size.plane && rest >= WIDTH; p++)
        for (int r = 0; r < size.row; r++)
            alarms =
                update_row(world, alarms, job, corner.x, end, corner.row + r, corner.plane + p);
    return is_alarmed(alarms);
}
