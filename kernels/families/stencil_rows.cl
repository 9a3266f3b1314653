/* stencil_rows.cl: one step of a model on a CPU, in vectors, straight from memory and in place.
 * A grid is at least a vector wide, and a row's last vector overlaps the one before. */

#define HOLDS_SCALED 0
#define CHECKED_X max(REACH_X, CARE_X)

/* The first and last cells of a row, with those that lie past its ends. */
typedef struct {
    resolved_offset places[SLOTS][2][REACH_X + WIDTH];
} row_ends;

/* The rows round the one that is being computed. */
typedef struct {
    resolved_offset ys[SLOTS][2 * REACH_Y + 1], zs[SLOTS][2 * REACH_Z + 1];
    const row_ends *ends;
} around;

#define ROW_AT(slot, dy, dz)                                                                       \
    (slot_input(world, slot) + from->zs[slot][REACH_Z + dz].index +                                \
     from->ys[slot][REACH_Y + dy].index)
#define READ(slot, a, dx, dy, dz)                                                                  \
    TO(NUMBER, *(global const unaligned_cells *)(ROW_AT(slot, dy, dz) + x + dx))

INLINE void update_inner(WORLD, const around *from, long x, places at, numbers results[SLOTS])
{
    const bool careful = false;
    UPDATE
}

#undef READ

NOINLINE numbers read_past_end(global const cell *row, const resolved_offset places[WIDTH])
{
    SPLIT(NUMBER) values;
    EACH (i, WIDTH) values.each[i] = WITH_BOUNDARY(places[i], (number)row[places[i].index]);
    return values.whole;
}

INLINE numbers read_along(WORLD, const around *from, int slot, long x, int dx, int dy, int dz)
{
    global const cell *const row = ROW_AT(slot, dy, dz);
    const long last = SIZE_X - WIDTH;
    if (dx < 0 && x + dx < 0)
        return read_past_end(row, from->ends->places[slot][0] + REACH_X + x + dx);
    if (dx > 0 && x + dx > last)
        return read_past_end(row, from->ends->places[slot][1] + x + dx - last);
    return TO(NUMBER, *(global const unaligned_cells *)(row + x + dx));
}

#if IS_WIDE
NOINLINE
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

/* The first `done` lanes have been stored already, perhaps over their input, and so are kept. */
INLINE numbers update_vector(WORLD, numbers nan_flags, const around *from, long x, int row,
                             int plane, bool careful, int done)
{
    const places at = PLACES((int)x + LANES, row, plane);
    numbers results[SLOTS];
    if (careful)
        update_near_side(world, from, x, at, results);
    else
        update_inner(world, from, x, at, results);
    EACH (slot, SLOTS) {
        if (!IS_STORED(slot)) continue;
        global unaligned_cells *const to =
            (global unaligned_cells *)(slot_output(world, slot) + row_index(world, 0, row, plane) +
                                       x);
        if (done && COPY_SLOTS | SINGLE_SLOTS)
            results[slot] = PICK(NUMBER, LANES < done, TO(NUMBER, *to), results[slot]);
        *to = TO(CELL, results[slot]);
        if (IS_REAL) nan_flags = check_finite(nan_flags, results[slot]);
    }
    return nan_flags;
}

INLINE numbers update_row(WORLD, numbers nan_flags, const row_ends *ends, long first, long end,
                          int row, int plane)
{
    const array arrays[SLOTS] = {SLOT_ARRAYS};
    around from;
    from.ends = ends;
    RESOLVE_OFFSETS(from.ys, Y, 1, AXES == 3 ? row : plane, SIZE_X);
    RESOLVE_OFFSETS(from.zs, Z, 2, AXES == 3 ? plane : 0, (long)SIZE_X * SIZE_Y);
    const bool is_near =
        (ALTERS_VALUES || USES_PLACE || TESTS_SIDES) &&
        (is_near_side(row, 1, ROWS, CARE_ROWS) || is_near_side(plane, 1, PLANES, CARE_PLANES));
    const long plain_end = is_near ? 0 : min(end, (long)SIZE_X - CHECKED_X - WIDTH + 1);
    for (long x = first; x < end; x += WIDTH) {
        if (x >= CHECKED_X)
            for (; x < plain_end; x += WIDTH)
                nan_flags = update_vector(world, nan_flags, &from, x, row, plane, false, 0);
        const long start = min(x, (long)SIZE_X - WIDTH);
        if (x < end)
            nan_flags = update_vector(world, nan_flags, &from, start, row, plane, true, x - start);
    }
    return nan_flags;
}

INLINE void find_ends(WORLD, row_ends *ends)
{
    const array arrays[SLOTS] = {SLOT_ARRAYS};
    for (int slot = 0; slot < SLOTS; slot++) {
        ROLLED
        for (int i = 0; i < REACH_X + WIDTH; i++) {
            ends->places[slot][0][i] =
                resolve_offset(0, i - REACH_X, SIZE_X, 1, arrays[slot].edges);
            ends->places[slot][1][i] =
                resolve_offset(SIZE_X - 1, i - WIDTH + 1, SIZE_X, 1, arrays[slot].edges);
        }
    }
}

TASK_FUNCTION bool step_rows(const task_context *given, task job, local void *memory)
{
    if (!job.is_wanted) return false;
    const task_context own = *given, *const world = &own;
    const spot corner = tile_corner(world, job.number), size = tile_size(world, corner);
    /* A last tile that is narrower than a vector is left to the one before it. */
    const long rest = SIZE_X - corner.x,
               end = rest < TILE_X + (long)WIDTH ? SIZE_X : corner.x + size.x;
    row_ends ends;
    find_ends(world, &ends);
    numbers nan_flags = 0;
    for (int p = 0; p < size.plane && rest >= WIDTH; p++)
        for (int r = 0; r < size.row; r++)
            nan_flags = update_row(world, nan_flags, &ends, corner.x, end, corner.row + r,
                                   corner.plane + p);
    return is_flagged(nan_flags);
}
