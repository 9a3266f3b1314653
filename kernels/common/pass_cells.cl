/* pass_cells.cl: the function that takes one pass over a work-group's share of the cells. A program
 * includes it once for each such pass.
 *
 * Generated:
 *   PASS          the function's name
 *   PASS_CARE_*   the depth of the cells that meet a boundary
 *   PASS_PACKETS  1 if it uses pass_packets.cl
 *   PASS_CELLS    a block that computes the cells `at`, with WRITE, CHECK and REDUCE_*
 *   PASS_PARTIALS statements that set `partials` from `sums` */

INLINE void JOIN(PASS, _vector)(WORLD, pass_task job, int x, int y, int z, bool careful,
                                accumulator *sums, numbers *nan_flags)
{
#if WIDTH == 1
    const places at = {x, y, z};
    const int is_on_grid = 1;
#else
    const places at = {careful ? min(x + LANES, ALL(int, SIZE_X - 1)) : x + LANES, ALL(int, y),
                       ALL(int, z)};
    const V(int) is_on_grid = careful ? x + LANES < (int)SIZE_X : ALL(int, TRUTH);
#endif
    PASS_CELLS
}

#if PASS_PACKETS
#undef LOOK
#undef WRITE
#define LOOK(buffer, a, dx, dy, dz) read_in_packet(world, buffer, a, first, lane, at, dx, dy, dz)
#define WRITE(slot, a, flips, value)                                                               \
    write_in_packet(BUFFER_OF(slot, flips), a, first, lane, value, kept[slot])

INLINE void JOIN(PASS, _packet)(WORLD, pass_task job, CELL_INDEX first, places corner,
                                accumulator *sums, numbers *nan_flags)
{
    const bool careful = false, is_on_grid = true;
    number kept[SLOTS + 1][PACKET];
    EACH (lane, PACKET) {
        const places at = {corner.x + lane, corner.y, corner.z};
        PASS_CELLS
    }
}

#undef LOOK
#undef WRITE
#define LOOK READ_CELLS
#define WRITE WRITE_CELLS
#endif

/* Returns whether it made a value that is not finite. */
PASS_FUNCTION bool PASS(const task_context *given, pass_task job, passes_partial *partials)
{
    const task_context own = *given, *const world = &own;
    accumulator sums[REDUCTIONS];
    EACH (i, REDUCTIONS) sums[i] = EMPTY_ACCUMULATOR;
    numbers nan_flags = 0;
#if GROUP == 1
    const long across = CEIL_DIV(SIZE_X, WIDTH), vectors = across * SIZE_Y * SIZE_Z;
    const long share = CEIL_DIV(vectors, job.groups), end = min(vectors, share * (job.group + 1));
    for (long n = share * job.group; n < end;) {
        const long row = n / across, row_end = min(end, (row + 1) * across);
        const int y = row % SIZE_Y, z = row / SIZE_Y, x_end = (row_end - row * across) * WIDTH;
        const bool is_near =
            is_near_side(y, 1, SIZE_Y, PASS_CARE_Y) || is_near_side(z, 1, SIZE_Z, PASS_CARE_Z);
        const int plain_end = is_near ? 0 : min(x_end, (int)SIZE_X - PASS_CARE_X - WIDTH + 1);
        for (int x = (n - row * across) * WIDTH; x < x_end; x += WIDTH) {
            if (x >= PASS_CARE_X)
                for (; x < plain_end; x += WIDTH)
                    JOIN(PASS, _vector)(world, job, x, y, z, false, sums, &nan_flags);
            if (x < x_end) JOIN(PASS, _vector)(world, job, x, y, z, true, sums, &nan_flags);
        }
        n = row_end;
    }
#elif PASS_PACKETS
    const int3 care = (int3)(PASS_CARE_X, PASS_CARE_Y, PASS_CARE_Z);
    const CELL_INDEX singles = count_near_sides(care), padded = ROUND_UP(singles, 32);
    CELL_INDEX n = job.group * GROUP + job.item;
    for (; n < padded; n += job.groups * GROUP) {
        const CELL_INDEX cell = nth_near_side(n, care);
        const places at = place_of(cell);
        if (n < singles && !is_inner_packet(place_of(cell & -PACKET), care))
            JOIN(PASS, _vector)(world, job, at.x, at.y, at.z, true, sums, &nan_flags);
    }
    for (n -= padded; n < (CELL_INDEX)(CELLS / PACKET); n += job.groups * GROUP) {
        const places at = place_of(n * PACKET);
        if (is_inner_packet(at, care))
            JOIN(PASS, _packet)(world, job, n * PACKET, at, sums, &nan_flags);
    }
#else
    for (CELL_INDEX n = job.group * GROUP + job.item; n < (CELL_INDEX)CELLS;
         n += job.groups * GROUP) {
        const CELL_INDEX row = n / SIZE_X;
        const int x = n - row * SIZE_X, y = AXES < 3 ? row : row % SIZE_Y,
                  z = AXES < 3 ? 0 : row / SIZE_Y;
        if (is_near_side(x, 1, SIZE_X, PASS_CARE_X) || is_near_side(y, 1, SIZE_Y, PASS_CARE_Y) ||
            is_near_side(z, 1, SIZE_Z, PASS_CARE_Z))
            JOIN(PASS, _vector)(world, job, x, y, z, true, sums, &nan_flags);
        else
            JOIN(PASS, _vector)(world, job, x, y, z, false, sums, &nan_flags);
    }
#endif
    PASS_PARTIALS
    return is_flagged(nan_flags);
}

#undef PASS
#undef PASS_CARE_X
#undef PASS_CARE_Y
#undef PASS_CARE_Z
#undef PASS_PACKETS
#undef PASS_CELLS
#undef PASS_PARTIALS
