/* stencil_wavefront_memory.cl: moves the planes of stencil_wavefront.cl between memory and the
 * rings.
 *
 * Generated:
 *   LOADS, LOADED_ARRAYS   the first values, which are arrays: how many, and the table below
 *   STREAMS                1 if the fields are so large that stores should bypass the cache */

typedef struct {
    int array, slot; /* the second is -1 for an array that never changes */
    int axis, type;  /* as in `array` */
    bool is_read, is_checked;
    int halo[SIDES], past[SIDES];
} loaded_array;

constant loaded_array loaded_arrays[] = {LOADED_ARRAYS};

INLINE array array_of(int value)
{
    const array a = {0, loaded_arrays[value].axis, .type = loaded_arrays[value].type};
    return a;
}

INLINE global const cell *input_of(WORLD, int value)
{
    const int slot = loaded_arrays[value].slot;
    return slot < 0 ? world->constants + world->starts[loaded_arrays[value].array]
                    : (global const cell *)slot_input(world, slot);
}

INLINE int grid_place(const tile *t, int d, int place)
{
    const int size = t->grid.end[d] - t->grid.first[d];
    return wraps[d] ? wrap(t->corner[d] + place, size, FAR) : t->corner[d] + place;
}

/* A row past a wall is needed only of a constant that does not vary along that direction. */
INLINE long row_start(WORLD, const tile *t, array a, int row, int plane)
{
    row = clamp(grid_place(t, ALONG_ROWS, row), 0, ROWS - 1);
    plane = clamp(grid_place(t, ALONG_PLANES, plane), 0, PLANES - 1);
    return index_of(world, a, 0, AXES == 3 ? row : plane, AXES == 3 ? plane : 0);
}

/* ---- Loading ---- */

INLINE numbers as_held(WORLD, numbers values)
{
    IF_SCALED(values = scaled(values));
    return values;
}

/* The last vector overlaps the one before. `step` is as for load_numbers. */
INLINE void load_run(WORLD, global const cell *from, array a, long index, int step,
                     global number *to, int count)
{
#define LOAD_VECTOR(i)                                                                             \
    *(global unaligned_numbers *)(to + (i)) =                                                      \
        as_held(world, load_numbers(from, a, index + (i)*step, step))
    for (long i = 0; i < count - WIDTH; i += WIDTH) LOAD_VECTOR(i);
    if (count >= WIDTH) LOAD_VECTOR(count - WIDTH);
    ROLLED
    for (int i = 0; count < WIDTH && i < count; i++)
        to[i] = FIRST_LANE(as_held(world, load_numbers(from, a, index + i * step, 0)));
}

INLINE void load_row(WORLD, const tile *t, global const cell *from, array a, long start, int first,
                     int end, global number *to)
{
    if (a.axis > 0) {
        load_run(world, from, a, start, 0, to + first, end - first);
        return;
    }
    if (wraps[ALONG_X]) { /* whole vectors are quicker */
        first &= -WIDTH;
        end = (end + WIDTH - 1) & -WIDTH;
    } else {
        first = max(first & -WIDTH, t->grid.first[ALONG_X]);
        end = min((end + WIDTH - 1) & -WIDTH, t->grid.end[ALONG_X]);
    }
    for (int x = grid_place(t, ALONG_X, first), run; first < end; first += run, x = 0)
        load_run(world, from, a, start + x, 1, to + first, run = min(end - first, SIZE_X - x));
}

NOINLINE void load_batch(WORLD, const tile *t, int value, global const cell *from, int front)
{
    int halo[SIDES], past[SIDES];
    EACH (side, SIDES) {
        halo[side] = loaded_arrays[value].halo[side];
        past[side] = loaded_arrays[value].past[side];
    }
    const array a = array_of(value);
    region cells;
    FIND_REGION(cells, t, 0, halo[side], past[side])
    const int plane = batch_at(front, 0, halo[HIGH_PLANES]);
    const int end = min(plane + BATCH, cells.end[ALONG_PLANES]);
    for (int p = max(plane, cells.first[ALONG_PLANES]); p < end; p++) {
        global number *const to = plane_of(t, ring_places[value], p);
        for (int row = cells.first[ALONG_ROWS]; row < cells.end[ALONG_ROWS]; row++)
            load_row(world, t, from, a, row_start(world, t, a, row, p), cells.first[ALONG_X],
                     cells.end[ALONG_X], to + row * (long)PITCH);
    }
    if (has_ghosts(value)) fill_ghosts(world, t, 0, value, halo, past, plane);
}

/* ---- Storing ---- */

#if STREAMS && ON_X86
#define STREAM(values, to) __builtin_nontemporal_store(values, to)
#define END_STREAMING() x86_store_fence()
#else
#define STREAM(values, to) (*(to) = (values))
#define END_STREAMING()
#endif

INLINE numbers check_row(numbers nan_flags, global const number *row, int count)
{
    long x = 0;
    _Pragma("unroll 4") for (; x <= count - WIDTH; x += WIDTH) nan_flags =
        check_finite(nan_flags, VECTOR_AT(row + x, 0));
    return check_finite(
        nan_flags, PICK(NUMBER, LANES < count - (int)x, VECTOR_AT(row + x, 0), ALL(NUMBER, 0)));
}

INLINE numbers as_stored(WORLD, global const number *from)
{
    numbers values = *(global const unaligned_numbers *)from;
    IF_SCALED(values = unscaled(values));
    return values;
}

/* A store that bypasses the cache must be aligned. It gains nothing where the cells were just read.
 */
INLINE void store_row(WORLD, global const number *from, int count, global cell *to, array a,
                      long start, bool streams)
{
    long x = 0;
    if (STREAMS && streams && !a.type) {
        x = min(-((size_t)(to + start) / sizeof(cell)) % WIDTH, (size_t)count);
        if (x) store_numbers(to, a, start, as_stored(world, from), x);
        for (; x <= count - WIDTH; x += WIDTH)
            STREAM(TO(CELL, as_stored(world, from + x)), (global V(CELL) *)(to + start + x));
    }
    for (; x <= count - WIDTH; x += WIDTH)
        store_numbers(to, a, start + x, as_stored(world, from + x), WIDTH);
    if (x < count) store_numbers(to, a, start + x, as_stored(world, from + x), count - x);
}

/* Checks a field's batch after a step, and stores it unless `to` is null. */
NOINLINE void leave_batch(WORLD, const tile *t, int step, int value, global cell *to, int front,
                          numbers *nan_flags)
{
    const array a = array_of(value);
    const int plane = batch_at(front, step, 0), count = t->size[ALONG_X];
    for (int p = max(plane, 0); p < min(plane + BATCH, t->size[ALONG_PLANES]); p++) {
        global const number *from = plane_of(t, ring_places[(step + 1) * VALUES + value], p);
        for (int row = 0; row < t->size[ALONG_ROWS]; row++, from += PITCH) {
            if (IS_REAL) *nan_flags = check_row(*nan_flags, from, count);
            if (to)
                store_row(world, from, count, to, a,
                          row_start(world, t, a, row, p) + t->corner[ALONG_X],
                          !IN_PLACE || !(COPY_SLOTS | SINGLE_SLOTS));
        }
    }
}

/* ---- Prefetching ---- */

/* The hardware would fetch only while a batch is being loaded, and it drops a burst of prefetches.
 * So as the stages go along their rows, each prefetches the same rows of the next batch: those of
 * FETCHES planes, or else one of the PARTS of those of one plane. */
#define FETCHES CEIL_DIV(LOADS *BATCH, DEPTH *STAGES)
#define PARTS (DEPTH * STAGES < LOADS * BATCH ? 1 : DEPTH * STAGES / (LOADS * BATCH))
#define FETCHED_BYTES CEIL_DIV(WIDTH * sizeof(cell), PARTS) /* for each vector of a row */

#if ON_CPU
#define PREFETCH(address) __builtin_prefetch((void *)(address), 0, 3)
#else
#define PREFETCH(address)
#endif

/* Addresses, since one past the end of a buffer does no harm here. */
typedef struct {
    size_t planes[LOADS * BATCH];
} next_batch;

INLINE void find_next_batch(WORLD, const tile *t, int value, global const cell *from, int front,
                            next_batch *next)
{
    constant int *const halo = loaded_arrays[value].halo;
    region cells;
    FIND_REGION(cells, t, 0, halo[side], 0)
    const array whole = {0, -1};
    const bool is_plain = loaded_arrays[value].axis < 0 && !loaded_arrays[value].type;
    for (int p = 0; p < BATCH; p++) {
        const long start =
            row_start(world, t, whole, 0, batch_at(front, 0, halo[HIGH_PLANES]) + BATCH + p) +
            cells.first[ALONG_ROWS] * (long)SIZE_X + t->corner[ALONG_X] + cells.first[ALONG_X];
        next->planes[value * BATCH + p] = (size_t)from + (is_plain ? start * sizeof(cell) : 0);
    }
}

INLINE size_t fetch_start(const next_batch *next, uint turn, int fetch, int vectors)
{
    const uint item = (turn * FETCHES + fetch) % (LOADS * BATCH * PARTS);
    return next->planes[item / PARTS] + item % PARTS * vectors * FETCHED_BYTES;
}

/* ---- For the stages ---- */

typedef struct {
    int value;
    int reach[SIDES], shifted[SIDES];
} stage_input;

/* Otherwise the compiler makes a pointer of each row, and has to advance them all. */
#if ON_X86
#define KEEP_AS_INDEX(index) __asm__("" : "+r"(index))
#else
#define KEEP_AS_INDEX(index)
#endif

/* The lanes from `lane` on of two vectors side by side. For reals, the compiler would choose an
 * instruction that overwrites one of the two. */
#if defined(__AVX512F__) && WIDTH * (CELL_BITS == 64 ? 64 : 32) == 512
#define LANES_FROM(low, high, lane)                                                                \
    ({                                                                                             \
        numbers both;                                                                              \
        __asm__("valignd %3, %2, %1, %0"                                                           \
                : "=v"(both)                                                                       \
                : "v"(high), "v"(low), "i"((lane) * (16 / WIDTH)));                                \
        both;                                                                                      \
    })
#elif defined(PERMUTE)
#define LANES_FROM(low, high, lane) PERMUTE(low, high, LANES + (lane))
#else
#define LANES_FROM lanes_from
#endif

INLINE numbers lanes_from(numbers low, numbers high, int lane)
{
    const SPLIT(NUMBER) a = {low}, b = {high};
    SPLIT(NUMBER) both;
    EACH (i, WIDTH) both.each[i] = lane + i < WIDTH ? a.each[lane + i] : b.each[lane + i - WIDTH];
    return both.whole;
}

INLINE places places_at(WORLD, const tile *t, int x, int row, int plane)
{
    SPLIT(int) xs = {t->corner[ALONG_X] + x + LANES};
    if (wraps[ALONG_X] && FAR <= SIZE_X) xs.whole = wrap_near(xs.whole, SIZE_X);
    for (int i = 0; wraps[ALONG_X] && FAR > SIZE_X && i < WIDTH; i++)
        xs.each[i] = wrap(xs.each[i], SIZE_X, FAR);
    return PLACES(xs.whole, grid_place(t, ALONG_ROWS, row), grid_place(t, ALONG_PLANES, plane));
}
