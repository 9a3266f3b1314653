/* stencil_cpu.cl: up to DEPTH steps of a model in one pass over memory, held in the cache.
 *
 * A work-item copies a tile's planes, with a halo, into a ring buffer in `scratch`, BATCH at a
 * time. Each batch lets every step advance by as many planes, with each step one stencil radius
 * (REACH) behind the step before. A step works in place: it stores a cell one radius back along
 * every axis from where it found it, over a value that nothing will read again. So nearly all its
 * reads hit L1.
 *
 * Generated:
 *   DEPTH, BATCH
 *   RING, RING_ROWS, PITCH   the ring's planes, a slot's rows in each, and a row's numbers
 *   PAD                      the radius along x, in vectors
 *   DRIFT                    PAD, or 0 if cells need not move along x because all the neighbours
 *                            to their left are in registers
 *   SWEEP                    the vectors of a row that one iteration of the inner loop computes
 *   HELD_SLOTS               a bit for each slot whose neighbours along x stay in registers */

#define HOLDS_SCALED 1
#define SLOT_NUMBERS (RING_ROWS * PITCH)
#define PLANE_NUMBERS ((long)SLOTS * SLOT_NUMBERS)
#define SPAN (BATCH + 2 * REACH_PLANES)
#define FAR (2 * (DEPTH * (REACH_X + REACH_ROWS) + RING) + (SWEEP + 2) * WIDTH)

/* Coordinates and constants do not wrap by themselves, so with those a row's ends need checks too.
 */
#define CHECKED_X (USES_PLACE && !CARE_X ? 1 : CARE_X)

/* ---- Tiles ---- */

typedef struct {
    global number *ring, *staging;
    spot corner, size;
    int steps;
    int left, length; /* a row's cells before the corner, and its vectors */
    int first_x;      /* where on the grid a row starts */
    /* For each iteration of the inner loop, the first vector from there on that is near a side. */
    int next_near[CHECKED_X ? PITCH / WIDTH / SWEEP + 1 : 1];
} tile;

INLINE V(int) places_of(WORLD, const tile *t, int j)
{
    SPLIT(int) x = {t->corner.x - t->left + cells_in(j, t->length)};
    if (FAR <= SIZE_X) return wrap_near(x.whole, SIZE_X);
    EACH (i, WIDTH) x.each[i] = wrap(x.each[i], SIZE_X, FAR);
    return x.whole;
}

INLINE void find_sides(WORLD, tile *t)
{
    int near = t->length;
    for (int j = t->length - 1; CHECKED_X && j >= 0; j--) {
        const V(int) x = places_of(world, t, j);
        if (any(x < CHECKED_X || x >= SIZE_X - CHECKED_X)) near = j - j % SWEEP;
        t->next_near[j / SWEEP] = near;
    }
}

/* A segmented row that is just the grid's row is periodic by itself, and needs no halo. */
INLINE void open_tile(WORLD, task job, tile *t)
{
    t->ring = job.scratch;
    t->staging = job.scratch + RING * PLANE_NUMBERS;
    t->corner = tile_corner(world, job.number);
    t->size = tile_size(world, t->corner);
    t->steps = job.steps;
    const bool is_ring = SEGMENTED && t->size.x == SIZE_X && SIZE_X % (SWEEP * WIDTH) == 0;
    const int halo = is_ring ? 0 : job.steps * REACH_X;
    t->left = SEGMENTED ? halo : ROUND_UP(halo, WIDTH);
    t->length = CEIL_DIV(t->left + t->size.x + halo, SWEEP * WIDTH) * SWEEP;
    t->first_x = wrap(t->corner.x - t->left, SIZE_X, FAR);
    find_sides(world, t);
}

INLINE uint ring_place(int steps_taken, int plane)
{
    return (uint)(plane - steps_taken * REACH_PLANES + 4 * RING) % RING;
}

/* Where a plane's first row starts once it has taken some steps: the first of those that the steps
 * to come will need. Planes count from the corner, and may be negative. */
INLINE global number *ring_plane(const tile *t, int steps_taken, int plane)
{
    return t->ring + ring_place(steps_taken, plane) * PLANE_NUMBERS +
           (PAD + (t->steps - steps_taken) * DRIFT) * WIDTH;
}

/* ---- Memory ---- */

INLINE void load_plane(WORLD, const tile *t, global const cell *in, int plane)
{
    const int halo = t->steps * REACH_ROWS, own = wrap(t->corner.plane + plane, PLANES, FAR);
    for (int slot = 0; slot < SLOTS; slot++) {
        for (int r = 0; r < t->size.row + 2 * halo; r++) {
            global number *const row = ring_plane(t, 0, plane) + slot * SLOT_NUMBERS + r * PITCH;
            load_row(in + row_index(world, slot, wrap(t->corner.row + r - halo, ROWS, FAR), own),
                     SIZE_X, t->first_x, row, t->length, t->staging);
            IF_SCALED(
                scale_vectors(&VECTOR_AT(row, -SEGMENTED * PAD), t->length + 2 * SEGMENTED * PAD));
        }
    }
}

/* Checks only the tile's own cells. The lanes that hold those change only where it starts and ends.
 */
INLINE numbers check_finite_row(numbers nan_flags, const tile *t, global const number *row)
{
    const int end = t->left + t->size.x;
    const int a = SEGMENTED ? t->left % t->length : t->left / WIDTH;
    const int b = SEGMENTED ? end % t->length : end / WIDTH;
    const int stops[] = {min(a, b), max(a, b), SEGMENTED ? t->length : CEIL_DIV(end, WIDTH)};
    long j = 0;
    EACH (i, 3) {
        const V(int) own = cells_in(j, t->length);
        numbers some = 0;
        for (; j < stops[i]; j++) some = check_finite(some, VECTOR_AT(row, j));
        nan_flags = check_finite(nan_flags,
                                 PICK(NUMBER, own >= t->left && own < end, some, ALL(NUMBER, 0)));
    }
    return nan_flags;
}

/* Checks a plane, and stores it if it has taken all its steps. */
INLINE numbers leave_plane(WORLD, numbers nan_flags, const tile *t, int steps_taken, int plane,
                           global cell *out)
{
    global const number *const first =
        ring_plane(t, steps_taken, plane) + (t->steps - steps_taken) * REACH_ROWS * PITCH;
    for (int slot = 0; slot < SLOTS; slot++) {
        for (int r = 0; r < t->size.row; r++) {
            global const number *const row = first + slot * SLOT_NUMBERS + r * PITCH;
            const long start = row_index(world, slot, t->corner.row + r, t->corner.plane + plane);
            if (IS_REAL) nan_flags = check_finite_row(nan_flags, t, row);
            if (steps_taken < t->steps) continue;
            IF_SCALED(unscale_vectors(&VECTOR_AT(row, 0), t->length));
            store_row(row, t->length, t->left, t->size.x, out + start + t->corner.x, t->staging);
        }
    }
    return nan_flags;
}

/* A tile's rows are too short and far apart for the hardware prefetcher. So while a batch is
 * stepped, this prefetches, a few pieces at a time, the rows that the next batch will load and this
 * one will store. In three dimensions the rows to store would be evicted again, and are left out.
 */
typedef struct {
    size_t from, to;   /* addresses; one past the end of a buffer does no harm here */
    uint rows, pieces; /* of a plane and of a row */
    uint each;         /* pieces at a time */
    uint piece, row, plane;
} prefetcher;

enum { PIECE_LINES = 2, LINE_BYTES = 64 };

INLINE prefetcher plan_prefetch(WORLD, const tile *t, task job, int newest)
{
    const int halo = t->steps * REACH_ROWS;
    const long start =
        row_index(world, 0, t->corner.row - halo, t->corner.plane + newest) + t->corner.x - t->left;
    prefetcher e = {
        (size_t)job.in + (start + row_index(world, 0, 0, BATCH)) * sizeof(cell),
        (size_t)job.out + (start - row_index(world, 0, 0, t->steps * REACH_PLANES)) * sizeof(cell),
        t->size.row + 2 * halo,
        (t->length * WIDTH * sizeof(cell) + LINE_BYTES) / (PIECE_LINES * LINE_BYTES) + 1};
    const uint turns = t->steps * (t->size.row + halo - REACH_ROWS);
    e.each = (SLOTS * BATCH * e.rows * e.pieces + turns - 1) / turns;
    return e;
}

INLINE void prefetch_some(WORLD, prefetcher *e)
{
#if defined(__x86_64__) || defined(__aarch64__)
    for (uint n = 0; n < e->each && e->plane < SLOTS * BATCH; n++) {
        const long row = row_index(world, e->plane % SLOTS, e->row, e->plane / SLOTS);
        const long offset = row * sizeof(cell) + e->piece * PIECE_LINES * LINE_BYTES;
        EACH (i, PIECE_LINES) {
            __builtin_prefetch((void *)(e->from + offset + i * LINE_BYTES), 0, 2);
            if (AXES < 3) __builtin_prefetch((void *)(e->to + offset + i * LINE_BYTES), 0, 2);
        }
        if (++e->piece < e->pieces) continue;
        e->piece = 0;
        if (++e->row < e->rows) continue;
        e->row = 0;
        e->plane++;
    }
#endif
}

/* ---- Stepping ---- */

/* `at_ring` is the offset at which a vector is to be stored, in each of the planes `from`. */
#define IN_RING(slot, plane, row, dx)                                                              \
    (*(global const unaligned_numbers *)(from[REACH_PLANES + (plane)] + at_ring +                  \
                                         ((slot)*SLOT_NUMBERS + (REACH_ROWS + (row)) * PITCH +     \
                                          DRIFT * WIDTH + (dx)*CELL_STEP)))
#define READ(slot, a, dx, dy, dz) IN_RING(slot, p + PLANE_OFFSET(dy, dz), ROW_OFFSET(dy, dz), dx)

INLINE void update_near_side(WORLD, const tile *t, global number *const from[SPAN], long at_ring,
                             int j, int row, int plane)
{
    const bool careful = true;
    const V(int) x = places_of(world, t, j);
    for (int p = 0; p < BATCH; p++) {
        const places at = PLACES(x, row, wrap(plane + p, PLANES, FAR));
        numbers results[SLOTS];
        EDGE_UPDATE
        EACH (slot, SLOTS) VECTOR_AT(from[p] + at_ring + slot * SLOT_NUMBERS, 0) = results[slot];
    }
}

#undef READ
#define IS_HELD(slot, plane, row) (HELD_SLOTS >> slot & 1 && plane >= 0 && plane < BATCH && !row)
#define READ(slot, a, dx, dy, dz)                                                                  \
    (IS_HELD(slot, p + PLANE_OFFSET(dy, dz), ROW_OFFSET(dy, dz))                                   \
         ? held[slot][p + PLANE_OFFSET(dy, dz)][REACH_X + dx]                                      \
         : IN_RING(slot, p + PLANE_OFFSET(dy, dz), ROW_OFFSET(dy, dz), dx))
#define EACH_HELD(slot, p)                                                                         \
    EACH (slot, HELD_SLOTS ? SLOTS : 0)                                                            \
        EACH (p, BATCH)

/* Making the planes of a batch together lets them share their loads. */
INLINE void update_run(WORLD, global number *const from[SPAN], long at_ring, long end, V(int) x,
                       int row, int plane)
{
    const bool careful = false;
    numbers held[SLOTS][BATCH][2 * REACH_X + 1];
    EACH_HELD(slot, p)
    EACH (i, 2 * REACH_X) held[slot][p][i + 1] = IN_RING(slot, p, 0, i - REACH_X);
    while (at_ring < end) {
        EACH (column, SWEEP) {
            EACH_HELD(slot, p)
            {
                EACH (i, 2 * REACH_X) held[slot][p][i] = held[slot][p][i + 1];
                held[slot][p][2 * REACH_X] = IN_RING(slot, p, 0, REACH_X);
            }
            numbers made[BATCH][SLOTS];
            EACH (p, BATCH) {
                const places at = PLACES(x, row, wrap(plane + p, PLANES, FAR));
                numbers *const results = made[p];
                UPDATE
            }
            EACH (p, BATCH)
                EACH (slot, SLOTS)
                    VECTOR_AT(from[p] + at_ring + slot * SLOT_NUMBERS, 0) = made[p][slot];
            at_ring += WIDTH;
            x += VECTOR_STEP;
        }
    }
}

/* Takes a batch through one step, with as many rows of halo as the steps to come will need. */
INLINE void update_batch(WORLD, const tile *t, int step, int plane, prefetcher *fetching)
{
    global number *from[SPAN];
    /* If each pointer were derived from the one before, alias analysis would take very long. */
    const uint place = ring_place(step + 1, plane);
    global number *const first = ring_plane(t, step + 1, plane);
    EACH (p, SPAN) from[p] = first + (p - (place + p < RING ? 0 : RING)) * PLANE_NUMBERS;
    plane += t->corner.plane;
    const int halo = (t->steps - 1 - step) * REACH_ROWS, length = t->length;
    for (long r = 0; r < (AXES < 3 ? 1 : t->size.row + 2 * halo); r++) {
        prefetch_some(world, fetching);
        const int row = wrap(t->corner.row + r - halo, ROWS, FAR);
        const bool is_near = (CARE_ROWS && is_near_side(row, 1, ROWS, CARE_ROWS)) ||
                             (CARE_PLANES && is_near_side(plane, BATCH, PLANES, CARE_PLANES));
        for (int j = 0; j < length;) {
            const int near = is_near ? j : CHECKED_X ? t->next_near[j / SWEEP] : length;
            if (j < near)
                update_run(world, from, r * PITCH + j * WIDTH, r * PITCH + near * WIDTH,
                           places_of(world, t, j), row, plane);
            if (!CHECKED_X && !is_near) break;
            for (j = near; j < min(near + SWEEP, length); j++)
                update_near_side(world, t, from, r * PITCH + j * WIDTH, j, row, plane);
        }
        EACH (p, BATCH)
            EACH (slot, SLOTS) close_row(from[p] + slot * SLOT_NUMBERS + r * PITCH, length);
    }
}

TASK_FUNCTION bool step_tile(const task_context *given, task job, local void *memory)
{
    if (!job.is_wanted) return false;
    task_context own = *given, *const world = &own;
    tile t;
    open_tile(world, job, &t);
    const int halo = t.steps * REACH_PLANES;
    numbers nan_flags = 0;
    for (int newest = -halo; newest < t.size.plane + halo; newest += BATCH) {
        for (int p = 0; p < BATCH; p++) load_plane(world, &t, job.in, newest + p);
        prefetcher fetching = plan_prefetch(world, &t, job, newest);
        for (int step = 0; step < t.steps; step++) {
            const int steps_to_come = t.steps - 1 - step,
                      plane = newest - (step + 1) * REACH_PLANES;
            if (plane + BATCH <= -steps_to_come * REACH_PLANES) break; /* no valid input yet */
            world->time = given->time + step;
            update_batch(world, &t, step, plane, &fetching);
            if (steps_to_come && (FAULTS_PERSIST || !IS_REAL)) continue;
            for (int p = max(plane, 0); p < min(plane + BATCH, t.size.plane); p++)
                nan_flags = leave_plane(world, nan_flags, &t, step + 1, p, job.out);
        }
    }
    return is_flagged(nan_flags);
}
