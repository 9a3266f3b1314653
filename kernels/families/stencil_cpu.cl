/* stencil_cpu.cl: up to DEPTH steps of a model in one pass over memory, held in the cache.
 *
 * A work-item copies a tile's planes, with a halo, into a ring in `scratch`, BATCH at a time. Each
 * batch lets every step advance by as many planes, each step one reach behind the step before. A
 * step writes over the planes of the step before last, which are dead by then, so two rings serve
 * any number of steps, and a step finds nearly all that it needs in the nearest cache.
 *
 * A vector's neighbours along x are unaligned loads, which cost double. So with PHASES 2, a ring's
 * row holds its even cells and then its odd ones, and half of those neighbours are vectors that
 * are loaded anyway. A SWEEP is the cells that make one vector of each phase.
 *
 * Generated: DEPTH, BATCH, PHASES, SWEEP, and the rings' shape: RING planes of RING_ROWS rows of
 * PITCH numbers for each slot, in which the tile starts at cell MARGIN_X. */

#define MARGIN_ROWS (DEPTH * REACH_ROWS)
#define SLOT_NUMBERS (RING_ROWS * PITCH)
#define RING_NUMBERS ((long)RING * SLOTS * SLOT_NUMBERS)
#define SPAN (BATCH + 2 * REACH_PLANES)
#define FAR (2 * (MARGIN_X + MARGIN_ROWS + RING))

/* The tile's corner in a plane of a ring. Planes count from that corner too, and may be negative.
 */
INLINE global number *ring_plane(global number *rings, int step, int plane)
{
    return rings + step % 2 * RING_NUMBERS +
           (long)((uint)(plane + 4 * RING) % RING) * SLOTS * SLOT_NUMBERS + MARGIN_ROWS * PITCH +
           MARGIN_X / PHASES;
}

/* Where cell x of a ring's row is, from its cell 0. */
INLINE long in_ring(long x)
{
    return PHASES == 1 ? x : (x & 1) * (PITCH / 2) + (x >> 1);
}

typedef JOIN(NUMBER, SWEEP) sweep;
typedef JOIN(CELL, SWEEP) __attribute__((aligned(sizeof(cell)))) sweep_in_memory;
#define VECTOR_AT(row, x) (*(global numbers *)((row) + in_ring(x)))

/* Copies whole sweeps from cell x of a row on, round its end as often as it takes. */
INLINE void load_row(WORLD, global const cell *row, int x, int count, global number *to)
{
    x = wrap(x, SIZE_X, FAR);
    for (int done = 0; done < count;
         done += SWEEP, to += WIDTH, x = wrap(x + SWEEP, SIZE_X, SWEEP)) {
        if (x > SIZE_X - SWEEP) {
            for (int i = 0; i < SWEEP; i++) to[in_ring(i)] = row[wrap(x + i, SIZE_X, SWEEP)];
            continue;
        }
        const sweep cells =
            JOIN(convert_, JOIN(NUMBER, SWEEP))(*(global const sweep_in_memory *)(row + x));
#if PHASES == 1
        VECTOR_AT(to, 0) = cells;
#else
        VECTOR_AT(to, 0) = cells.even;
        VECTOR_AT(to, 1) = cells.odd;
#endif
    }
}

INLINE void store_row(global const number *from, int count, global cell *to)
{
    for (; count >= SWEEP; count -= SWEEP, from += WIDTH, to += SWEEP) {
        sweep cells = 0;
#if PHASES == 1
        cells = VECTOR_AT(from, 0);
#else
        cells.even = VECTOR_AT(from, 0);
        cells.odd = VECTOR_AT(from, 1);
#endif
        *(global sweep_in_memory *)to = JOIN(convert_, JOIN(CELL, SWEEP))(cells);
    }
    for (int i = 0; i < count; i++) to[i] = from[in_ring(i)];
}

INLINE bool plane_has_fault(global const number *plane, spot size)
{
    numbers alarms = 0;
    number rest = 0;
    for (int slot = 0; IS_REAL && slot < SLOTS; slot++) {
        for (int r = 0; r < size.row; r++) {
            global const number *row = plane + slot * SLOT_NUMBERS + r * PITCH;
            for (int n = 0; n < size.x / SWEEP; n++, row += WIDTH)
                for (int phase = 0; phase < PHASES; phase++)
                    alarms = heed(alarms, VECTOR_AT(row, phase));
            for (int i = 0; i < size.x % SWEEP; i++) rest += row[in_ring(i)] * 0;
        }
    }
    return rest != 0 || is_alarmed(alarms);
}

#define READ(slot, a, dx, dy, dz)                                                                  \
    (*(global const loose_numbers *)(from[REACH_PLANES + p + PLANE_OFFSET(dy, dz)] + offset +      \
                                     (slot * SLOT_NUMBERS + ROW_OFFSET(dy, dz) * PITCH +           \
                                      in_ring(phase + dx))))

/* One sweep of each plane of a batch. Making them together lets them share their loads. */
INLINE void update_sweeps(WORLD, global const number *from[SPAN], global number *to[BATCH],
                          long offset, spot place, bool careful)
{
    numbers made[BATCH][PHASES][SLOTS];
    EACH (p, BATCH)
        EACH (phase, PHASES) {
            SPLIT(int) x;
            EACH (i, WIDTH) {
                x.each[i] = place.x + PHASES * i + phase;
                if (careful) x.each[i] = wrap(x.each[i], SIZE_X, FAR);
            }
            const places at = PLACES(x.whole, place.row, wrap(place.plane + p, PLANES, FAR));
            numbers *const results = made[p][phase];
            if (careful) {
                EDGE_UPDATE
            } else {
                UPDATE
            }
        }
    EACH (p, BATCH)
        EACH (phase, PHASES)
            EACH (slot, SLOTS) {
                VECTOR_AT(to[p] + offset + slot * SLOT_NUMBERS, phase) = made[p][phase][slot];
            }
}

/* Takes a batch through one step, with as much of the halo as the steps to come will need. */
INLINE void update_batch(WORLD, global number *rings, int step, int steps_to_come, spot corner,
                         spot size, int plane)
{
    global const number *from[SPAN];
    global number *to[BATCH];
    EACH (p, SPAN) from[p] = ring_plane(rings, step, plane + p - REACH_PLANES);
    EACH (p, BATCH) to[p] = ring_plane(rings, step + 1, plane + p);

    const bool minds_x = CARE_X || CARE_ROWS || CARE_PLANES || USES_PLACE;
    const int halo_x = steps_to_come * REACH_X, halo_rows = steps_to_come * REACH_ROWS;
    for (int r = -halo_rows; r < size.row + halo_rows; r++) {
        spot place = {0, wrap(corner.row + r, ROWS, FAR), corner.plane + plane};
        const bool row_needs_care =
            (CARE_ROWS && is_near_side(place.row, 1, ROWS, CARE_ROWS)) ||
            (CARE_PLANES && is_near_side(place.plane, BATCH, PLANES, CARE_PLANES));
        for (long n = -CEIL_DIV(halo_x, SWEEP); n < CEIL_DIV(size.x + halo_x, SWEEP); n++) {
            const long offset = (long)r * PITCH + n * WIDTH;
            place.x = corner.x + n * SWEEP;
            if (row_needs_care || (minds_x && is_near_side(place.x, SWEEP, SIZE_X, CARE_X)))
                update_sweeps(world, from, to, offset, place, true);
            else
                update_sweeps(world, from, to, offset, place, false);
        }
    }
}

INLINE void load_plane(WORLD, global const cell *in, global number *rings, int steps, spot corner,
                       spot size, int plane)
{
    const int halo_x = ROUND_UP(steps * REACH_X, SWEEP), halo_rows = steps * REACH_ROWS;
    for (int slot = 0; slot < SLOTS; slot++) {
        for (int r = -halo_rows; r < size.row + halo_rows; r++) {
            const long row = row_index(world, slot, wrap(corner.row + r, ROWS, FAR),
                                       wrap(corner.plane + plane, PLANES, FAR));
            load_row(world, in + row, corner.x - halo_x, size.x + 2 * halo_x,
                     ring_plane(rings, 0, plane) + slot * SLOT_NUMBERS + r * PITCH -
                         halo_x / PHASES);
        }
    }
}

INLINE void store_plane(WORLD, global const number *from, global cell *out, spot corner, spot size,
                        int plane)
{
    for (int slot = 0; slot < SLOTS; slot++)
        for (int r = 0; r < size.row; r++)
            store_row(from + slot * SLOT_NUMBERS + r * PITCH, size.x,
                      out + row_index(world, slot, corner.row + r, corner.plane + plane) +
                          corner.x);
}

/* A tile's rows are too short and far apart for the processor to foresee. So each step asks for its
 * share of the rows that the next batch will load, and of those that this one will store. An
 * address past the end of a buffer does no harm here. */
INLINE void fetch_ahead(WORLD, global const cell *in, global const cell *out, spot corner,
                        int newest, int step)
{
#if defined(__x86_64__) || defined(__aarch64__)
    const int line = 512 / CELL_BITS, rows = SLOTS * BATCH * RING_ROWS, lines = PITCH / line + 1;
    const int pieces = CEIL_DIV(DEPTH, rows), piece_lines = CEIL_DIV(lines, pieces);
    for (uint n = rows * pieces * step / DEPTH; n < rows * pieces * (step + 1) / DEPTH; n++) {
        const uint row = n / pieces;
        const long start =
            row_index(world, row % SLOTS, corner.row - MARGIN_ROWS + row / SLOTS / BATCH,
                      corner.plane + newest + row / SLOTS % BATCH) +
            corner.x - MARGIN_X + n % pieces * piece_lines * line;
        const size_t from = (size_t)(in + start + row_index(world, 0, 0, BATCH));
        const size_t to = (size_t)(out + start - row_index(world, 0, 0, DEPTH * REACH_PLANES));
        for (int i = 0; i < piece_lines; i++) {
            __builtin_prefetch((void *)(from + 64 * i), 0, 2);
            __builtin_prefetch((void *)(to + 64 * i), 0, 2);
        }
    }
#endif
}

APART bool take_tile(const surroundings *given, task job, local void *room)
{
    if (!job.is_wanted) return false;
    surroundings own = *given, *const world = &own;
    global number *const rings = job.scratch;
    const spot corner = tile_corner(world, job.number), size = tile_size(world, corner);
    const int steps = job.steps, halo = steps * REACH_PLANES;
    const long time = world->time;
    bool is_bad = false;
    for (int newest = -halo; newest < size.plane + halo; newest += BATCH) {
        for (int p = 0; p < BATCH; p++)
            load_plane(world, job.in, rings, steps, corner, size, newest + p);
        for (int step = 0; step < steps; step++) {
            const int steps_to_come = steps - 1 - step, plane = newest - (step + 1) * REACH_PLANES;
            if (plane + BATCH <= -steps_to_come * REACH_PLANES) break; /* nothing true yet */
            world->time = time + step;
            if (steps == DEPTH) fetch_ahead(world, job.in, job.out, corner, newest, step);
            update_batch(world, rings, step, steps_to_come, corner, size, plane);
            if (steps_to_come && (FAULTS_PERSIST || !IS_REAL)) continue;
            for (int p = max(plane, 0); p < min(plane + BATCH, size.plane); p++) {
                global const number *const made = ring_plane(rings, step + 1, p);
                is_bad |= plane_has_fault(made, size);
                if (!steps_to_come) store_plane(world, made, job.out, corner, size, p);
            }
        }
    }
    return is_bad;
}
