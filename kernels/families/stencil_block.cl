/* stencil_block.cl: many steps of a small block of cells, held in a work-group's registers.
 *
 * The group is LANES_X by LANES_Y by LANES_Z lanes, and each holds a patch of cells. In each step
 * the lanes exchange the edges of their patches, as on a torus. Along an axis with no HALO, the
 * block is the whole grid. Along any other, errors spread inwards through the halo, and only the
 * tile inside it is stored. A grid with no halo at all takes any number of steps without touching
 * memory.
 *
 * Generated: ALONG_SLOTS, ACROSS_SLOTS and DIAGONAL_SLOTS of src/compiler/codegen/stencil.h, and
 *   LANES_*, PATCH_*, HALO_*   a halo is a multiple of the patch
 *   RUN_*                      as in patches.cl
 *   EXCHANGE_BUFFERS           1 or 2
 *   NUMBERS_SENT               that each lane writes to an exchange buffer
 *   SHUFFLES                   whether each row of lanes lies within a warp, and so can shuffle
 *   STAGED                     whether the tile is stored by way of local memory */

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

/* Where a lane is along one axis. */
typedef struct {
    int lane, ring; /* its number, and how many lanes make the torus */
    int first;      /* the place of its patch, which may be off the grid */
    bool in_tile;   /* it is neither idle nor in the halo */
} axis_position;

INLINE axis_position find_axis_position(int lane, int lanes, int patch, int halo, int size,
                                        uint *tile)
{
    const int kept = lanes * patch - 2 * halo, ring = halo ? lanes : size / patch;
    const uint tiles = halo ? CEIL_DIV(size, kept) : 1;
    const int within = lane * patch - halo;
    const axis_position b = {lane, ring, (int)(*tile % tiles) * kept + within,
                             within >= 0 && within < kept && lane < ring};
    *tile /= tiles;
    return b;
}

#define AXIS_POSITION(A, lane)                                                                     \
    find_axis_position(lane, LANES_##A, PATCH_##A, HALO_##A, SIZE_##A, &tile)

#define PLACE(A, b, i) place_in_patch(b.first, i, RUN_##A, SIZE_##A, BLOCK(A))

typedef struct {
    axis_position x, y, z;
    int xs[PATCH_X], ys[PATCH_Y], zs[PATCH_Z]; /* on the grid */
} lane_position;

INLINE void find_position(WORLD, uint tile, lane_position *own)
{
    const uint lane = get_local_id(0);
    own->x = AXIS_POSITION(X, lane % LANES_X);
    own->y = AXIS_POSITION(Y, lane / LANES_X % LANES_Y);
    own->z = AXIS_POSITION(Z, lane / (LANES_X * LANES_Y));
    EACH (i, PATCH_X) own->xs[i] = PLACE(X, own->x, i);
    EACH (j, PATCH_Y) own->ys[j] = PLACE(Y, own->y, j);
    EACH (k, PATCH_Z) own->zs[k] = PLACE(Z, own->z, k);
}

/* The lane that is `away` patches off. An idle lane gets any that exists. */
INLINE int neighbour(axis_position b, int away)
{
    return away ? wrap(b.lane < b.ring ? b.lane + away : 0, b.ring, abs(away)) : b.lane;
}

/* ---- Memory ---- */

INLINE long index_in(WORLD, const lane_position *own, int slot, int k, int j, int i)
{
    return slot * SLOT_STRIDE + ((long)own->zs[k] * SIZE_Y + own->ys[j]) * SIZE_X + own->xs[i];
}

INLINE void load_patch(WORLD, global const VOLATILE cell *in, const lane_position *own, patch *to)
{
    EACH_CELL (slot, k, j, i) {
        if (i % PACKET) continue;
        packet p = {*(global const VOLATILE packed *)(in + index_in(world, own, slot, k, j, i))};
        EACH (n, PACKET) to->cells[slot][k][j][i + n] = p.each[n];
    }
}

/* For a lane that is in the tile. */
INLINE bool is_on_grid(WORLD, const lane_position *own, int k, int j, int i)
{
    return own->x.first + i < SIZE_X && own->y.first + j < SIZE_Y && own->z.first + k < SIZE_Z;
}

INLINE void store_patch(WORLD, const patch *from, const lane_position *own, global cell *out)
{
    EACH_CELL (slot, k, j, i) {
        if (i % PACKET || !is_on_grid(world, own, k, j, i)) continue;
        packet p;
        EACH (n, PACKET) p.each[n] = from->cells[slot][k][j][i + n];
        *(global packed *)(out + index_in(world, own, slot, k, j, i)) = p.whole;
    }
}

/* One number of padding after each 32 avoids bank conflicts. */
INLINE local number *in_line(local number *line, uint n)
{
    return line + n + n / 32;
}

/* Stores the tile with each lane's cell next to its neighbour's, by way of local memory. */
INLINE void store_in_lines(WORLD, const patch *from, const lane_position *own, bool is_wanted,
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
                    is_wanted & own->y.in_tile & own->z.in_tile & y < SIZE_Y & z < SIZE_Z;
                global cell *row = out + slot * SLOT_STRIDE + ((long)z * SIZE_Y + y) * SIZE_X;
                EACH (i, PATCH_X) {
                    const int n = i * LANES_X + own->x.lane, x = own->x.first - before + n;
                    const number value = *in_line(line, mine - before + n);
                    if (has_row & n >= HALO_X & n < BLOCK(X) - HALO_X & x < SIZE_X) row[x] = value;
                }
                barrier(CLK_LOCAL_MEM_FENCE);
            }
}

/* ---- Exchanging edges ---- */

#define SENT_SLOTS (SHUFFLES ? ACROSS_SLOTS : ACROSS_SLOTS | ALONG_SLOTS)
#define SENT_X (SHUFFLES ? 0 : REACH_X)
#define SENT_Y REACH_Y
#define SENT_Z REACH_Z

/* A patch's core is the cells that no other lane reads from local memory. */
#define CORE(A) (PATCH_##A > 2 * SENT_##A ? PATCH_##A - 2 * SENT_##A : 0)
#define IS_CORE(A, i) (i >= SENT_##A && i < SENT_##A + CORE(A))
#define CORE_BEFORE(A, i) (i < SENT_##A ? 0 : IS_CORE(A, i) ? i - SENT_##A : CORE(A))
#define EDGE_CELLS (PATCH_CELLS - CORE(X) * CORE(Y) * CORE(Z))

/* With two buffers, a fast lane cannot overwrite what a slow lane has yet to read. */
typedef union {
    number edges_sent[EXCHANGE_BUFFERS][NUMBERS_SENT ? NUMBERS_SENT : 1][GROUP];
    number line[STAGED ? GROUP * PATCH_X * 33 / 32 + 1 : 1];
} exchange_buffers;
#define LOCAL_MEMORY exchange_buffers

/* A cell's index among those that a lane sends. */
INLINE int sent_index(int slot, int k, int j, int i)
{
    int index = (k * PATCH_Y + j) * PATCH_X + i - CORE_BEFORE(Z, k) * CORE(Y) * CORE(X);
    if (IS_CORE(Z, k)) index -= CORE_BEFORE(Y, j) * CORE(X);
    if (IS_CORE(Z, k) && IS_CORE(Y, j)) index -= CORE_BEFORE(X, i);
    return index + EDGE_CELLS * (int)popcount(SENT_SLOTS & ((1UL << slot) - 1));
}

INLINE void send_edges(const patch *cells, local LOCAL_MEMORY *memory, int buffer_index)
{
    if (!NUMBERS_SENT) return;
    if (EXCHANGE_BUFFERS == 1) barrier(CLK_LOCAL_MEM_FENCE);
    EACH_CELL (slot, k, j, i)
        if (SENT_SLOTS >> slot & 1 && !(IS_CORE(X, i) && IS_CORE(Y, j) && IS_CORE(Z, k)))
            memory->edges_sent[buffer_index][sent_index(slot, k, j, i)][get_local_id(0)] =
                cells->cells[slot][k][j][i];
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The value that another lane of this row has. */
INLINE number shuffle_from(int lane, number value)
{
#if SHUFFLES
    number_words v = {value};
    EACH (n, NUMBER_WORDS)
        asm volatile("shfl.sync.idx.b32 %0, %1, %2, %3, -1;"
                     : "=r"(v.words[n])
                     : "r"(v.words[n]), "r"(lane), "r"((32 - LANES_X) << 8 | 31));
    value = v.whole;
#endif
    return value;
}

/* Fills one row of a window. The compiler drops the cells that a model never reads. */
INLINE void gather_row(const patch *cells, const lane_position *own,
                       local const LOCAL_MEMORY *memory, int buffer_index, int slot, int k, int j,
                       number row[WINDOW(X)])
{
    const int deep = patches_away(k, PATCH_Z), down = patches_away(j, PATCH_Y);
    const int lanes_before =
        (neighbour(own->z, deep) * LANES_Y + neighbour(own->y, down)) * LANES_X;
    k -= deep * PATCH_Z;
    j -= down * PATCH_Y;
    EACH (n, WINDOW(X)) {
        const int across = patches_away(n - REACH_X, PATCH_X), i = n - REACH_X - across * PATCH_X;
        row[n] = cells->cells[slot][k][j][i];
        if (SENT_SLOTS >> slot & 1 &&
            (SHUFFLES ? !across && (deep || down) : deep || down || across))
            row[n] = memory->edges_sent[buffer_index][sent_index(slot, k, j, i)]
                                       [lanes_before + neighbour(own->x, across)];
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
#define LOOK(buffer, a, dx, dy, dz) read_array(world, buffer, a, on_grid, dx, dy, dz, careful)
#define READ(slot, a, dx, dy, dz)                                                                  \
    seen.cells[slot][REACH_Z + k + dz][REACH_Y + j + dy][REACH_X + i + dx]

INLINE void update_patch(WORLD, const lane_position *own, local const LOCAL_MEMORY *memory,
                         int buffer_index, patch *cells)
{
    const bool careful = true;
    window seen;
    EACH (slot, SLOTS)
        EACH (k, WINDOW(Z))
            EACH (j, WINDOW(Y)) {
                gather_row(cells, own, memory, buffer_index, slot, k - REACH_Z, j - REACH_Y,
                           seen.cells[slot][k][j]);
            }
    EACH (n, PATCH_CELLS) {
        const int k = n / (PATCH_X * PATCH_Y), j = n / PATCH_X % PATCH_Y, i = n % PATCH_X;
        const places on_grid = {own->xs[i], own->ys[j], own->zs[k]};
        const places apparent = {APPARENT(X, own->x.first + i, on_grid.x),
                                 APPARENT(Y, own->y.first + j, on_grid.y),
                                 APPARENT(Z, own->z.first + k, on_grid.z)};
        const places at = varying(FAULTS_PERSIST ? apparent : on_grid, n, PATCH_CELLS);
        number results[SLOTS];
        EDGE_UPDATE
        EACH (slot, SLOTS) cells->cells[slot][k][j][i] = results[slot];
    }
}

/* A cell past a side is a valid copy, unless it was given APPARENT coordinates. Leaving such cells
 * out is cheap only if it is done once, after the last step. */
INLINE void check_finite_patch(WORLD, const patch *cells, const lane_position *own,
                               number *nan_flag)
{
    EACH_CELL (slot, k, j, i)
        if (!FAULTS_PERSIST || is_on_grid(world, own, k, j, i))
            *nan_flag = check_finite_one(*nan_flag, cells->cells[slot][k][j][i]);
}

INLINE bool step_block(task_context *world, task job, local LOCAL_MEMORY *memory)
{
    lane_position own;
    find_position(world, job.number, &own);
    patch cells;
    load_patch(world, job.in, &own, &cells);
    const int steps = job.is_wanted ? job.steps : 0;
    number nan_flag = 0;
    send_edges(&cells, memory, 0);
#pragma unroll 1
    for (int step = 0; step < steps; step++) {
        update_patch(world, &own, memory, step & (EXCHANGE_BUFFERS - 1), &cells);
        if (!FAULTS_PERSIST) check_finite_patch(world, &cells, &own, &nan_flag);
        world->time++;
        send_edges(&cells, memory, ~step & (EXCHANGE_BUFFERS - 1));
    }
    if (STAGED) store_in_lines(world, &cells, &own, job.is_wanted, memory->line, job.out);
    if (!job.is_wanted || !own.x.in_tile || !own.y.in_tile || !own.z.in_tile) return false;
    if (!STAGED) store_patch(world, &cells, &own, job.out);
    if (FAULTS_PERSIST) check_finite_patch(world, &cells, &own, &nan_flag);
    return nan_flag != 0;
}
