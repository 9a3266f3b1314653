/* stencil_direct.cl: one step of any model, read straight from memory. It needs a WIDTH of 1.
 *
 * A wide update takes too long to compile twice. Every cell then counts as near a side, which costs
 * little where loads limit the speed. Generated: CELLS_PER_ITEM. */

#define HOLDS_SCALED 0

/* Each READ is kept to a few operations, since a wide stencil has hundreds to compile. */
#define READ(slot, a, dx, dy, dz)                                                                  \
    ((number)(slot_input(world, slot) + n)[((long)dz * SIZE_Y + dy) * SIZE_X + dx])

INLINE void update_inner(WORLD, long n, places at, number results[SLOTS])
{
    const bool careful = false;
    UPDATE
}

#undef READ

#define ACROSS(field, x, y, z)                                                                     \
    WITH_BOUNDARY(                                                                                 \
        z, WITH_BOUNDARY(y, WITH_BOUNDARY(x, (number)(field)[z.index + y.index + x.index])))
#define READ(slot, a, dx, dy, dz)                                                                  \
    ACROSS(slot_input(world, slot), xs[slot][REACH_X + dx], ys[slot][REACH_Y + dy],                \
           zs[slot][REACH_Z + dz])

INLINE void update_near_side(WORLD, places at, number results[SLOTS])
{
    const array arrays[SLOTS] = {SLOT_ARRAYS};
    resolved_offset xs[SLOTS][2 * REACH_X + 1], ys[SLOTS][2 * REACH_Y + 1],
        zs[SLOTS][2 * REACH_Z + 1];
    RESOLVE_OFFSETS(xs, X, 0, at.x, 1);
    RESOLVE_OFFSETS(ys, Y, 1, at.y, SIZE_X);
    RESOLVE_OFFSETS(zs, Z, 2, at.z, (long)SIZE_X * SIZE_Y);
    const bool careful = true;
    UPDATE
}

#undef READ

TASK_FUNCTION bool step_span(const task_context *given, task job, local void *memory)
{
    if (!job.is_wanted) return false;
    const task_context own = *given, *const world = &own;
    bool is_bad = false;
    for (int i = 0; i < CELLS_PER_ITEM; i++) {
        const long n = ((long)job.number * CELLS_PER_ITEM + i) * GROUP + get_local_id(0);
        if (n >= CELLS) break;
        const ulong row = NEEDS_LONG_INDEX ? n / SIZE_X : (uint)n / SIZE_X;
        const places at = {n - row * SIZE_X, AXES < 3 ? row : row % SIZE_Y,
                           AXES < 3 ? 0 : row / SIZE_Y};
        number results[SLOTS];
        if (IS_WIDE || is_near_side(at.x, 1, SIZE_X, max(REACH_X, CARE_X)) ||
            is_near_side(at.y, 1, SIZE_Y, max(REACH_Y, CARE_Y)) ||
            is_near_side(at.z, 1, SIZE_Z, max(REACH_Z, CARE_Z)))
            update_near_side(world, at, results);
        else
            update_inner(world, n, at, results);
        UNROLLED
        for (int slot = 0; slot < SLOTS; slot++) {
            if (!IS_STORED(slot)) continue;
            slot_output(world, slot)[n] = results[slot];
            is_bad |= IS_BAD(results[slot]);
        }
    }
    return is_bad;
}
