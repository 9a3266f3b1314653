/* stencil_pipeline.cl: one or more steps of any model that has stages, in one pass over memory.
 *
 * A work-group is LANES_X by LANES_ROWS lanes. Each lane holds a patch of cells, and moves it along
 * the planes of the tile. What it does in an iteration is generated, by
 * src/compiler/codegen/pipeline.h, in terms of the macros here. Their x, row and plane count from
 * the corner of the patch that the iteration stores.
 *
 * Generated: the names above, and for each of X, ROWS and PLANES
 *   PATCH_*, RUN_*      the cells in a patch, and how many of those are on or off the grid together
 *   WRAPS_*, FAR_*      whether the grid wraps, and how far off it a needed cell may be
 * and
 *   HALO_LANES          the lanes at the start of a row that store nothing
 *   SENT_WORDS          that a lane gets from others in an iteration
 *   SENT_GAP            none of those lanes is farther away
 *   ROWS_IN_SUBGROUP    whether each row of lanes lies within a subgroup of lanes.cl
 *   PREFETCH_PLANES     with PTX, how many planes beyond a load to prefetch; or 0
 *   UNROLL              the iterations in the unrolled loop, which saves moving what is kept
 *   LOOP_full           a statement that takes all the steps
 *   LOOP_single         one that takes a single step, unless that is all */

/* ---- Where a lane is ---- */

typedef struct {
    spot corner, size; /* of the tile */
    int x, row;        /* of the patch, from that corner */
} lane;

INLINE lane find_lane(WORLD, uint tile)
{
    const spot corner = tile_corner(world, tile);
    const lane own = {corner, tile_size(world, corner),
                      ((int)(lanes_id() % LANES_X) - HALO_LANES) * PATCH_X,
                      LANES_ROWS == 1 ? 0 : lanes_id() / LANES_X * PATCH_ROWS};
    return own;
}

INLINE bool owns(const lane *own, int x, int row, int plane)
{
    return (uint)(own->x + x - x % RUN_X) < own->size.x &
           (uint)(own->row + row - row % RUN_ROWS) < own->size.row & (uint)plane < own->size.plane;
}

/* Wrapping a whole run at once lets the compiler know a coordinate's low bits. */
INLINE int coordinate(int first, int offset, int run, bool wraps, int size, int far)
{
    const int within = offset & (run - 1), start = first + offset - within;
    return ((wraps ? wrap(start, size, far) : start) & -run) | within;
}

/* From an axis of the grid to a direction of the tile. */
#define OF_X(name) name##_X
#if AXES == 3
#define OF_Y(name) name##_ROWS
#else
#define OF_Y(name) name##_PLANES
#endif
#define OF_Z(name) name##_PLANES

#define FIRST_X (own.corner.x + own.x)
#define FIRST_ROWS (own.corner.row + own.row)
#define FIRST_PLANES (own.corner.plane + plane)

#define COORD(A, offset)                                                                           \
    (long)coordinate(OF_##A(FIRST), offset, OF_##A(RUN), OF_##A(WRAPS), SIZE_##A, OF_##A(FAR))
#define IS_PAST(distance, depth) ((depth) ? (distance) == (depth) : (distance) > 0)
#define PAST_LOW_SIDE(A, offset, depth) IS_PAST(-(OF_##A(FIRST) + (offset)), depth)
#define PAST_HIGH_SIDE(A, offset, depth) IS_PAST(OF_##A(FIRST) + (offset) - (SIZE_##A - 1), depth)

/* The mask tells the compiler that the time is not negative. */
#define AT_STEP(step, value) (world->time = (start + (step)) & LONG_MAX, value)

/* ---- Memory ---- */

INLINE int bytes_in(array a)
{
    return (a.type ? bits_in(a.type) : CELL_BITS) / 8;
}

INLINE bool is_mirror(edge side)
{
    return side.kind == REFLECT || side.kind == SYMMETRIC;
}

/* The cell that a mirror leads to, and past any other wall the nearest. */
INLINE int onto_grid(int place, int size, bool wraps, int far, edge low, edge high)
{
    if (wraps) return wrap(place, size, far);
    if (place < 0 && is_mirror(low))
        place = -place - (low.kind == SYMMETRIC);
    else if (place >= size && is_mirror(high))
        place = size - 1 - (place - size) - (high.kind == REFLECT);
    return clamp(place, 0, size - 1);
}

/* All lanes have the same plane, so that part of the address is found once for them all. */
INLINE global char *address_of(WORLD, global const cell *first, array a, int x, int row, int plane)
{
    const uint pitch = a.axis < 0 ? SIZE_X : a.axis == 1 && AXES == 3;
    const long planes = a.axis < 0 ? (long)plane * ROWS * SIZE_X : a.axis == AXES - 1 ? plane : 0;
    const uint within = row * pitch + (a.axis <= 0 ? x : 0);
    return (global char *)first + planes * bytes_in(a) + (ulong)within * bytes_in(a);
}

INLINE uint4 load_bytes(global const char *from, int bytes)
{
    switch (bytes) {
    case 1: return *(global const uchar *)from;
    case 2: return *(global const ushort *)from;
    case 4: return *(global const uint *)from;
    case 8: return (*(global const uint2 *)from).xyxy;
    default: return *(global const uint4 *)from;
    }
}

/* Only the planes from `first` to `last` are needed, where `last` counts from the tile's last
 * patch. Loading one of those again costs less than a branch. Another lane may be writing an
 * overwritten cell that is not this lane's own. */
INLINE uint4 load_packet(WORLD, const lane *own, int slot, array a, int cells, int x, int row,
                         int plane, int first, int last, bool prefetches)
{
    const bool is_skipped = slot >= 0 && IS_OVERWRITTEN(slot) && !owns(own, x, row, plane);
    last += (own->size.plane - 1) / PATCH_PLANES * PATCH_PLANES;
    x += own->corner.x + own->x;
    row += own->corner.row + own->row;
    const int place = own->corner.plane + clamp(plane, first, last);
    global const char *from = address_of(
        world, slot < 0 ? world->constants + a.start : slot_input(world, slot), a,
        WRAPS_X ? wrap(x, SIZE_X, FAR_X) : clamp(x, 0, SIZE_X - cells),
        AXES < 3 ? 0 : onto_grid(row, ROWS, WRAPS_ROWS, FAR_ROWS, a.edges[2], a.edges[3]),
        onto_grid(place, PLANES, WRAPS_PLANES, FAR_PLANES, a.edges[2 * AXES - 2],
                  a.edges[2 * AXES - 1]));
#if PREFETCH_PLANES
    if (prefetches && a.axis < 0 && plane + PREFETCH_PLANES <= last)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(from + (long)PREFETCH_PLANES * ROWS * SIZE_X *
                                                                 bytes_in(a)));
#endif
    return is_skipped ? (uint4)0 : load_bytes(from, cells * bytes_in(a));
}

#define LOAD(slot, a, cells, x, row, offset, first, last, prefetches)                              \
    load_packet(world, &own, slot, a, cells, x, row, plane + (offset), first, last, prefetches)

typedef union {
    uint4 whole;
    uint words[4];
} packet;

INLINE number unpack(uint4 loaded, array a, int n)
{
    const packet p = {loaded};
    const int bytes = bytes_in(a);
    return number_of_bits(bytes == 8 ? upsample(p.words[2 * n % 4 + 1], p.words[2 * n % 4])
                                     : p.words[n * bytes / 4] >> 8 * (n * bytes % 4),
                          a.type);
}

INLINE void store_packet(WORLD, const lane *own, int slot, array a, int cells, int x, int row,
                         int plane, const number *values)
{
    const int bytes = bytes_in(a);
    packet p = {(uint4)0};
    EACH (n, 16) {
        if (n >= cells) continue;
        const ulong bits = bits_of_number(values[n], a.type);
        p.words[n * bytes / 4 % 4] |= (uint)bits << 8 * (n * bytes % 4);
        if (bytes == 8) p.words[2 * n % 4 + 1] = bits >> 32;
    }
    if (!owns(own, x, row, plane)) return;
    global char *to = address_of(world, slot_output(world, slot), a, own->corner.x + own->x + x,
                                 own->corner.row + own->row + row, own->corner.plane + plane);
    switch (cells * bytes) {
    case 1: *(global uchar *)to = p.whole.x; break;
    case 2: *(global ushort *)to = p.whole.x; break;
    case 4: *(global uint *)to = p.whole.x; break;
    case 8: *(global uint2 *)to = p.whole.xy; break;
    default: *(global uint4 *)to = p.whole;
    }
}

#define STORE(slot, a, cells, x, row, offset)                                                      \
    store_packet(world, &own, slot, a, cells, x, row, plane + (offset), values)

/* The flag starts as zero, and is NaN from the first value that is not finite. */
#define CHECK(value, x, row, offset)                                                               \
    if (owns(&own, x, row, plane + (offset))) nan_flag = fma(value, (number)0, nan_flag)

/* ---- Exchanging ---- */

#define SHUFFLED (ROWS_IN_SUBGROUP && SHUFFLES)

/* A lane that looks past an end of its row stores nothing, so any word will do for it. */
#define SENT_PITCH (GROUP + SENT_GAP)
typedef struct {
    uint words[ROWS_IN_SUBGROUP && PTX ? 1 : SENT_WORDS * SENT_PITCH + SENT_GAP + 1];
} sent_words;
#define SENT(word, away) memory->words[SENT_GAP + (word)*SENT_PITCH + (int)lanes_id() + (away)]

#define WORD_OF(word, away, value) (SHUFFLED ? lanes_from(value, away) : SENT(word, away))
#define RECEIVE_int(value, word, away) as_int(WORD_OF(word, away, as_uint(value)))
#define RECEIVE_float(value, word, away) as_float(WORD_OF(word, away, as_uint(value)))
#define RECEIVE_long(value, word, away)                                                            \
    as_long((uint2)(WORD_OF(word, away, as_uint2(value).x),                                        \
                    WORD_OF(word + 1, away, as_uint2(value).y)))
#define RECEIVE_double(value, word, away) as_double(RECEIVE_long(value, word, away))
#define RECEIVE(type, value, word, away) RECEIVE_##type(value, word, away)

#define SEND_int(value, word) SENT(word, 0) = as_uint(value)
#define SEND_float SEND_int
#define SEND_long(value, word)                                                                     \
    SENT(word, 0) = as_uint2(value).x, SENT(word + 1, 0) = as_uint2(value).y
#define SEND_double SEND_long
#define SEND(type, value, word)                                                                    \
    if (!SHUFFLED) SEND_##type(value, word)
#define END_SENDS()                                                                                \
    if (SENT_WORDS && !SHUFFLED) barrier(CLK_LOCAL_MEM_FENCE)

/* ---- Stepping ---- */

/* The first iterations only fill the registers, and the last may pass the end of the tile. */
// clang-format off
#define LOOP(name, lead_in)                                                                        \
    {                                                                                              \
        KEPT_##name                                                                                \
        ROLLED                                                                                     \
        for (int plane = -(lead_in)*PATCH_PLANES; plane < end;)                                    \
            EACH (turn, UNROLL) {                                                                  \
                ITERATION_##name                                                                   \
                END_SENDS();                                                                       \
                plane += PATCH_PLANES;                                                             \
            }                                                                                      \
    }

#define STEP_TILE(name, loops)                                                                     \
    INLINE bool name(task_context *world, task job, local sent_words *memory)                      \
    {                                                                                              \
        const lane own = find_lane(world, job.number);                                             \
        const int end = job.is_wanted ? own.size.plane : INT_MIN;                                  \
        const long start = world->time;                                                            \
        bool is_inexact = false;                                                                   \
        number nan_flag = 0;                                                                       \
        loops                                                                                      \
        return nan_flag != 0;                                                                      \
    }
// clang-format on

STEP_TILE(step_tile, LOOP_full)
#ifdef LOOP_single
STEP_TILE(step_tile_once, LOOP_single)
#endif
