/* stencil_block.cl: many steps of a small block of cells, held in a work-group's registers.
 *
 * The group is LANES_X by LANES_Y by LANES_Z lanes, and each holds a patch of cells. In each step
 * the lanes trade the rims of their patches, as on a torus. Along an axis with no HALO, the block
 * is the whole grid, and the torus is the true one. Along any other the block's own rim slowly goes
 * wrong, and only the tile within the halo is kept. So a grid with no halo at all takes any number
 * of steps without touching memory.
 *
 * Generated: LANES_*, PATCH_* and HALO_*, a multiple of the patch; BOXES, 1 or 2, of LETTERS
 * numbers from each lane; ALONG_SLOTS, ACROSS_SLOTS and DIAGONAL_SLOTS of src/codegen/stencil.h;
 * and SHUFFLES, set if each row of lanes lies within a warp, and so can trade without local memory.
 */

#define BLOCK(A) (LANES_##A * PATCH_##A)
#define WINDOW(A) (PATCH_##A + 2 * REACH_##A)

#define EACH_CELL(slot, k, j, i)                                                                   \
    EACH (slot, SLOTS)                                                                             \
        EACH (k, PATCH_Z)                                                                          \
            EACH (j, PATCH_Y)                                                                      \
                EACH (i, PATCH_X)

typedef struct {
    number cells[SLOTS][PATCH_Z][PATCH_Y][PATCH_X];
} patch;

typedef struct {
    number cells[SLOTS][WINDOW(Z)][WINDOW(Y)][WINDOW(X)];
} window;

/* ---- Where a lane is ---- */

/* Along one axis. */
typedef struct {
    int lane, ring; /* its number, and how many lanes make the torus */
    int first;      /* the place of its patch, which may be off the grid */
    bool is_true;   /* it is neither idle nor in the halo */
} bearing;

INLINE bearing find_bearing(int lane, int lanes, int patch, int halo, int size, uint *tile)
{
    const int kept = lanes * patch - 2 * halo, ring = halo ? lanes : size / patch;
    const uint tiles = halo ? CEIL_DIV(size, kept) : 1;
    const int within = lane * patch - halo;
    const bearing b = {lane, ring, (int)(*tile % tiles) * kept + within,
                       within >= 0 && within < kept && lane < ring};
    *tile /= tiles;
    return b;
}

#define BEARING(A, lane) find_bearing(lane, LANES_##A, PATCH_##A, HALO_##A, SIZE_##A, &tile)

/* If patches never straddle a side, the compiler learns that most cells cannot lie on one. */
#define IS_ALIGNED(A) (UNIT_##A % PATCH_##A == 0)
#define PLACE(A, b, i)                                                                             \
    (IS_ALIGNED(A) ? (int)((uint)wrap(b.first, SIZE_##A, BLOCK(A)) / PATCH_##A * PATCH_##A) + i    \
                   : wrap(b.first + i, SIZE_##A, BLOCK(A)))

typedef struct {
    bearing x, y, z;
    int xs[PATCH_X], ys[PATCH_Y], zs[PATCH_Z]; /* on the grid */
} berth;

INLINE void find_berth(WORLD, uint tile, berth *own)
{
    const uint lane = get_local_id(0);
    own->x = BEARING(X, lane % LANES_X);
    own->y = BEARING(Y, lane / LANES_X % LANES_Y);
    own->z = BEARING(Z, lane / (LANES_X * LANES_Y));
    EACH (i, PATCH_X) own->xs[i] = PLACE(X, own->x, i);
    EACH (j, PATCH_Y) own->ys[j] = PLACE(Y, own->y, j);
    EACH (k, PATCH_Z) own->zs[k] = PLACE(Z, own->z, k);
}

/* The lane that is `away` patches off. An idle lane gets any that exists. */
INLINE int neighbour(bearing b, int away)
{
    return away ? wrap(b.lane < b.ring ? b.lane + away : 0, b.ring, abs(away)) : b.lane;
}

/* ---- Memory ---- */

#define PACKET (!IS_ALIGNED(X) || PATCH_X % 2 ? 1 : PATCH_X % 4 ? 2 : 4)
#if PACKET == 1
typedef cell packed;
#elif PACKET == 2
typedef JOIN(CELL, 2) packed;
#else
typedef JOIN(CELL, 4) packed;
#endif

typedef union {
    packed whole;
    cell each[PACKET];
} packet;

INLINE long index_in(WORLD, const berth *own, int slot, int k, int j, int i)
{
    return slot * SLOT_STRIDE + ((long)own->zs[k] * SIZE_Y + own->ys[j]) * SIZE_X + own->xs[i];
}

INLINE void load_patch(WORLD, global const LIVE cell *in, const berth *own, patch *to)
{
    EACH_CELL(slot, k, j, i)
    {
        if (i % PACKET) continue;
        packet p = {*(global const LIVE packed *)(in + index_in(world, own, slot, k, j, i))};
        EACH (n, PACKET) to->cells[slot][k][j][i + n] = p.each[n];
    }
}

INLINE void store_patch(WORLD, const patch *from, const berth *own, global cell *out)
{
    EACH_CELL(slot, k, j, i)
    {
        if (i % PACKET || own->x.first + i >= SIZE_X || own->y.first + j >= SIZE_Y ||
            own->z.first + k >= SIZE_Z)
            continue;
        packet p;
        EACH (n, PACKET) p.each[n] = from->cells[slot][k][j][i + n];
        *(global packed *)(out + index_in(world, own, slot, k, j, i)) = p.whole;
    }
}

/* ---- Trading rims ---- */

#define MAILED_SLOTS (SHUFFLES ? ACROSS_SLOTS : ACROSS_SLOTS | ALONG_SLOTS)
#define MAILED_X (SHUFFLES ? 0 : REACH_X)
#define MAILED_Y REACH_Y
#define MAILED_Z REACH_Z

/* A patch's core is the cells that no other lane reads from local memory. */
#define CORE(A) (PATCH_##A > 2 * MAILED_##A ? PATCH_##A - 2 * MAILED_##A : 0)
#define IS_CORE(A, i) (i >= MAILED_##A && i < MAILED_##A + CORE(A))
#define CORE_BEFORE(A, i) (i < MAILED_##A ? 0 : IS_CORE(A, i) ? i - MAILED_##A : CORE(A))
#define RIM_CELLS (PATCH_X * PATCH_Y * PATCH_Z - CORE(X) * CORE(Y) * CORE(Z))

/* With two, a quick lane's next rim cannot spoil a slow lane's present one. */
typedef struct {
    number rims[BOXES][LETTERS ? LETTERS : 1][GROUP];
} mailboxes;
#define ROOM mailboxes

/* A cell's number among those that a lane posts. */
INLINE int letter_of(int slot, int k, int j, int i)
{
    int letter = (k * PATCH_Y + j) * PATCH_X + i - CORE_BEFORE(Z, k) * CORE(Y) * CORE(X);
    if (IS_CORE(Z, k)) letter -= CORE_BEFORE(Y, j) * CORE(X);
    if (IS_CORE(Z, k) && IS_CORE(Y, j)) letter -= CORE_BEFORE(X, i);
    return letter + RIM_CELLS * (int)popcount(MAILED_SLOTS & ((1UL << slot) - 1));
}

INLINE void post(const patch *cells, local ROOM *room, int box)
{
    if (!LETTERS) return;
    if (BOXES == 1) barrier(CLK_LOCAL_MEM_FENCE);
    EACH_CELL(slot, k, j, i)
    if (MAILED_SLOTS >> slot & 1 && !(IS_CORE(X, i) && IS_CORE(Y, j) && IS_CORE(Z, k)))
        room->rims[box][letter_of(slot, k, j, i)][get_local_id(0)] = cells->cells[slot][k][j][i];
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The value that another lane of this row has. */
INLINE number shuffle_from(int lane, number value)
{
#if SHUFFLES
    union {
        number whole;
        uint words[sizeof(number) / 4];
    } v = {value};
    EACH (n, sizeof(number) / 4)
        asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, -1;"
                     : "=r"(v.words[n])
                     : "r"(v.words[n]), "r"(lane), "r"((32 - LANES_X) << 8 | 31));
    value = v.whole;
#endif
    return value;
}

/* Fills one row of a window. The compiler drops the cells that a model never reads. */
INLINE void gather_row(const patch *cells, const berth *own, local const ROOM *room, int box,
                       int slot, int k, int j, number row[WINDOW(X)])
{
    const int deep = patches_away(k, PATCH_Z), down = patches_away(j, PATCH_Y);
    const int lanes_before =
        (neighbour(own->z, deep) * LANES_Y + neighbour(own->y, down)) * LANES_X;
    k -= deep * PATCH_Z;
    j -= down * PATCH_Y;
    EACH (n, WINDOW(X)) {
        const int across = patches_away(n - REACH_X, PATCH_X), i = n - REACH_X - across * PATCH_X;
        row[n] = cells->cells[slot][k][j][i];
        if (MAILED_SLOTS >> slot & 1 &&
            (SHUFFLES ? !across && (deep || down) : deep || down || across))
            row[n] =
                room->rims[box][letter_of(slot, k, j, i)][lanes_before + neighbour(own->x, across)];
    }
    if (!SHUFFLES || !((deep || down ? DIAGONAL_SLOTS : ALONG_SLOTS) >> slot & 1)) return;
    EACH (n, WINDOW(X)) {
        const int across = patches_away(n - REACH_X, PATCH_X);
        if (across) row[n] = shuffle_from(neighbour(own->x, across), row[n - across * PATCH_X]);
    }
}

/* ---- Stepping ---- */

#define READ(slot, a, dx, dy, dz)                                                                  \
    seen.cells[slot][REACH_Z + k + dz][REACH_Y + j + dy][REACH_X + i + dx]

INLINE void update_patch(WORLD, const berth *own, local const ROOM *room, int box, patch *cells)
{
    window seen;
    EACH (slot, SLOTS)
        EACH (k, WINDOW(Z))
            EACH (j, WINDOW(Y)) {
                gather_row(cells, own, room, box, slot, k - REACH_Z, j - REACH_Y,
                           seen.cells[slot][k][j]);
            }
    const bool careful = true;
    EACH (k, PATCH_Z)
        EACH (j, PATCH_Y)
            EACH (i, PATCH_X) {
                const places at = {own->xs[i], own->ys[j], own->zs[k]};
                number results[SLOTS];
                EDGE_UPDATE
                EACH (slot, SLOTS) cells->cells[slot][k][j][i] = results[slot];
            }
}

/* Adds zero times each cell to *alarm, which is NaN from the first that is not finite. */
INLINE void watch(const patch *cells, number *alarm)
{
#if IS_REAL
    EACH_CELL(slot, k, j, i) *alarm = fma(cells->cells[slot][k][j][i], (number)0, *alarm);
#endif
}

INLINE bool take_block(surroundings *world, task job, local ROOM *room)
{
    berth own;
    find_berth(world, job.number, &own);
    patch cells;
    load_patch(world, job.in, &own, &cells);
    const int steps = job.is_wanted ? job.steps : 0;
    number alarm = 0;
    post(&cells, room, 0);
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        update_patch(world, &own, room, step & (BOXES - 1), &cells);
        if (!FAULTS_PERSIST) watch(&cells, &alarm);
        world->time++;
        post(&cells, room, ~step & (BOXES - 1));
    }
    if (!job.is_wanted || !own.x.is_true || !own.y.is_true || !own.z.is_true) return false;
    store_patch(world, &cells, &own, job.out);
    if (FAULTS_PERSIST) watch(&cells, &alarm);
    return alarm != 0;
}
