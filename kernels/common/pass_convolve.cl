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

/* The vector at `offset` + `step` in the tile whose results start at `corner`. The compiler knows
 * `step`, which so costs no arithmetic. Only a transform has a second part. */
INLINE complexes JOIN(PASS, _load)(WORLD, pass_task job, int3 corner, int3 offset, int3 step,
                                   bool careful)
{
    const int3 at = corner + offset - (int3)(RADIUS(0), RADIUS(1), RADIUS(2));
    const long index = index_of(world, PASS_SOURCE, at.x, at.y, at.z) + DISTANCE_OF(step);
    numbers parts[2] = {0};
    EACH (part, 1 + USES_FFT) {
        const int3 own = at + step + (int3)(part * VALID(0), 0, 0);
        parts[part] =
            careful ? JOIN(PASS, _read)(world, PASS_SOURCE_BUFFER, own.x, own.y, own.z)
                    : load_numbers(PASS_SOURCE_BUFFER, PASS_SOURCE, index + part * VALID(0), 1);
    }
    return (complexes){FLUSHED(parts[0]), FLUSHED(parts[1])};
}

/* Stores the lanes of such a vector that are valid, and if it is `careful`, on the grid. */
INLINE void JOIN(PASS, _store)(WORLD, pass_task job, int3 corner, int3 offset, int3 step,
                               complexes values, bool careful)
{
    const int3 base = corner + offset, at = base + step;
    if (!IS_VALID(offset + step) || (careful && ((uint)at.y >= SIZE_Y || (uint)at.z >= SIZE_Z)))
        return;
    const long index = index_of(world, PASS_RESULT, base.x, base.y, base.z) + DISTANCE_OF(step);
    const int valid = WIDTH == 1 ? 1 : min(VALID(0) - offset.x - step.x, WIDTH);
    EACH (part, 1 + USES_FFT) {
        const int x = at.x + part * VALID(0), start = careful && FIRST_BLOCK(0) ? max(-x, 0) : 0;
        const int end = careful ? min(valid, (int)SIZE_X - x) : valid;
        global cell *to = BUFFER_OF(PASS_RESULT_SLOT, 0) + index + part * VALID(0);
        const SPLIT(NUMBER) lanes = {part ? values.im : values.re};
        if (end - start == WIDTH)
            *(global unaligned_numbers *)to = lanes.whole;
        else if (WIDTH > 1)
            for (int i = start; i < end; i++) to[i] = lanes.each[i];
    }
}

#define LOAD_CELLS JOIN(PASS, _load)
#define STORE_CELLS JOIN(PASS, _store)
#define FROM_GRID                                                                                  \
    if (careful) {                                                                                 \
        FROM_TILE;                                                                                 \
    } else {                                                                                       \
        EACH (k, 1 << BITS) {                                                                      \
            v[k] =                                                                                 \
                LOAD_CELLS(world, job, corner, OFFSET_OF(first), OFFSET_OF(k * distance), false);  \
        }                                                                                          \
    }
#define TO_GRID                                                                                    \
    if (stores_last) {                                                                             \
        TO_TILE;                                                                                   \
    } else {                                                                                       \
        EACH (k, 1 << BITS) {                                                                      \
            STORE_CELLS(world, job, corner, OFFSET_OF(first), OFFSET_OF((k)*distance), v[k],       \
                        false);                                                                    \
        }                                                                                          \
    }

/* A tile's rows are too short and far apart for a CPU's own prefetcher. */
INLINE void JOIN(PASS, _prefetch)(WORLD, pass_task job, int3 corner, int3 offset)
{
#if GROUP == 1 && ON_CPU
    const int3 at = corner + offset;
    const long from = index_of(world, PASS_SOURCE, at.x, at.y - RADIUS(1), at.z - RADIUS(2));
    const long to = index_of(world, PASS_RESULT, at.x, at.y, at.z);
    EACH (part, 1 + USES_FFT) {
        const long ahead = BLOCK(0) + part * VALID(0);
        __builtin_prefetch((void *)(size_t)(PASS_SOURCE_BUFFER + from + ahead), 0, 2);
        if (IS_VALID(offset))
            __builtin_prefetch((void *)(size_t)(BUFFER_OF(PASS_RESULT_SLOT, 0) + to + ahead), 0, 2);
    }
#endif
}

#if USES_FFT

/* Far from the sides, the first sweep reads the grid, and on a GPU the last one writes it. */
INLINE void JOIN(PASS, _block)(WORLD, pass_task job, TILE_SPACE number *memory, int3 corner,
                               global const number *twiddles, bool careful)
{
    TILE_SPACE complexes *tile = (TILE_SPACE complexes *)memory;
    const bool stores_last = careful || WIDTH > 1;
    ROLLED
    FOR_VECTORS (n, careful ? POINTS / WIDTH : 0)
        tile[PADDED(n)] = JOIN(PASS, _load)(world, job, corner, OFFSET_OF(n), 0, true);
    barrier(TILE_FENCE);
    SWEEP(TOP_BIT, false, FROM_GRID, TO_TILE);
    OWN(transform)(tile, twiddles);
    SWEEP(TOP_BIT, true, FROM_TILE, TO_GRID);
    ROLLED
    FOR_VECTORS (n, stores_last ? POINTS / WIDTH : 0) {
        JOIN(PASS, _prefetch)(world, job, corner, OFFSET_OF(n));
        JOIN(PASS, _store)(world, job, corner, OFFSET_OF(n), 0, tile[PADDED(n)], true);
    }
    barrier(TILE_FENCE);
}

#else

INLINE void JOIN(PASS, _block)(WORLD, pass_task job, TILE_SPACE number *tile, int3 corner,
                               global const number *weights, bool careful)
{
    ROLLED
    FOR_VECTORS (n, careful ? POINTS / WIDTH : 0)
        ((TILE_SPACE numbers *)tile)[n] =
            JOIN(PASS, _load)(world, job, corner, OFFSET_OF(n), 0, true).re;
    FOR_VECTORS (n, careful ? 0 : POINTS / WIDTH)
        ((TILE_SPACE numbers *)tile)[n] =
            JOIN(PASS, _load)(world, job, corner, OFFSET_OF(n), 0, false).re;
    barrier(TILE_FENCE);
    ROLLED
    FOR_VECTORS (n, POINTS / WIDTH / SUMS) {
        const uint first = (n - n % GROUP) * SUMS + n % GROUP;
        if (ALONG(AXES - 1, first * WIDTH) >= VALID(AXES - 1)) continue;
        numbers sums[SUMS];
        OWN(add_up)(tile + first * WIDTH, weights, sums);
        EACH (k, SUMS) {
            const int3 offset = OFFSET_OF(first + k * GROUP);
            JOIN(PASS, _prefetch)(world, job, corner, offset);
            JOIN(PASS, _store)(world, job, corner, offset, 0, (complexes){sums[k]}, true);
        }
    }
    barrier(TILE_FENCE);
}

#endif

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
    global const number *coefficients =
        world->constants + world->tables + world->params[WEIGHTS] + TAPS(0) * TAPS(1) * TAPS(2);
    CELL_INDEX counts[3];
    EACH (axis, 3) counts[axis] = CEIL_DIV(GRID_SIDE(axis) - FIRST_BLOCK(axis), BLOCK(axis));
    const CELL_INDEX all = job.group < TILE_GROUPS ? counts[0] * counts[1] * counts[2] : 0;
    const CELL_INDEX share = GROUP == 1 ? CEIL_DIV(all, TILE_GROUPS) : 1;
    const CELL_INDEX end = GROUP == 1 ? min(all, share * (job.group + 1)) : all;
    for (CELL_INDEX n = share * job.group; n < end; n += GROUP == 1 ? 1 : TILE_GROUPS) {
        const CELL_INDEX block[] = {n % counts[0], n / counts[0] % counts[1],
                                    n / counts[0] / counts[1]};
        int corner[3];
        bool careful = false;
        EACH (axis, 3) {
            corner[axis] = FIRST_BLOCK(axis) + (int)block[axis] * BLOCK(axis);
            careful |= is_near_side(corner[axis], BLOCK(axis), GRID_SIDE(axis), RADIUS(axis));
        }
        JOIN(PASS, _block)
        (world, job, tile, (int3)(corner[0], corner[1], corner[2]), coefficients, careful);
    }
    return false;
}

#undef PASS
#undef PASS_SOURCE
#undef PASS_SOURCE_BUFFER
#undef PASS_RESULT
#undef PASS_RESULT_SLOT
#undef PASS_CELLS
