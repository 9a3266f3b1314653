/* stencil_gpu.cl: DEPTH steps of a model in one pass over memory, held in registers.
 *
 * A work-group is LANES_X by LANES_ROWS lanes. Each lane holds a patch of PATCH_X by PATCH_ROWS
 * cells of a plane, and walks along the planes, PATCH_PLANES at a time. Those pass through one
 * stage for each step. A stage keeps a window of its latest planes, gets the cells round the patch
 * from other lanes through local memory, and hands on planes that are one step newer. The rim of
 * the group's cells slowly goes wrong, so its tile is smaller by DEPTH reaches on each side.
 *
 * Generated: the names above, and SIDEWAYS_SLOTS and SIDEWAYS_PLANE of src/codegen/stencil.h.
 * Every index into a patch or window is a constant once loops are unrolled, and the compiler drops
 * the cells that a model never reads. */

#define HALO_X ((LANES_X * PATCH_X - TILE_X) / 2)
#define HALO_ROWS (DEPTH * REACH_ROWS)
#define HALO_PLANES (DEPTH * REACH_PLANES)
#define FAR (LANES_X * PATCH_X + LANES_ROWS * PATCH_ROWS + 2 * HALO_PLANES + 2 * PATCH_PLANES)

#define EACH_ROW(slot, p, r)                                                                       \
    EACH (slot, SLOTS)                                                                             \
        EACH (p, PATCH_PLANES)                                                                     \
            EACH (r, PATCH_ROWS)

typedef struct {
    number cells[SLOTS][PATCH_PLANES][PATCH_ROWS][PATCH_X];
} patch;

typedef struct {
    number cells[SLOTS][PATCH_PLANES + 2 * REACH_PLANES][PATCH_ROWS + 2 * REACH_ROWS]
                [PATCH_X + 2 * REACH_X];
} window;

/* The lanes past the group's ends are never written; only the rim reads them. */
#define SPARE_LANES (CEIL_DIV(REACH_X, PATCH_X) + CEIL_DIV(REACH_ROWS, PATCH_ROWS) * LANES_X)
typedef struct {
    number cells[SLOTS][PATCH_PLANES][PATCH_ROWS][PATCH_X][GROUP + 2 * SPARE_LANES];
} mailbox;

/* Where a lane's patch is in each plane. */
typedef struct {
    int x[PATCH_X], row[PATCH_ROWS];
    bool owns_x[PATCH_X], owns_row[PATCH_ROWS]; /* it is in the tile, and not the rim */
    bool is_near_side;
} berth;

/* Whole patches lie within rows, so a row of one is a single aligned load. */
#define IS_ALIGNED (UNIT_X % PATCH_X == 0)
typedef union {
    JOIN(CELL, PATCH_X) whole;
    cell each[PATCH_X];
} packet;

INLINE berth find_berth(WORLD, spot corner, spot size)
{
    const int x = get_local_id(0) % LANES_X * PATCH_X - HALO_X;
    const int row = get_local_id(0) / LANES_X * PATCH_ROWS - HALO_ROWS;
    berth lane;
    lane.is_near_side = false;
    EACH (i, PATCH_X) {
        lane.x[i] = IS_ALIGNED && i ? lane.x[0] + i : wrap(corner.x + x + i, SIZE_X, FAR);
        lane.owns_x[i] = (uint)(IS_ALIGNED ? x : x + i) < size.x;
        lane.is_near_side |= CARE_X && is_near_side(lane.x[i], 1, SIZE_X, CARE_X);
    }
    EACH (r, PATCH_ROWS) {
        lane.row[r] = AXES < 3 ? 0 : wrap(corner.row + row + r, ROWS, FAR);
        lane.owns_row[r] = AXES < 3 || (uint)(row + r) < size.row;
        lane.is_near_side |= CARE_ROWS && is_near_side(lane.row[r], 1, ROWS, CARE_ROWS);
    }
    return lane;
}

INLINE void load_patch(WORLD, global const LIVE cell *in, const berth *lane, int plane, patch *to)
{
    EACH_ROW (slot, p, r) {
        global const LIVE cell *row =
            in + row_index(world, slot, lane->row[r], wrap(plane + p, PLANES, FAR));
        packet cells;
        if (IS_ALIGNED) cells.whole = *(global const LIVE JOIN(CELL, PATCH_X) *)(row + lane->x[0]);
        EACH (i, PATCH_X) to->cells[slot][p][r][i] = IS_ALIGNED ? cells.each[i] : row[lane->x[i]];
    }
}

/* Adds zero times each cell of the tile to *alarm, which is NaN from the first that is not finite.
 * Stores the cells too if `stores`. `plane` counts from the tile's corner. */
INLINE void hand_in(WORLD, const patch *from, const berth *lane, spot corner, spot size, int plane,
                    bool stores, global cell *out, number *alarm)
{
    EACH_ROW (slot, p, r) {
        const bool is_owned = lane->owns_row[r] && (uint)(plane + p) < size.plane;
        if (!is_owned || (IS_ALIGNED && !lane->owns_x[0])) continue;
        global cell *row = out + row_index(world, slot, lane->row[r], corner.plane + plane + p);
        packet cells;
        EACH (i, PATCH_X) {
            if (!IS_ALIGNED && !lane->owns_x[i]) continue;
            cells.each[i] = from->cells[slot][p][r][i];
#if IS_REAL
            *alarm = fma(cells.each[i], (number)0, *alarm);
#endif
            if (stores && !IS_ALIGNED) row[lane->x[i]] = cells.each[i];
        }
        if (stores && IS_ALIGNED) *(global JOIN(CELL, PATCH_X) *)(row + lane->x[0]) = cells.whole;
    }
}

INLINE void slide(window *kept, const patch *fresh)
{
    EACH (slot, SLOTS)
        EACH (p, 2 * REACH_PLANES)
            EACH (r, PATCH_ROWS + 2 * REACH_ROWS) {
                EACH (i, PATCH_X + 2 * REACH_X)
                    kept->cells[slot][p][r][i] = kept->cells[slot][p + PATCH_PLANES][r][i];
            }
    EACH_ROW (slot, p, r)
        EACH (i, PATCH_X) {
            kept->cells[slot][2 * REACH_PLANES + p][REACH_ROWS + r][REACH_X + i] =
                fresh->cells[slot][p][r][i];
        }
}

/* Fills the rim of the planes that are about to be read sideways for the first time. */
INLINE void trade(window *kept, local mailbox *box)
{
    const int lane = get_local_id(0) + SPARE_LANES, first = REACH_PLANES + SIDEWAYS_PLANE;
    EACH_ROW (slot, p, r)
        EACH (i, PATCH_X) {
            const bool is_inner = i >= REACH_X && i < PATCH_X - REACH_X && r >= REACH_ROWS &&
                                  r < PATCH_ROWS - REACH_ROWS;
            if (SIDEWAYS_SLOTS >> slot & 1 && !is_inner)
                box->cells[slot][p][r][i][lane] =
                    kept->cells[slot][first + p][REACH_ROWS + r][REACH_X + i];
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH (slot, SLOTS)
        EACH (p, PATCH_PLANES)
            EACH (r, PATCH_ROWS + 2 * REACH_ROWS) {
                EACH (i, PATCH_X + 2 * REACH_X) {
                    const int down = patches_away(r - REACH_ROWS, PATCH_ROWS),
                              across = patches_away(i - REACH_X, PATCH_X);
                    if (SIDEWAYS_SLOTS >> slot & 1 && (down || across))
                        kept->cells[slot][first + p][r][i] =
                            box->cells[slot][p][r - REACH_ROWS - down * PATCH_ROWS]
                                      [i - REACH_X - across * PATCH_X]
                                      [lane + down * LANES_X + across];
                }
            }
}

#define READ(slot, a, dx, dy, dz)                                                                  \
    kept->cells[slot][REACH_PLANES + p + PLANE_OFFSET(dy, dz)]                                     \
               [REACH_ROWS + r + ROW_OFFSET(dy, dz)][REACH_X + i + dx]

INLINE void update_patch(WORLD, const window *kept, const berth *lane, int plane, bool careful,
                         patch *next)
{
    EACH (p, PATCH_PLANES)
        EACH (r, PATCH_ROWS)
            EACH (i, PATCH_X) {
                const places at = PLACES(lane->x[i], lane->row[r], wrap(plane + p, PLANES, FAR));
                number results[SLOTS];
                if (careful) EDGE_UPDATE else UPDATE;
                EACH (slot, SLOTS) next->cells[slot][p][r][i] = results[slot];
            }
}

/* Two, so that a quick lane's next trade cannot spoil a slow lane's present one. */
typedef struct {
    mailbox boxes[2];
} mailboxes;
#define ROOM mailboxes

#undef READ

INLINE bool take_tile(surroundings *world, task job, local ROOM *room)
{
    const spot corner = tile_corner(world, job.number), size = tile_size(world, corner);
    const berth lane = find_berth(world, corner, size);
    const int end = job.is_wanted ? size.plane + HALO_PLANES : INT_MIN;
    const long time = world->time;

    window windows[DEPTH] = {0};
    patch ahead; /* loaded early, to hide the wait for memory */
    load_patch(world, job.in, &lane, corner.plane - HALO_PLANES, &ahead);
    number alarm = 0;
    int turn = 0;
#pragma unroll 1
    for (int newest = -HALO_PLANES; newest < end; newest += PATCH_PLANES) {
        patch cells = ahead;
        if (AXES > 1)
            load_patch(world, job.in, &lane, corner.plane + newest + PATCH_PLANES, &ahead);
        EACH (stage, DEPTH) {
            slide(&windows[stage], &cells);
            if (SIDEWAYS_SLOTS)
                trade(&windows[stage], &room->boxes[DEPTH % 2 ? turn ^= 1 : stage % 2]);
            const int plane = newest - (stage + 1) * REACH_PLANES,
                      true_plane = corner.plane + plane;
            world->time = time + stage;
            if (lane.is_near_side ||
                (CARE_PLANES && is_near_side(true_plane, PATCH_PLANES, PLANES, CARE_PLANES)))
                update_patch(world, &windows[stage], &lane, true_plane, true, &cells);
            else
                update_patch(world, &windows[stage], &lane, true_plane, false, &cells);
            const bool is_last = stage == DEPTH - 1;
            if (is_last || !FAULTS_PERSIST)
                hand_in(world, &cells, &lane, corner, size, plane, is_last, job.out, &alarm);
        }
        if (SYNCS && !PTX) barrier(CLK_LOCAL_MEM_FENCE); /* for PoCL; see crew_meet */
    }
    return alarm != 0;
}
