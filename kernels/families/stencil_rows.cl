/* stencil_rows.cl: one step of a model on a CPU, in vectors, straight from one buffer to the other.
 * A grid is at least a vector wide, and a row's last vector overlaps the one before. */

#define HOLDS_SCALED 0
#define WARY_X max(REACH_X, CARE_X)

/* The first and last cells of a row, with those that lie past its ends. */
typedef struct {
    crossing places[SLOTS][2][REACH_X + WIDTH];
} row_ends;

/* The rows round the one that is being made. */
typedef struct {
    global const cell *in;
    crossing ys[SLOTS][2 * REACH_Y + 1], zs[SLOTS][2 * REACH_Z + 1];
    const row_ends *ends;
} around;

#define ROW_AT(slot, dy, dz)                                                                       \
    (from->in + slot * SLOT_STRIDE + from->zs[slot][REACH_Z + dz].index +                          \
     from->ys[slot][REACH_Y + dy].index)
#define READ(slot, a, dx, dy, dz)                                                                  \
    TO(NUMBER, *(global const loose_cells *)(ROW_AT(slot, dy, dz) + x + dx))

INLINE void update_inner(WORLD, const around *from, long x, places at, numbers results[SLOTS])
{
    const bool careful = false;
    UPDATE
}

#undef READ

APART numbers round_the_end(global const cell *row, const crossing places[WIDTH])
{
    SPLIT(NUMBER) values;
    EACH (i, WIDTH) values.each[i] = CROSSED(places[i], (number)row[places[i].index]);
    return values.whole;
}

INLINE numbers read_along(WORLD, const around *from, int slot, long x, int dx, int dy, int dz)
{
    global const cell *const row = ROW_AT(slot, dy, dz);
    const long last = SIZE_X - WIDTH;
    if (dx < 0 && x + dx < 0)
        return round_the_end(row, from->ends->places[slot][0] + REACH_X + x + dx);
    if (dx > 0 && x + dx > last)
        return round_the_end(row, from->ends->places[slot][1] + x + dx - last);
    return TO(NUMBER, *(global const loose_cells *)(row + x + dx));
}

#if IS_WIDE
APART
#else
INLINE
#endif
numbers read_near_side(WORLD, const around *from, int slot, long x, int dx, int dy, int dz)
{
    const effect y = from->ys[slot][REACH_Y + dy].effect, z = from->zs[slot][REACH_Z + dz].effect;
    if (ALTERS_VALUES && (y.is_outside || z.is_outside)) return with_effect(z, y.outside);
    const numbers values = read_along(world, from, slot, x, dx, dy, dz);
    return ALTERS_VALUES && y.negates != z.negates ? NEGATED(V(NUMBER), values) : values;
}

#define READ(slot, a, dx, dy, dz) read_near_side(world, from, slot, x, dx, dy, dz)

INLINE void update_near_side(WORLD, const around *from, long x, places at, numbers results[SLOTS])
{
    const bool careful = true;
    UPDATE
}

INLINE numbers update_vector(WORLD, numbers alarms, const around *from, global cell *to, long x,
                             int row, int plane, bool careful)
{
    const places at = PLACES((int)x + LANES, row, plane);
    numbers results[SLOTS];
    if (careful)
        update_near_side(world, from, x, at, results);
    else
        update_inner(world, from, x, at, results);
    EACH (slot, SLOTS) {
        *(global loose_cells *)(to + slot * SLOT_STRIDE + x) = TO(CELL, results[slot]);
        if (IS_REAL) alarms = heed(alarms, results[slot]);
    }
    return alarms;
}

INLINE numbers update_row(WORLD, numbers alarms, task job, const row_ends *ends, long first,
                          long end, int row, int plane)
{
    const array arrays[SLOTS] = {SLOT_ARRAYS};
    around from;
    from.in = (global const cell *)job.in;
    from.ends = ends;
    FIND_CROSSINGS(from.ys, Y, 1, AXES == 3 ? row : plane, SIZE_X);
    FIND_CROSSINGS(from.zs, Z, 2, AXES == 3 ? plane : 0, (long)SIZE_X * SIZE_Y);
    global cell *const to = job.out + row_index(world, 0, row, plane);
    const bool is_near =
        (ALTERS_VALUES || USES_PLACE || TESTS_SIDES) &&
        (is_near_side(row, 1, ROWS, CARE_ROWS) || is_near_side(plane, 1, PLANES, CARE_PLANES));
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

INLINE void find_ends(WORLD, row_ends *ends)
{
    const array arrays[SLOTS] = {SLOT_ARRAYS};
    for (int slot = 0; slot < SLOTS; slot++) {
        ROLLED
        for (int i = 0; i < REACH_X + WIDTH; i++) {
            ends->places[slot][0][i] = find_crossing(0, i - REACH_X, SIZE_X, 1, arrays[slot].edges);
            ends->places[slot][1][i] =
                find_crossing(SIZE_X - 1, i - WIDTH + 1, SIZE_X, 1, arrays[slot].edges);
        }
    }
}

TASK_FUNCTION bool take_rows(const surroundings *given, task job, local void *room)
{
    if (!job.is_wanted) return false;
    const surroundings own = *given, *const world = &own;
    const spot corner = tile_corner(world, job.number), size = tile_size(world, corner);
    /* A last tile that is narrower than a vector is left to the one before it. */
    const long rest = SIZE_X - corner.x,
               end = rest < TILE_X + (long)WIDTH ? SIZE_X : corner.x + size.x;
    row_ends ends;
    find_ends(world, &ends);
    numbers alarms = 0;
    for (int p = 0; p < size.plane && rest >= WIDTH; p++)
        for (int r = 0; r < size.row; r++)
            alarms = update_row(world, alarms, job, &ends, corner.x, end, corner.row + r,
                                corner.plane + p);
    return is_alarmed(alarms);
}
