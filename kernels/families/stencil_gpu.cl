/* stencil_gpu.cl: DEPTH steps of a model in one pass over memory, held in registers.
 *
 * A work-group is LANES_X by LANES_ROWS lanes. Each lane holds a patch of PATCH_X by PATCH_ROWS
 * cells of a plane, and walks along the planes. Each plane passes through one stage for each step.
 * A stage keeps a window of its latest planes, gets the patch's halo from other lanes (see
 * stencil_gpu_halo.cl), and passes on a plane that is one step newer and LAG planes behind. Errors
 * spread inwards from the edge of the group's cells, so its tile is smaller by DEPTH stencil radii
 * on each side.
 *
 * Generated: the names above, and
 *   RUN_ROWS              as RUN_X in patches.cl
 *   SHIFTS_X, SHIFTS_ROWS whether that side may not be a multiple of the run; see shift_tile
 *   STORES_LATE           whether a plane is stored after the next one's barrier, so that no lane
 *                         waits there for another's stores
 *   USES_COORDINATES      whether the update reads x, y or z
 *   UNROLL                the planes in the unrolled loop; with a window's worth, no cell is moved
 *   AHEAD                 the planes that are loaded together, before earlier ones are stepped
 *   PREFETCH_PLANES       with PTX, how many planes beyond a load to prefetch
 *   ALWAYS_CHECKS_SIDES   whether every tile applies the boundaries of x and of the rows. That is
 *                         cheap when runs are long, and makes all tiles take the same time
 *
 * Every index into a patch or window is a constant once loops are unrolled, and the compiler drops
 * the cells that a model never reads. */

#define BLOCK_X (LANES_X * PATCH_X)
#define BLOCK_ROWS (LANES_ROWS * PATCH_ROWS)
#define HALO_X ((BLOCK_X - TILE_X) / 2)
#define HALO_ROWS (DEPTH * REACH_ROWS)
#define HALO_PLANES (DEPTH * REACH_PLANES)
#define FAR_PLANES (HALO_PLANES + DEPTH * LAG + UNROLL) /* off the grid, at most */

#define EACH_PACKET(slot, r, i)                                                                    \
    EACH_ROW (slot, r) UNROLLED                                                                    \
    for (int i = 0; i < PATCH_X; i += PACKET)

/* ---- Where a lane is ---- */

typedef struct {
    spot corner, size;                          /* of the tile */
    spot start;                                 /* of the patch, had it not wrapped */
    int x[PATCH_X], row[PATCH_ROWS];            /* on the grid */
    bool owns_x[PATCH_X], owns_row[PATCH_ROWS]; /* it is in the tile, and not the halo */
} lane_position;

/* Moves a tile that comes near the far side back by less than a run, so that one of its runs ends
 * at that side and none crosses it. The few cells that two tiles then share get the same values
 * from both. */
INLINE void shift_tile(int *corner, int *size, int reach, int side, int run)
{
    if (*corner + reach + run <= side) return;
    *corner -= ROUND_UP(side, run) - side;
    *size = ROUND_UP(*size, run);
}

INLINE int place_along(int first, int i, int run, int side, int slack, bool shifts)
{
    return shifts ? wrap(first + i / run * run, side, slack) + i % run
                  : place_in_patch(first, i, run, side, slack);
}

/* As APPARENT, where tiles shift. The coordinate's low bits then no longer tell the compiler which
 * cells of a run could be near a side. So all the others get one constant coordinate. */
INLINE int apparent_shifted(const int *on_grid, int i, int run, int side, int care)
{
    if (USES_COORDINATES || care > run) return on_grid[i];
    const int n = i % run, first = on_grid[i - n];
    if (n < care && first == 0) return n;
    return n >= run - care && first == side - run ? side - run + n : care;
}

INLINE void find_position(WORLD, uint tile, lane_position *own)
{
    spot corner = tile_corner(world, tile), size = tile_size(world, corner);
    if (SHIFTS_X) shift_tile(&corner.x, &size.x, TILE_X + HALO_X, SIZE_X, RUN_X);
    if (SHIFTS_ROWS) shift_tile(&corner.row, &size.row, TILE_ROWS + HALO_ROWS, ROWS, RUN_ROWS);
    own->corner = corner;
    own->size = size;
    const int x = lanes_id() % LANES_X * PATCH_X - HALO_X;
    const int row = AXES < 3 ? 0 : lanes_id() / LANES_X * PATCH_ROWS - HALO_ROWS;
    own->start = (spot){corner.x + x, corner.row + row, corner.plane};
    EACH (i, PATCH_X) {
        own->x[i] = place_along(corner.x + x, i, RUN_X, SIZE_X, BLOCK_X, SHIFTS_X);
        own->owns_x[i] = (uint)(x + i - i % RUN_X) < size.x;
    }
    EACH (r, PATCH_ROWS) {
        own->row[r] =
            AXES < 3 ? 0
                     : place_along(corner.row + row, r, RUN_ROWS, ROWS, BLOCK_ROWS, SHIFTS_ROWS);
        own->owns_row[r] = AXES < 3 || (uint)(row + r - r % RUN_ROWS) < size.row;
    }
}

/* Here and below, `plane` counts from the tile's corner, and `place` is a coordinate on the grid.
 */
INLINE bool owns(const lane_position *own, int plane, int r, int i)
{
    return own->owns_row[r] & own->owns_x[i] & (uint)plane < own->size.plane;
}

INLINE bool is_beside_a_side(WORLD, const lane_position *own)
{
    return (CARE_X && is_near_side(own->corner.x - HALO_X, BLOCK_X, SIZE_X, CARE_X)) ||
           (CARE_ROWS && is_near_side(own->corner.row - HALO_ROWS, BLOCK_ROWS, ROWS, CARE_ROWS));
}

/* ---- Memory ---- */

/* Moves a pointer on by `count` planes. It counts in bytes, since that takes a single instruction.
 */
#define PLANES_ON(type, cells, count)                                                              \
    ((global type *)((global char *)(cells) + (count) * ((long)ROWS * SIZE_X * (CELL_BITS / 8))))

#if PTX
#define PREFETCH(cells, place)                                                                     \
    if ((place) < PLANES - PREFETCH_PLANES)                                                        \
    asm volatile("prefetch.global.L2 [%0];" ::"l"(cells + row_index(world, 0, 0, PREFETCH_PLANES)))
#else
#define PREFETCH(cells, place)
#endif

/* Loads the plane at *place, and advances *place. */
INLINE void load_patch(WORLD, global const VOLATILE cell *in, const lane_position *own, int *place,
                       patch *to)
{
    EACH_PACKET (slot, r, i) {
        const long run = row_index(world, 0, own->row[r - r % RUN_ROWS], 0) + own->x[i - i % RUN_X];
        global const VOLATILE cell *from = PLANES_ON(const VOLATILE cell, in + run, *place) +
                                           row_index(world, slot, r % RUN_ROWS, 0) + i % RUN_X;
        const packet p = {*(global const VOLATILE packed *)from};
        EACH (n, PACKET) to->cells[slot][r][i + n] = p.each[n];
        if (i == 0) PREFETCH(from, *place);
    }
    *place = *place == PLANES - 1 ? 0 : *place + 1;
}

INLINE void store_patch(WORLD, const patch *from, const lane_position *own, int plane,
                        global cell *out)
{
    const long start = row_index(world, 0, own->start.row, own->start.plane) + own->start.x;
    global cell *first = PLANES_ON(cell, out + start, plane);
    EACH_PACKET (slot, r, i) {
        packet p;
        EACH (n, PACKET) p.each[n] = from->cells[slot][r][i + n];
        if (owns(own, plane, r, i))
            *(global packed *)(first + row_index(world, slot, r, 0) + i) = p.whole;
    }
}

/* Checks only the cells that are in the tile. */
INLINE void check_finite_patch(const patch *cells, const lane_position *own, int plane,
                               number *nan_flag)
{
    EACH (down, PATCH_ROWS / RUN_ROWS)
        EACH (across, PATCH_X / RUN_X) {
            const int r = down * RUN_ROWS, i = across * RUN_X;
            number checked = *nan_flag;
            EACH (slot, SLOTS)
                EACH (n, RUN_ROWS * RUN_X)
                    checked =
                        check_finite_one(checked, cells->cells[slot][r + n / RUN_X][i + n % RUN_X]);
            if (owns(own, plane, r, i)) *nan_flag = checked;
        }
}

/* ---- Stepping ---- */

/* A constant that is read at the cell's own place comes in packets too. The first stage to read it
 * is the one that would wait for memory. */
INLINE number read_in_patch(WORLD, array a, const lane_position *own, int place, int r, int i,
                            int dx, int dy, int dz, bool careful, bool is_first)
{
    if (dx || dy || dz || a.axis > 0 || a.type)
        return read_array(world, world->constants, a, PLACES(own->x[i], own->row[r], place), dx, dy,
                          dz, careful);
    const places at = PLACES(own->x[i - i % PACKET], own->row[r], place);
    global const cell *from = world->constants + index_of(world, a, at.x, at.y, at.z);
    if (is_first && i == 0 && a.axis < 0) PREFETCH(from, place);
    const packet p = {*(global const packed *)from};
    return p.each[i % PACKET];
}

#undef LOOK
#define LOOK(buffer, a, dx, dy, dz)                                                                \
    read_in_patch(world, a, own, place, r, i, dx, dy, dz, careful, stage == 0)
#define READ(slot, a, dx, dy, dz)                                                                  \
    read_window(kept, slot, r, i, dx, ROW_OFFSET(dy, dz), PLANE_OFFSET(dy, dz))

/* All planes that are not near an end behave alike. Giving them one constant coordinate lets the
 * compiler drop the boundaries at the ends. */
INLINE void update_patch(WORLD, int stage, const window *kept, const lane_position *own, int place,
                         bool is_near, patch *next)
{
    const bool careful = is_near || ALWAYS_CHECKS_SIDES;
    const int apparent_plane = ALWAYS_CHECKS_SIDES && !is_near ? CARE_PLANES : place;
    EACH (n, PATCH_ROWS * PATCH_X) {
        const int r = n / PATCH_X, i = n % PATCH_X;
        const int x = SHIFTS_X ? apparent_shifted(own->x, i, RUN_X, SIZE_X, CARE_X)
                               : APPARENT(X, own->start.x + i, own->x[i]);
        const int row = SHIFTS_ROWS ? apparent_shifted(own->row, r, RUN_ROWS, ROWS, CARE_ROWS)
                                    : APPARENT(Y, own->start.row + r, own->row[r]);
        const places apparent = PLACES(x, row, apparent_plane);
        const places at = varying(apparent, n, PATCH_ROWS * PATCH_X);
        number results[SLOTS];
        if (careful) EDGE_UPDATE else UPDATE;
        EACH (slot, SLOTS) next->cells[slot][r][i] = results[slot];
    }
}

#undef READ
#undef LOOK
#define LOOK READ_ARRAY

INLINE void pass_stages(task_context *world, window windows[DEPTH], const lane_position *own,
                        int newest, bool is_near, local const edge_buffer *box, patch *cells,
                        number *nan_flag)
{
    EACH (stage, DEPTH) {
        const int plane = newest - (stage + 1) * LAG;
        window kept = windows[stage]; /* working on a copy halves the time to compile */
        slide(box, stage, cells, &kept);
        windows[stage] = kept;
        update_patch(world, stage, &kept, own, wrap(own->corner.plane + plane, PLANES, FAR_PLANES),
                     is_near, cells);
        if (stage == DEPTH - 1 || !FAULTS_PERSIST) check_finite_patch(cells, own, plane, nan_flag);
        world->time++;
    }
    world->time -= DEPTH;
}

INLINE bool step_tile(task_context *world, task job, local LOCAL_MEMORY *memory)
{
    lane_position own;
    find_position(world, job.number, &own);
    const bool is_beside = !ALWAYS_CHECKS_SIDES && is_beside_a_side(world, &own);
    const int end = job.is_wanted ? own.size.plane + DEPTH * LAG : INT_MIN;

    window windows[DEPTH] = {0};
    patch loaded[AHEAD], ready[AHEAD];
    int unread = wrap(own.corner.plane - HALO_PLANES, PLANES, FAR_PLANES);
    EACH (k, AHEAD) load_patch(world, job.in, &own, &unread, &loaded[k]);
    number nan_flag = 0;
    int odd = 0, first = -HALO_PLANES;
    patch cells = {0};
#pragma unroll 1
    for (; first < end; first += UNROLL) {
        EACH (n, UNROLL) {
            EACH (k, n % AHEAD ? 0 : AHEAD) {
                ready[k] = loaded[k];
                load_patch(world, job.in, &own, &unread, &loaded[k]);
            }
            local edge_buffer *box =
                &memory->buffers[UNROLL % EXCHANGE_BUFFERS ? odd ^= 1 : n % EXCHANGE_BUFFERS];
            send_edges(windows, box);
            const int newest = first + n, oldest = newest - DEPTH * LAG;
            if (STORES_LATE) store_patch(world, &cells, &own, oldest - 1, job.out);
            cells = ready[n % AHEAD];
            if (is_beside || (CARE_PLANES && is_near_side(own.corner.plane + oldest,
                                                          DEPTH * LAG + 1, PLANES, CARE_PLANES)))
                pass_stages(world, windows, &own, newest, true, box, &cells, &nan_flag);
            else
                pass_stages(world, windows, &own, newest, false, box, &cells, &nan_flag);
            if (!STORES_LATE) store_patch(world, &cells, &own, oldest, job.out);
        }
        if (SYNCS && !PTX) barrier(CLK_LOCAL_MEM_FENCE); /* for PoCL; see grid_barrier_wait */
    }
    if (STORES_LATE) store_patch(world, &cells, &own, first - DEPTH * LAG - 1, job.out);
    return nan_flag != 0;
}
