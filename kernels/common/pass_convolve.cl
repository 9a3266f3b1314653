/* pass_convolve.cl: the function for a convolution's pass. A program includes it once for each.
 *
 * Generated:
 *   PASS                            the function's name
 *   PASS_SOURCE, PASS_SOURCE_BUFFER the array that it reads, and where that lies
 *   PASS_RESULT, PASS_RESULT_SLOT   the array that it writes
 *   PASS_CELLS                      a block that returns the value past a fixed side at `at` */

INLINE numbers JOIN(PASS, _outside)(WORLD, int x, int y, int z)
{
#if WIDTH == 1
    const places at = {x, y, z};
#else
    const places at = {x + LANES, ALL(int, y), ALL(int, z)};
#endif
    PASS_CELLS
}

/* Reads a vector that may be any distance off the grid. */
NOINLINE numbers JOIN(PASS, _read)(WORLD, global const cell *buffer, int x, int y, int z)
{
    const array a = PASS_SOURCE;
    effect row = {0};
    resolve(&z, SIZE_Z, a.edges[4], a.edges[5], &row);
    resolve(&y, SIZE_Y, a.edges[2], a.edges[3], &row);
    SPLIT(NUMBER) values;
    if (WIDTH > 1 && !row.is_outside && x >= 0 && x <= SIZE_X - WIDTH) {
        values.whole = load_numbers(buffer, a, index_of(world, a, x, y, z), 1);
    } else {
        values.whole = JOIN(PASS, _outside)(world, x, y, z);
        for (int i = 0; i < WIDTH && !row.is_outside; i++) {
            int place = x + i;
            effect e = {0};
            resolve(&place, SIZE_X, a.edges[0], a.edges[1], &e);
            if (!e.is_outside)
                values.each[i] =
                    with_effect(e, load_number(buffer, a, index_of(world, a, place, y, z)));
        }
    }
    return row.negates ? -values.whole : values.whole;
}

/* The nth vector of the tile that starts at `first`, with that of the next if the two make one. */
INLINE void JOIN(PASS, _load)(WORLD, global const cell *buffer, TILE_SPACE number *tile,
                              const int first[3], uint n, bool careful)
{
    const int x = first[0] + ALONG(0, n * WIDTH), y = first[1] + ALONG(1, n * WIDTH),
              z = first[2] + ALONG(2, n * WIDTH);
    numbers parts[2];
    EACH (part, 1 + USES_FFT) {
        const long index = index_of(world, PASS_SOURCE, x, y, z) + part * VALID(0);
        parts[part] = careful ? JOIN(PASS, _read)(world, buffer, x + part * VALID(0), y, z)
                              : load_numbers(buffer, PASS_SOURCE, index, 1);
    }
#if USES_FFT
    ((TILE_SPACE complexes *)tile)[PADDED(n)] = (complexes){FLUSHED(parts[0]), FLUSHED(parts[1])};
#else
    ((TILE_SPACE numbers *)tile)[n] = FLUSHED(parts[0]);
#endif
}

/* Stores the lanes that are valid, and on the grid. `x` is counted from the tile's `corner`. */
INLINE void JOIN(PASS, _store)(WORLD, global cell *buffer, numbers values, int corner, int x, int y,
                               int z)
{
    const int start = corner + x, count = min(VALID(0) - x, (int)SIZE_X - start);
    global cell *row = buffer + index_of(world, PASS_RESULT, 0, y, z);
    const SPLIT(NUMBER) lanes = {values};
    if (count >= WIDTH && (!FIRST_BLOCK(0) || start >= 0))
        *(global unaligned_numbers *)(row + start) = values;
    else if (WIDTH > 1)
        for (int i = max(-start, 0); i < min(count, WIDTH); i++) row[start + i] = lanes.each[i];
}

INLINE void JOIN(PASS, _block)(WORLD, pass_task job, TILE_SPACE number *tile, const int corner[3])
{
    global const number *coefficients =
        world->constants + world->tables + world->params[WEIGHTS] + TAPS(0) * TAPS(1) * TAPS(2);
    int first[3];
    bool careful = false;
    EACH (axis, 3) {
        first[axis] = corner[axis] - RADIUS(axis);
        careful |= is_near_side(corner[axis], BLOCK(axis), GRID_SIDE(axis), RADIUS(axis));
    }
    if (careful) {
        ROLLED
        FOR_VECTORS(n, POINTS / WIDTH)
        JOIN(PASS, _load)(world, PASS_SOURCE_BUFFER, tile, first, n, true);
    } else {
        IN_FLIGHT
        FOR_VECTORS(n, POINTS / WIDTH)
        JOIN(PASS, _load)(world, PASS_SOURCE_BUFFER, tile, first, n, false);
    }
    barrier(TILE_FENCE);
#if USES_FFT
    OWN(transform)((TILE_SPACE complexes *)tile, coefficients);
#endif

    global cell *results = BUFFER_OF(PASS_RESULT_SLOT, 0);
    FOR_VECTORS(n, (VALID(AXES - 1) << FIRST_BIT(AXES - 1)) / WIDTH + (AXES == 1))
    {
        const int x = ALONG(0, n * WIDTH), y = corner[1] + ALONG(1, n * WIDTH),
                  z = corner[2] + ALONG(2, n * WIDTH);
        if (n >= POINTS / WIDTH || x >= VALID(0) || ALONG(1, n * WIDTH) >= VALID(1) ||
            (uint)y >= SIZE_Y || (uint)z >= SIZE_Z || corner[0] + x >= SIZE_X)
            continue;
#if USES_FFT
        const complexes values = ((TILE_SPACE complexes *)tile)[PADDED(n)];
        JOIN(PASS, _store)(world, results, values.re, corner[0], x, y, z);
        JOIN(PASS, _store)(world, results, values.im, corner[0] + VALID(0), x, y, z);
#else
        const numbers values = OWN(direct_sum)(tile + n * WIDTH, coefficients);
        JOIN(PASS, _store)(world, results, values, corner[0], x, y, z);
#endif
    }
    barrier(TILE_FENCE);
}

/* A CPU's work-group takes blocks that lie together, and a GPU's take turns. The result is hidden,
 * so it is checked only where it is used. */
NOINLINE bool PASS(const task_context *given, pass_task job, passes_partial *partials)
{
    const task_context own = *given, *const world = &own;
#if IS_TILE_LOCAL
    local number *tile = job.tile;
#else
    global number *tile = job.scratch + (ulong)min(job.group, TILE_GROUPS - 1U) * TILE_NUMBERS;
#endif
    CELL_INDEX counts[3];
    EACH (axis, 3) counts[axis] = CEIL_DIV(GRID_SIDE(axis) - FIRST_BLOCK(axis), BLOCK(axis));
    const CELL_INDEX all = job.group < TILE_GROUPS ? counts[0] * counts[1] * counts[2] : 0;
    const CELL_INDEX share = GROUP == 1 ? CEIL_DIV(all, TILE_GROUPS) : 1;
    const CELL_INDEX end = GROUP == 1 ? min(all, share * (job.group + 1)) : all;
    for (CELL_INDEX n = share * job.group; n < end; n += GROUP == 1 ? 1 : TILE_GROUPS) {
        const CELL_INDEX block[] = {n % counts[0], n / counts[0] % counts[1],
                                    n / counts[0] / counts[1]};
        int corner[3];
        EACH (axis, 3) corner[axis] = FIRST_BLOCK(axis) + (int)block[axis] * BLOCK(axis);
        JOIN(PASS, _block)(world, job, tile, corner);
    }
    return false;
}

#undef PASS
#undef PASS_SOURCE
#undef PASS_SOURCE_BUFFER
#undef PASS_RESULT
#undef PASS_RESULT_SLOT
#undef PASS_CELLS
