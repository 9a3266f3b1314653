/* stencil_block.cl: many steps of a small block of cells, held in a work-group's registers.
 *
 * The group is LANES_X by LANES_Y by LANES_Z lanes, and each holds a patch of cells. In each step
 * the lanes trade the rims of their patches, as on a torus. Along an axis with no HALO, the block
 * is the whole grid, and the torus is the true one. Along any other the block's own rim slowly goes
 * wrong, and only the tile within the halo is kept. So a grid with no halo at all takes any number
 * of steps without touching memory.
 *
 * Generated: ALONG_SLOTS, ACROSS_SLOTS and DIAGONAL_SLOTS of src/compiler/codegen/stencil.h, and
 *   LANES_*, PATCH_*, HALO_*   the last a multiple of the patch
 *   RUN_*                      as in patches.cl
 *   BOXES, LETTERS             1 or 2, and the numbers from each lane in one
 *   SHUFFLES                   whether each row of lanes lies within a warp, and so can shuffle
 *   STAGED                     whether the tile is stored by way of local memory
 */

#define BLOCK(A) (LANES_##A * PATCH_##A)
#define PATCH_CELLS (PATCH_X * PATCH_Y * PATCH_Z)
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

#define PLACE(A, b, i) place_in_patch(b.first, i, RUN_##A, SIZE_##A, BLOCK(A))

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

INLINE long index_in(WORLD, const berth *own, int slot, int k, int j, int i)
{
    return slot * SLOT_STRIDE + ((long)own->zs[k] * SIZE_Y + own->ys[j]) * SIZE_X + own->xs[i];
}

INLINE void load_patch(WORLD, global const LIVE cell *in, const berth *own, patch *to)
{
    EACH_CELL (slot, k, j, i) {
        if (i % PACKET) continue;
        packet p = {*(global const LIVE packed *)(in + index_in(world, own, slot, k, j, i))};
        EACH (n, PACKET) to->cells[slot][k][j][i + n] = p.each[n];
    }
}

/* For a lane that is true. */
INLINE bool is_on_grid(WORLD, const berth *own, int k, int j, int i)
{
    return own->x.first + i < SIZE_X && own->y.first + j < SIZE_Y && own->z.first + k < SIZE_Z;
}

INLINE void store_patch(WORLD, const patch *from, const berth *own, global cell *out)
{
    EACH_CELL (slot, k, j, i) {
        if (i % PACKET || !is_on_grid(world, own, k, j, i)) continue;
        packet p;
        EACH (n, PACKET) p.each[n] = from->cells[slot][k][j][i + n];
        *(global packed *)(out + index_in(world, own, slot, k, j, i)) = p.whole;
    }
}

/* A spare number after each 32 spreads a warp's patches over the banks. */
INLINE local number *in_line(local number *line, uint n)
{
    return line + n + n / 32;
}

/* Stores the tile with each lane's cell next to its neighbour's, by way of local memory. */
INLINE void store_in_lines(WORLD, const patch *from, const berth *own, bool is_wanted,
                           local number *line, global cell *out)
{
    const uint mine = get_local_id(0) * PATCH_X, before = own->x.lane * PATCH_X;
    EACH (slot, SLOTS)
        EACH (k, PATCH_Z)
            EACH (j, PATCH_Y) {
                EACH (i, PATCH_X) *in_line(line, mine + i) = from->cells[slot][k][j][i];
                barrier(CLK_LOCAL_MEM_FENCE);
                const int y = own->y.first + j, z = own->z.first + k;
                const bool has_row =
                    is_wanted & own->y.is_true & own->z.is_true & y < SIZE_Y & z < SIZE_Z;
                global cell *row = out + slot * SLOT_STRIDE + ((long)z * SIZE_Y + y) * SIZE_X;
                EACH (i, PATCH_X) {
                    const int n = i * LANES_X + own->x.lane, x = own->x.first - before + n;
                    const number value = *in_line(line, mine - before + n);
                    if (has_row & n >= HALO_X & n < BLOCK(X) - HALO_X & x < SIZE_X) row[x] = value;
                }
                barrier(CLK_LOCAL_MEM_FENCE);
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
#define RIM_CELLS (PATCH_CELLS - CORE(X) * CORE(Y) * CORE(Z))

/* With two, a quick lane's next rim cannot spoil a slow lane's present one. */
typedef union {
    number rims[BOXES][LETTERS ? LETTERS : 1][GROUP];
    number line[STAGED ? GROUP * PATCH_X * 33 / 32 + 1 : 1];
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
    EACH_CELL (slot, k, j, i)
        if (MAILED_SLOTS >> slot & 1 && !(IS_CORE(X, i) && IS_CORE(Y, j) && IS_CORE(Z, k)))
            room->rims[box][letter_of(slot, k, j, i)][get_local_id(0)] =
                cells->cells[slot][k][j][i];
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The value that another lane of this row has. */
INLINE number shuffle_from(int lane, number value)
{
#if SHUFFLES
    wording v = {value};
    EACH (n, NUMBER_WORDS)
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
    number middle[PATCH_X]; /* shuffling within `row` takes NVIDIA many seconds to compile */
    EACH (i, PATCH_X) middle[i] = row[REACH_X + i];
    EACH (n, WINDOW(X)) {
        const int across = patches_away(n - REACH_X, PATCH_X), i = n - REACH_X - across * PATCH_X;
        if (across) row[n] = shuffle_from(neighbour(own->x, across), middle[i]);
    }
}

/* ---- Stepping ---- */

#undef LOOK
#define LOOK(buffer, a, dx, dy, dz) look(world, buffer, a, on_grid, dx, dy, dz, careful)
#define READ(slot, a, dx, dy, dz)                                                                  \
    seen.cells[slot][REACH_Z + k + dz][REACH_Y + j + dy][REACH_X + i + dx]

INLINE void update_patch(WORLD, const berth *own, local const ROOM *room, int box, patch *cells)
{
    const bool careful = true;
    window seen;
    EACH (slot, SLOTS)
        EACH (k, WINDOW(Z))
            EACH (j, WINDOW(Y)) {
                gather_row(cells, own, room, box, slot, k - REACH_Z, j - REACH_Y,
                           seen.cells[slot][k][j]);
            }
    EACH (n, PATCH_CELLS) {
        const int k = n / (PATCH_X * PATCH_Y), j = n / PATCH_X % PATCH_Y, i = n % PATCH_X;
        const places on_grid = {own->xs[i], own->ys[j], own->zs[k]};
        const places seeming = {SEEMING(X, own->x.first + i, on_grid.x),
                                SEEMING(Y, own->y.first + j, on_grid.y),
                                SEEMING(Z, own->z.first + k, on_grid.z)};
        const places at = varying(FAULTS_PERSIST ? seeming : on_grid, n, PATCH_CELLS);
        number results[SLOTS];
        EDGE_UPDATE
        EACH (slot, SLOTS) cells->cells[slot][k][j][i] = results[slot];
    }
}

/* Cells past a side are true copies, unless they have been given seeming places. Leaving them out
 * is cheap only if it is done once, at the end. */
INLINE void watch(WORLD, const patch *cells, const berth *own, number *alarm)
{
    EACH_CELL (slot, k, j, i)
        if (!FAULTS_PERSIST || is_on_grid(world, own, k, j, i))
            *alarm = heed_one(*alarm, cells->cells[slot][k][j][i]);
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
        if (!FAULTS_PERSIST) watch(world, &cells, &own, &alarm);
        world->time++;
        post(&cells, room, ~step & (BOXES - 1));
    }
    if (STAGED) store_in_lines(world, &cells, &own, job.is_wanted, room->line, job.out);
    if (!job.is_wanted || !own.x.is_true || !own.y.is_true || !own.z.is_true) return false;
    if (!STAGED) store_patch(world, &cells, &own, job.out);
    if (FAULTS_PERSIST) watch(world, &cells, &own, &alarm);
    return alarm != 0;
}
