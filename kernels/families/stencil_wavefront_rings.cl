/* stencil_wavefront_rings.cl: where stencil_wavefront.cl keeps a tile's values, and their ghost
 * cells. src/compiler/codegen/wavefront.h has the terms. Places count from the tile's corner.
 *
 * Generated:
 *   DEPTH, BATCH            the most steps, and the planes that a stage takes at a time
 *   VALUES, STAGES          how many there are in a step
 *   STEP_REACH, WRAPS       for each side, and for each direction
 *   MIRRORED_PLANES         the deepest plane that a ghost plane copies
 *   RINGS, RING_LENGTHS     how many, and their planes; RING_PLANES is the sum of those
 *   VALUE_WALLS, RING_PLACES   the rows of the tables below
 *   PLANE_NUMBERS, PITCH    from one plane of a ring to the next, and from one row to the next
 *   ORIGIN                  where in a plane the corner lies
 *   FAR                     more than any place is outside the tile */

#define HOLDS_SCALED 1

enum { ALONG_X, ALONG_ROWS, ALONG_PLANES, DIRECTIONS, SIDES = 2 * DIRECTIONS };
enum { LOW_PLANES = 2 * ALONG_PLANES, HIGH_PLANES };

typedef struct {
    int depth, kind; /* of its ghost cells */
    ulong outside;
} wall;

typedef struct {
    wall walls[SIDES];
} value_walls;

typedef struct {
    int start, length; /* of the ring, in the list of planes */
    int plane, row;    /* these are added to a cell's own */
} ring_place;

constant value_walls walls_of[] = {VALUE_WALLS};
constant ring_place ring_places[] = {RING_PLACES}; /* for each step and value */
constant int step_reach[] = STEP_REACH, wraps[] = WRAPS, ring_lengths[] = RING_LENGTHS;

typedef struct {
    int first[DIRECTIONS], end[DIRECTIONS];
} region;

typedef struct {
    global number *const *planes; /* see list_planes */
    int corner[DIRECTIONS], size[DIRECTIONS];
    region grid;
    int steps;
} tile;

/* The cells along a direction that a step needs, given the halo that it needs for itself. Along a
 * direction that does not wrap, they end `before` and `after` cells off the grid. */
INLINE void find_cells(const tile *t, int step, int d, int low_halo, int high_halo, int before,
                       int after, region *cells)
{
    const int steps_to_come = t->steps - 1 - step;
    cells->first[d] = -low_halo - steps_to_come * step_reach[2 * d];
    cells->end[d] = t->size[d] + high_halo + steps_to_come * step_reach[2 * d + 1];
    if (wraps[d]) return;
    cells->first[d] = max(cells->first[d], t->grid.first[d] - before);
    cells->end[d] = min(cells->end[d], t->grid.end[d] + after);
}

/* `halo` and `past` are expressions in `side`. */
#define FIND_REGION(cells, t, step, halo, past)                                                    \
    EACH (d, DIRECTIONS) {                                                                         \
        int halos[2], pasts[2];                                                                    \
        EACH (high, 2) {                                                                           \
            const int side = 2 * d + high;                                                         \
            halos[high] = halo;                                                                    \
            pasts[high] = past;                                                                    \
        }                                                                                          \
        find_cells(t, step, d, halos[0], halos[1], pasts[0], pasts[1], &cells);                    \
    }

/* The first plane of the batch for a stage with this halo, when the newest batch is at `front`. */
INLINE int batch_at(int front, int step, int high_halo)
{
    return front - (step + 1) * step_reach[HIGH_PLANES] + high_halo;
}

/* The entry of t->planes for a plane. Those of the planes after it follow. */
INLINE global number *const *ring_entry(const tile *t, ring_place place, int plane)
{
    return t->planes + place.start + (uint)(plane + place.plane) % place.length;
}

/* Cell 0 of row 0. */
INLINE global number *ring_plane(global number *const *entry, ring_place place)
{
    return *entry + (AXES == 3 ? place.row * PITCH : 0);
}

INLINE global number *plane_of(const tile *t, ring_place place, int plane)
{
    return ring_plane(ring_entry(t, place, plane), place);
}

/* Each ring is listed twice in a row, so that no reader has to wrap round. */
INLINE void list_planes(global number *scratch, global number **planes)
{
    ROLLED
    for (int ring = 0; ring < RINGS; ring++) {
        const int length = ring_lengths[ring];
        for (int i = 0; i < length; i++, scratch += PLANE_NUMBERS)
            planes[i] = planes[i + length] = scratch + ORIGIN;
        planes += 2 * length;
    }
}

/* ---- Ghost cells ---- */

/* The place of ghost cell n past a side, counting from 0, and that of the cell which it copies. */
INLINE int ghost_place(const tile *t, int side, int n)
{
    return side % 2 ? t->grid.end[side / 2] + n : t->grid.first[side / 2] - 1 - n;
}

INLINE int source_place(const tile *t, int side, int kind, int n)
{
    return ghost_place(t, side, kind == NEAREST ? -1 : -1 - n - (kind == REFLECT));
}

INLINE numbers outside_of(WORLD, wall w)
{
    numbers outside = ALL(NUMBER, JOIN(BITS_, NUMBER)(w.outside));
    IF_SCALED(outside = scaled(outside));
    return outside;
}

NOINLINE void fill_rows(int kind, numbers outside, global const number *from, global number *to,
                        int first_x, int end_x, int rows)
{
    for (int row = 0; row < rows; row++, from += PITCH, to += PITCH) {
        for (long x = first_x & -WIDTH; x < end_x; x += WIDTH) {
            const numbers value = kind == FIXED ? outside : VECTOR_AT(from + x, 0);
            VECTOR_AT(to + x, 0) = kind == ANTISYMMETRIC ? NEGATED(V(NUMBER), value) : value;
        }
    }
}

INLINE bool crosses(const tile *t, const region *cells, int side)
{
    const int d = side / 2;
    return side % 2 ? cells->end[d] > t->grid.end[d] : cells->first[d] < t->grid.first[d];
}

INLINE void fill_row_ends(WORLD, const tile *t, wall w, int side, const region *cells,
                          global number *plane)
{
    const number outside = FIRST_LANE(outside_of(world, w));
    for (long row = cells->first[ALONG_ROWS]; row < cells->end[ALONG_ROWS]; row++) {
        global number *const own = plane + row * PITCH;
        for (int n = 0; n < w.depth; n++) {
            const number value = w.kind == FIXED ? outside : own[source_place(t, side, w.kind, n)];
            own[ghost_place(t, side, n)] = w.kind == ANTISYMMETRIC ? NEGATED(NUMBER, value) : value;
        }
    }
}

INLINE void fill_plane(WORLD, const tile *t, wall w, int side, int n, const region *cells,
                       ring_place place)
{
    const long start = cells->first[ALONG_ROWS] * (long)PITCH;
    fill_rows(w.kind, outside_of(world, w),
              plane_of(t, place, source_place(t, side, w.kind, n)) + start,
              plane_of(t, place, ghost_place(t, side, n)) + start, cells->first[ALONG_X],
              cells->end[ALONG_X], cells->end[ALONG_ROWS] - cells->first[ALONG_ROWS]);
}

/* Fills the ghost cells that are due once a plane has been made. Those past the low side of a
 * mirror have to wait for the planes that they copy. */
INLINE void fill_ghosts_of_plane(WORLD, const tile *t, constant wall *walls, const region *cells,
                                 ring_place place, int plane)
{
    global number *const own = plane_of(t, place, plane);
    EACH (side, 2)
        if (walls[side].depth && crosses(t, cells, side))
            fill_row_ends(world, t, walls[side], side, cells, own);
    for (int side = 2 * ALONG_ROWS; AXES == 3 && side < LOW_PLANES; side++)
        for (int n = 0; n < walls[side].depth && crosses(t, cells, side); n++)
            fill_rows(walls[side].kind, outside_of(world, walls[side]),
                      own + source_place(t, side, walls[side].kind, n) * (long)PITCH,
                      own + ghost_place(t, side, n) * (long)PITCH, cells->first[ALONG_X],
                      cells->end[ALONG_X], 1);
    const wall low = walls[LOW_PLANES], high = walls[HIGH_PLANES];
    const int depth = plane - t->grid.first[ALONG_PLANES],
              beyond = plane - t->grid.end[ALONG_PLANES];
    if (low.depth && (low.kind == FIXED ? depth < 0 : depth == MIRRORED_PLANES))
        for (int n = 0; n < low.depth && crosses(t, cells, LOW_PLANES); n++)
            if (low.kind != FIXED || n == -1 - depth)
                fill_plane(world, t, low, LOW_PLANES, n, cells, place);
    if (high.depth && beyond >= 0) fill_plane(world, t, high, HIGH_PLANES, beyond, cells, place);
}

/* For the batch of a value that starts at this plane. */
NOINLINE void fill_ghosts(WORLD, const tile *t, int step, int value, const int *halo,
                          const int *past, int plane)
{
    constant wall *const walls = walls_of[value].walls;
    region cells;
    FIND_REGION(cells, t, step, halo[side], walls[side].depth ? walls[side].depth : past[side])
    const int end = min(plane + BATCH, cells.end[ALONG_PLANES]);
    for (int p = max(plane, cells.first[ALONG_PLANES]); p < end; p++)
        fill_ghosts_of_plane(world, t, walls, &cells, ring_places[step * VALUES + value], p);
}

INLINE bool has_ghosts(int value)
{
    int depths = 0;
    EACH (side, SIDES) depths |= walls_of[value].walls[side].depth;
    return depths;
}
