/* stencil_ring.cl: up to DEPTH steps of a short update in one pass over memory, on a CPU. It takes
 * a torus of one or two axes, with a radius of 1 along x and no use of a cell's position. For those
 * it is quicker than stencil_wavefront.cl, since it shuffles no lanes.
 *
 * A work-item copies a tile's rows, with a halo, into a ring buffer in `scratch`, BATCH at a time.
 * Each batch lets every step advance by as many rows, with each step one stencil radius behind the
 * step before. A step works in place: it stores a cell one radius back from where it found it, over
 * a value that nothing will read again. So nearly all its reads hit L1.
 *
 * A row of `length` vectors is cut into a segment for each lane, and vector j holds cell j of every
 * segment. A cell's neighbours along x are then in the vectors before and after. One more vector at
 * each end holds the cells just past the segments' ends, as if the row were a ring.
 *
 * Generated:
 *   DEPTH, BATCH
 *   RING, PITCH   the ring's planes, and the numbers in each slot's row of a plane
 *   DRIFT         the vectors that a step moves cells along x: 1, or 0 if all the neighbours to
 *                 their left are in registers
 *   SWEEP         the vectors of a row that one iteration of the inner loop computes
 *   HELD_SLOTS    a bit for each slot whose neighbours along x stay in registers */

#define HOLDS_SCALED 1
#define PLANE_NUMBERS ((long)SLOTS * PITCH)
#define SPAN (BATCH + 2 * REACH_PLANES)
#define FAR (2 * (DEPTH + RING) + (SWEEP + 2) * WIDTH)

/* ---- Tiles ---- */

typedef struct {
    global number *ring, *staging;
    spot corner, size;
    int steps;
    int left, length; /* a row's cells before the corner, and its vectors */
    int first_x;      /* where on the grid a row starts */
} tile;

/* A row that is just the grid's row is periodic by itself, and needs no halo. */
INLINE void open_tile(WORLD, task job, tile *t)
{
    t->ring = job.scratch;
    t->staging = job.scratch + RING * PLANE_NUMBERS;
    t->corner = tile_corner(world, job.number);
    t->size = tile_size(world, t->corner);
    t->steps = job.steps;
    t->left = t->size.x == SIZE_X && SIZE_X % (SWEEP * WIDTH) == 0 ? 0 : job.steps;
    t->length = CEIL_DIV(t->size.x + 2 * t->left, SWEEP * WIDTH) * SWEEP;
    t->first_x = wrap(t->corner.x - t->left, SIZE_X, FAR);
}

INLINE uint ring_place(int steps_taken, int plane)
{
    return (uint)(plane - steps_taken * REACH_PLANES + 4 * RING) % RING;
}

/* Where a plane's first row starts once it has taken some steps. Planes count from the corner, and
 * may be negative. */
INLINE global number *ring_plane(const tile *t, int steps_taken, int plane)
{
    return t->ring + ring_place(steps_taken, plane) * PLANE_NUMBERS +
           (1 + (t->steps - steps_taken) * DRIFT) * WIDTH;
}

INLINE void close_row(global number *row, int length)
{
    VECTOR_AT(row, -1) = ROTATE_UP(VECTOR_AT(row, length - 1));
    VECTOR_AT(row, length) = ROTATE_DOWN(VECTOR_AT(row, 0));
}

/* ---- Memory ---- */

/* Segmenting goes through `staging`, and may touch WIDTH vectors past the end of either row. */
NOINLINE void load_row(global const cell *from, int size, int x, global number *row, int length,
                       global number *staging)
{
    global const number *flat = (global const number *)(from + x);
    if (CELL_BITS == 8 || size - x < (length + 1) * WIDTH) {
        flat = staging;
        load_wrapped(from, size, x, staging, length * WIDTH);
    }
    for (long j = 0; j < length; j += WIDTH) transpose(flat + j, length, row + j * WIDTH, WIDTH);
    close_row(row, length);
}

/* It goes backwards, so each segment's start overwrites what the segment before wrote past its end.
 */
NOINLINE void store_row(global const number *row, int length, int first, int count, global cell *to,
                        global number *staging)
{
    for (long j = (length - 1) / WIDTH * WIDTH; j >= 0; j -= WIDTH)
        transpose(row + j * WIDTH, WIDTH, staging + j, length);
    store_cells(staging + first, to, count);
}

INLINE void load_plane(WORLD, const tile *t, global const cell *in, int plane)
{
    const int own = wrap(t->corner.plane + plane, PLANES, FAR);
    for (int slot = 0; slot < SLOTS; slot++) {
        global number *const row = ring_plane(t, 0, plane) + slot * PITCH;
        load_row(in + row_index(world, slot, 0, own), SIZE_X, t->first_x, row, t->length,
                 t->staging);
        IF_SCALED(scale_vectors(&VECTOR_AT(row, -1), t->length + 2));
    }
}

/* Checks only the tile's own cells. The lanes that hold those change only where it starts and ends.
 */
INLINE numbers check_finite_row(numbers nan_flags, const tile *t, global const number *row)
{
    const int end = t->left + t->size.x, a = t->left % t->length, b = end % t->length;
    const int stops[] = {min(a, b), max(a, b), t->length};
    long j = 0;
    EACH (i, 3) {
        const V(int) own = (int)j + LANES * t->length;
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
    for (int slot = 0; slot < SLOTS; slot++) {
        global const number *const row = ring_plane(t, steps_taken, plane) + slot * PITCH;
        const long start = row_index(world, slot, 0, t->corner.plane + plane);
        if (IS_REAL) nan_flags = check_finite_row(nan_flags, t, row);
        if (steps_taken < t->steps) continue;
        IF_SCALED(unscale_vectors(&VECTOR_AT(row, 0), t->length));
        store_row(row, t->length, t->left, t->size.x, out + start + t->corner.x, t->staging);
    }
    return nan_flags;
}

/* A tile's rows are too short and far apart for the hardware prefetcher. So while a batch is
 * stepped, this prefetches, a few pieces at a time, the rows that the next batch will load and this
 * one will store. */
typedef struct {
    size_t from, to; /* addresses; one past the end of a buffer does no harm here */
    uint pieces;     /* of a row */
    uint each;       /* pieces at a time */
    uint piece, row;
} prefetcher;

enum { PIECE_LINES = 2, LINE_BYTES = 64 };

INLINE prefetcher plan_prefetch(WORLD, const tile *t, task job, int newest)
{
    const long start = row_index(world, 0, 0, t->corner.plane + newest) + t->corner.x - t->left;
    prefetcher e = {
        (size_t)job.in + (start + row_index(world, 0, 0, BATCH)) * sizeof(cell),
        (size_t)job.out + (start - row_index(world, 0, 0, t->steps * REACH_PLANES)) * sizeof(cell),
        (t->length * WIDTH * sizeof(cell) + LINE_BYTES) / (PIECE_LINES * LINE_BYTES) + 1};
    e.each = (SLOTS * BATCH * e.pieces + t->steps - 1) / t->steps;
    return e;
}

INLINE void prefetch_some(WORLD, prefetcher *e)
{
#if ON_CPU
    for (uint n = 0; n < e->each && e->row < SLOTS * BATCH; n++) {
        const long row = row_index(world, e->row % SLOTS, 0, e->row / SLOTS);
        const long offset = row * sizeof(cell) + e->piece * PIECE_LINES * LINE_BYTES;
        EACH (i, PIECE_LINES) {
            __builtin_prefetch((void *)(e->from + offset + i * LINE_BYTES), 0, 2);
            __builtin_prefetch((void *)(e->to + offset + i * LINE_BYTES), 0, 2);
        }
        if (++e->piece < e->pieces) continue;
        e->piece = 0;
        e->row++;
    }
#endif
}

/* ---- Stepping ---- */

/* `at_ring` is the offset at which a vector is to be stored, in each of the planes `from`. */
#define IN_RING(slot, plane, dx)                                                                   \
    VECTOR_AT(from[REACH_PLANES + (plane)] + at_ring + (slot)*PITCH, DRIFT + (dx))
#define IS_HELD(slot, plane) (HELD_SLOTS >> slot & 1 && plane >= 0 && plane < BATCH)
#define READ(slot, a, dx, dy, dz)                                                                  \
    (IS_HELD(slot, p + dy) ? held[slot][p + dy][1 + dx] : IN_RING(slot, p + dy, dx))

/* Making the planes of a batch together lets them share their loads. */
INLINE void update_rows(WORLD, global number *const from[SPAN], long end)
{
    long at_ring = 0;
    numbers held[SLOTS][BATCH][3];
    EACH (slot, SLOTS)
        EACH (p, BATCH)
            EACH (i, 2) held[slot][p][i + 1] = IN_RING(slot, p, i - 1);
    while (at_ring < end) {
        EACH (column, SWEEP) {
            EACH (slot, SLOTS)
                EACH (p, BATCH) {
                    EACH (i, 2) held[slot][p][i] = held[slot][p][i + 1];
                    held[slot][p][2] = IN_RING(slot, p, 1);
                }
            numbers made[BATCH][SLOTS];
            EACH (p, BATCH) {
                numbers *const results = made[p];
                UPDATE
            }
            EACH (p, BATCH)
                EACH (slot, SLOTS) VECTOR_AT(from[p] + at_ring + slot * PITCH, 0) = made[p][slot];
            at_ring += WIDTH;
        }
    }
}

/* Takes a batch through one step. */
INLINE void update_batch(WORLD, const tile *t, int step, int plane)
{
    global number *from[SPAN];
    /* If each pointer were derived from the one before, alias analysis would take very long. */
    const uint place = ring_place(step + 1, plane);
    global number *const first = ring_plane(t, step + 1, plane);
    EACH (p, SPAN) from[p] = first + (p - (place + p < RING ? 0 : RING)) * PLANE_NUMBERS;
    const int length = t->length;
    update_rows(world, from, length * WIDTH);
    EACH (p, BATCH)
        EACH (slot, SLOTS) close_row(from[p] + slot * PITCH, length);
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
            prefetch_some(world, &fetching);
            update_batch(world, &t, step, plane);
            if (steps_to_come && (FAULTS_PERSIST || !IS_REAL)) continue;
            for (int p = max(plane, 0); p < min(plane + BATCH, t.size.plane); p++)
                nan_flags = leave_plane(world, nan_flags, &t, step + 1, p, job.out);
        }
    }
    return is_flagged(nan_flags);
}
