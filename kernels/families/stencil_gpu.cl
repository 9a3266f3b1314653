/* stencil_gpu.cl: DEPTH steps of a model in one pass over memory, held in registers.
 *
 * A work-group is LANES_X by LANES_ROWS lanes. Each lane holds a patch of PATCH_X by PATCH_ROWS
 * cells of a plane, and walks along the planes. Each plane passes through one stage for each step.
 * A stage keeps a window of its latest planes, gets the cells round the patch from other lanes (see
 * stencil_gpu_rims.cl), and hands on a plane that is one step newer and LAG planes behind. The rim
 * of the group's cells slowly goes wrong, so its tile is smaller by DEPTH reaches on each side.
 *
 * Generated: the names above, and
 *   RUN_ROWS      as RUN_X in patches.cl
 *   TURN          the planes in the unrolled loop. With as many as a window has, no cell is moved
 *   AHEAD         the planes that are loaded together, before those ahead of them are stepped
 *   FORESIGHT     with PTX, how many planes beyond a load to ask the cache for
 *   MINDS_SIDES   whether every tile takes the boundaries of x and of the rows into account. That
 *                 is cheap when runs are long, and then the tiles that need it keep no one waiting
 *
 * Every index into a patch or window is a constant once loops are unrolled, and the compiler drops
 * the cells that a model never reads. */

#define BLOCK_X (LANES_X * PATCH_X)
#define BLOCK_ROWS (LANES_ROWS * PATCH_ROWS)
#define HALO_X ((BLOCK_X - TILE_X) / 2)
#define HALO_ROWS (DEPTH * REACH_ROWS)
#define HALO_PLANES (DEPTH * REACH_PLANES)
#define FAR_PLANES (HALO_PLANES + DEPTH * LAG + TURN) /* off the grid, at most */

#define EACH_PACKET(slot, r, i)                                                                    \
    EACH_ROW (slot, r) UNROLLED                                                                    \
    for (int i = 0; i < PATCH_X; i += PACKET)

/* ---- Where a lane is ---- */

typedef struct {
    spot corner, size;                          /* of the tile */
    spot start;                                 /* of the patch, had it not wrapped */
    int x[PATCH_X], row[PATCH_ROWS];            /* on the grid */
    bool owns_x[PATCH_X], owns_row[PATCH_ROWS]; /* it is in the tile, and not the halo */
} berth;

INLINE void find_berth(WORLD, uint tile, berth *own)
{
    const spot corner = own->corner = tile_corner(world, tile);
    const spot size = own->size = tile_size(world, corner);
    const int x = lanes_id() % LANES_X * PATCH_X - HALO_X;
    const int row = AXES < 3 ? 0 : lanes_id() / LANES_X * PATCH_ROWS - HALO_ROWS;
    own->start = (spot){corner.x + x, corner.row + row, corner.plane};
    EACH (i, PATCH_X) {
        own->x[i] = place_in_patch(corner.x + x, i, RUN_X, SIZE_X, BLOCK_X);
        own->owns_x[i] = (uint)(x + i - i % RUN_X) < size.x;
    }
    EACH (r, PATCH_ROWS) {
        own->row[r] =
            AXES < 3 ? 0 : place_in_patch(corner.row + row, r, RUN_ROWS, ROWS, BLOCK_ROWS);
        own->owns_row[r] = AXES < 3 || (uint)(row + r - r % RUN_ROWS) < size.row;
    }
}

/* Here and below, a plane counts from the tile's corner unless it is a place. */
INLINE bool owns(const berth *own, int plane, int r, int i)
{
    return own->owns_row[r] & own->owns_x[i] & (uint)plane < own->size.plane;
}

INLINE bool is_beside_a_side(WORLD, const berth *own)
{
    return (CARE_X && is_near_side(own->corner.x - HALO_X, BLOCK_X, SIZE_X, CARE_X)) ||
           (CARE_ROWS && is_near_side(own->corner.row - HALO_ROWS, BLOCK_ROWS, ROWS, CARE_ROWS));
}

/* ---- Memory ---- */

/* In bytes, since that takes a single instruction. */
#define PLANES_ON(type, cells, count)                                                              \
    ((global type *)((global char *)(cells) + (count) * ((long)ROWS * SIZE_X * (CELL_BITS / 8))))

#if PTX
#define FORESEE(cells, place)                                                                      \
    if ((place) < PLANES - FORESIGHT)                                                              \
    asm volatile("prefetch.global.L2 [%0];" ::"l"(cells + row_index(world, 0, 0, FORESIGHT)))
#else
#define FORESEE(cells, place)
#endif

/* Loads the plane at *place, and moves that on. */
INLINE void load_patch(WORLD, global const LIVE cell *in, const berth *own, int *place, patch *to)
{
    EACH_PACKET (slot, r, i) {
        const long run = row_index(world, 0, own->row[r - r % RUN_ROWS], 0) + own->x[i - i % RUN_X];
        global const LIVE cell *from = PLANES_ON(const LIVE cell, in + run, *place) +
                                       row_index(world, slot, r % RUN_ROWS, 0) + i % RUN_X;
        const packet p = {*(global const LIVE packed *)from};
        EACH (n, PACKET) to->cells[slot][r][i + n] = p.each[n];
        if (i == 0) FORESEE(from, *place);
    }
    *place = *place == PLANES - 1 ? 0 : *place + 1;
}

INLINE void store_patch(WORLD, const patch *from, const berth *own, int plane, global cell *out)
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

/* Heeds the cells that are in the tile. */
INLINE void watch(const patch *cells, const berth *own, int plane, number *alarm)
{
    EACH (down, PATCH_ROWS / RUN_ROWS)
        EACH (across, PATCH_X / RUN_X) {
            const int r = down * RUN_ROWS, i = across * RUN_X;
            number heeded = *alarm;
            EACH (slot, SLOTS)
                EACH (n, RUN_ROWS * RUN_X)
                    heeded = heed_one(heeded, cells->cells[slot][r + n / RUN_X][i + n % RUN_X]);
            if (owns(own, plane, r, i)) *alarm = heeded;
        }
}

/* ---- Stepping ---- */

/* A constant that is read at the cell's own place comes in packets too. The first stage to read it
 * is the one that would wait for memory. */
INLINE number look_in_patch(WORLD, array a, const berth *own, int place, int r, int i, int dx,
                            int dy, int dz, bool careful, bool is_first)
{
    if (dx || dy || dz || a.axis > 0)
        return look(world, world->constants, a, PLACES(own->x[i], own->row[r], place), dx, dy, dz,
                    careful);
    const places at = PLACES(own->x[i - i % PACKET], own->row[r], place);
    global const cell *from = world->constants + index_of(world, a, at.x, at.y, at.z);
    if (is_first && i == 0 && a.axis < 0) FORESEE(from, place);
    const packet p = {*(global const packed *)from};
    return p.each[i % PACKET];
}

#undef LOOK
#define LOOK(buffer, a, dx, dy, dz)                                                                \
    look_in_patch(world, a, own, place, r, i, dx, dy, dz, careful, stage == 0)
#define READ(slot, a, dx, dy, dz)                                                                  \
    read_window(kept, slot, r, i, dx, ROW_OFFSET(dy, dz), PLANE_OFFSET(dy, dz))

/* A plane that is not near an end can pass for any other such. Given a constant, the compiler then
 * drops the boundaries at the ends. */
INLINE void update_patch(WORLD, int stage, const window *kept, const berth *own, int place,
                         bool is_near, patch *next)
{
    const bool careful = is_near || MINDS_SIDES;
    const int seeming_place = MINDS_SIDES && !is_near ? CARE_PLANES : place;
    EACH (n, PATCH_ROWS * PATCH_X) {
        const int r = n / PATCH_X, i = n % PATCH_X;
        const places seeming = PLACES(SEEMING(X, own->start.x + i, own->x[i]),
                                      SEEMING(Y, own->start.row + r, own->row[r]), seeming_place);
        const places at = varying(seeming, n, PATCH_ROWS * PATCH_X);
        number results[SLOTS];
        if (careful) EDGE_UPDATE else UPDATE;
        EACH (slot, SLOTS) next->cells[slot][r][i] = results[slot];
    }
}

#undef READ
#undef LOOK
#define LOOK LOOK_AT

INLINE void pass_stages(surroundings *world, window windows[DEPTH], const berth *own, int newest,
                        bool is_near, local const postbox *box, patch *cells, number *alarm)
{
    EACH (stage, DEPTH) {
        const int plane = newest - (stage + 1) * LAG;
        window kept = windows[stage]; /* working on a copy halves the time to compile */
        slide(box, stage, cells, &kept);
        windows[stage] = kept;
        update_patch(world, stage, &kept, own, wrap(own->corner.plane + plane, PLANES, FAR_PLANES),
                     is_near, cells);
        if (stage == DEPTH - 1 || !FAULTS_PERSIST) watch(cells, own, plane, alarm);
        world->time++;
    }
    world->time -= DEPTH;
}

INLINE bool take_tile(surroundings *world, task job, local ROOM *room)
{
    berth own;
    find_berth(world, job.number, &own);
    const bool is_beside = !MINDS_SIDES && is_beside_a_side(world, &own);
    const int end = job.is_wanted ? own.size.plane + DEPTH * LAG : INT_MIN;

    window windows[DEPTH] = {0};
    patch loaded[AHEAD], ready[AHEAD];
    int unread = wrap(own.corner.plane - HALO_PLANES, PLANES, FAR_PLANES);
    EACH (k, AHEAD) load_patch(world, job.in, &own, &unread, &loaded[k]);
    number alarm = 0;
    int odd = 0;
#pragma unroll 1
    for (int first = -HALO_PLANES; first < end; first += TURN) {
        EACH (n, TURN) {
            EACH (k, n % AHEAD ? 0 : AHEAD) {
                ready[k] = loaded[k];
                load_patch(world, job.in, &own, &unread, &loaded[k]);
            }
            local postbox *box = &room->boxes[TURN % BOXES ? odd ^= 1 : n % BOXES];
            post_rims(windows, box);
            patch cells = ready[n % AHEAD];
            const int newest = first + n, oldest = newest - DEPTH * LAG;
            if (is_beside || (CARE_PLANES && is_near_side(own.corner.plane + oldest,
                                                          DEPTH * LAG + 1, PLANES, CARE_PLANES)))
                pass_stages(world, windows, &own, newest, true, box, &cells, &alarm);
            else
                pass_stages(world, windows, &own, newest, false, box, &cells, &alarm);
            store_patch(world, &cells, &own, oldest, job.out);
        }
        if (SYNCS && !PTX) barrier(CLK_LOCAL_MEM_FENCE); /* for PoCL; see crew_meet */
    }
    return alarm != 0;
}
