/* stencil_whole.cl: any number of steps of a grid that fits in one processor's cache.
 *
 * A work-item copies the grid into `scratch`, with a frame of cells round it, and steps it back and
 * forth between two such copies. Before each step it fills in the frame as the boundaries say, so
 * every cell takes the plain update and none is computed twice.
 *
 * Generated: a copy's shape, which is SLOT_NUMBERS for each slot, in planes of PLANE_PITCH and rows
 * of PITCH, with the grid's first cell at CORNER; BATCH, the rows that are made together so as to
 * share their loads; and CONSTANT_REACH of src/codegen/stencil.h. */

#define AT(x, y, z) ((z) * (long)PLANE_PITCH + (y) * (long)PITCH + (x))

#define EACH_LINE(y, z)                                                                            \
    for (int z = 0; z < SIZE_Z; z++)                                                               \
        for (int y = 0; y < SIZE_Y; y++)

/* The cells of a row that fill whole vectors. */
#define FULL (SIZE_X / WIDTH * WIDTH)

INLINE void load_slot(WORLD, global const cell *in, global number *to)
{
    EACH_LINE(y, z) load_cells(in + ((long)z * SIZE_Y + y) * SIZE_X, to + AT(0, y, z), SIZE_X);
}

INLINE void store_slot(WORLD, global const number *from, global cell *out)
{
    EACH_LINE(y, z) store_cells(from + AT(0, y, z), out + ((long)z * SIZE_Y + y) * SIZE_X, SIZE_X);
}

INLINE bool has_fault(WORLD, global const number *copy)
{
    numbers alarms = 0;
    number rest = 0;
    for (int slot = 0; IS_REAL && slot < SLOTS; slot++, copy += SLOT_NUMBERS) {
        EACH_LINE(y, z)
        {
            for (int x = 0; x < FULL; x += WIDTH)
                alarms = heed(alarms, VECTOR_AT(copy + AT(x, y, z), 0));
            for (int x = FULL; x < SIZE_X; x++) rest += copy[AT(x, y, z)] * 0;
        }
    }
    return rest != 0 || is_alarmed(alarms);
}

/* ---- The frame ---- */

/* The nth layer of the frame along an axis: where it lies, and where its values come from. */
typedef struct {
    int place, source;
    bool is_fixed;
    number value;
} layer;

INLINE layer find_layer(int n, int size, edge low, edge high)
{
    const int offset = n % 2 ? n / 2 + 1 : -n / 2 - 1, last = n % 2 ? size - 1 : 0;
    layer l = {last + offset, last, false, 0};
    cross(&l.source, offset, size, n % 2 ? high : low, &l.is_fixed, &l.value);
    return l;
}

/* A layer of whole rows, or of whole planes. */
INLINE void fill_layer(global number *start, layer l, long pitch)
{
    for (long i = 0; i < pitch; i += WIDTH)
        VECTOR_AT(start + l.place * pitch + i, 0) =
            l.is_fixed ? ALL(NUMBER, l.value) : VECTOR_AT(start + l.source * pitch + i, 0);
}

/* x first and z last, so that the later axis wins where sides meet. */
INLINE void fill_frame(WORLD, global number *grid, const edge e[6])
{
    EACH_LINE(y, z)
    EACH (n, 2 * REACH_X) {
        const layer l = find_layer(n, SIZE_X, e[0], e[1]);
        grid[AT(l.place, y, z)] = l.is_fixed ? l.value : grid[AT(l.source, y, z)];
    }
    for (int z = 0; z < SIZE_Z; z++)
        for (int n = 0; n < 2 * REACH_Y; n++)
            fill_layer(grid + AT(-CORNER % PITCH, 0, z), find_layer(n, SIZE_Y, e[2], e[3]), PITCH);
    for (int n = 0; n < 2 * REACH_Z; n++)
        fill_layer(grid - CORNER % PLANE_PITCH, find_layer(n, SIZE_Z, e[4], e[5]), PLANE_PITCH);
}

/* ---- Stepping ---- */

#define READ(slot, a, dx, dy, dz)                                                                  \
    (*(global const loose_numbers *)(from + (slot * SLOT_NUMBERS + AT(dx, b + dy, dz))))

/* What this makes past the grid's last row or column is never read as a cell. */
INLINE void update_vectors(WORLD, global const number *from, global number *to, int x, int y, int z,
                           bool careful)
{
    numbers made[BATCH][SLOTS];
    EACH (b, BATCH) {
        const places at = {careful ? min(x + LANES, ALL(int, SIZE_X - 1)) : x + LANES,
                           ALL(int, min(y + b, SIZE_Y - 1)), ALL(int, z)};
        numbers *const results = made[b];
        UPDATE
    }
    EACH (b, BATCH)
        EACH (slot, SLOTS) VECTOR_AT(to + (slot * SLOT_NUMBERS + AT(0, b, 0)), 0) = made[b][slot];
}

/* Only a constant needs care, since it has no frame. */
INLINE void update_grid(WORLD, global const number *from, global number *to)
{
    for (int z = 0; z < SIZE_Z; z++) {
        for (int y = 0; y < SIZE_Y; y += BATCH) {
            const bool is_near =
                CONSTANT_REACH && ((AXES > 1 && is_near_side(y, BATCH, SIZE_Y, CONSTANT_REACH)) ||
                                   (AXES > 2 && is_near_side(z, 1, SIZE_Z, CONSTANT_REACH)));
            for (int x = 0; x < SIZE_X; x += WIDTH) {
                const long here = AT(x, y, z);
                if (USES_PLACE && (is_near || is_near_side(x, WIDTH, SIZE_X, CONSTANT_REACH)))
                    update_vectors(world, from + here, to + here, x, y, z, true);
                else
                    update_vectors(world, from + here, to + here, x, y, z, false);
            }
        }
    }
}

APART bool take_grid(const surroundings *given, task job, local void *room)
{
    if (!job.is_wanted) return false;
    surroundings own = *given, *const world = &own;
    const array arrays[SLOTS] = {SLOT_ARRAYS};
    global number *now = job.scratch + CORNER, *next = now + SLOTS * SLOT_NUMBERS;
    for (int slot = 0; slot < SLOTS; slot++)
        load_slot(world, job.in + slot * SLOT_STRIDE, now + slot * SLOT_NUMBERS);
    bool is_bad = false;
    for (int left = job.steps; left && !is_bad; left--, world->time++) {
        EACH (slot, SLOTS) fill_frame(world, now + slot * SLOT_NUMBERS, arrays[slot].edges);
        update_grid(world, now, next);
        global number *const older = now;
        now = next;
        next = older;
        is_bad = (!FAULTS_PERSIST || left == 1) && has_fault(world, now);
    }
    for (int slot = 0; slot < SLOTS; slot++)
        store_slot(world, now + slot * SLOT_NUMBERS, job.out + slot * SLOT_STRIDE);
    return is_bad;
}
