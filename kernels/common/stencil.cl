/* stencil.cl: the types and functions that a model's generated code uses. A "slot" is an array that
 * a step writes; codegen_layout in src/compiler/codegen/stencil.h says where those lie.
 *
 * Generated:
 *   CELL, CELL_BITS, NUMBER, IS_REAL   the type in memory, its size, and the type computed in
 *   AXES, MAX_*, UNIT_*, SIZES_DIFFER, REACH_*, CARE_*, SLOTS, USES_PLACE, TESTS_SIDES,
 *   FAULTS_PERSIST                     as in src/compiler/codegen/stencil.h
 *   HAS_OWN_TYPES                      whether any array is not of the type CELL
 *   ARRAYS, PARAMS                     how many the model has
 *   SIZE_*, SLOT_STRIDE                numbers where the members agree, or else from `world`
 *   COPY_SLOTS, SINGLE_SLOTS, SLOT_STARTS   the layout
 *   ARRAY_n, SLOT_ARRAYS               an `array`, and a list of the slots' arrays
 *   UPDATE       a block that sets results[slot] for the cells `at`, given `world`. It reads
 *                fields with READ(slot, array, dx, dy, dz), which each kernel defines, and
 *                constants with LOOK. It applies the boundaries of constants and of computed
 *                values only if `careful` is true.
 *   EDGE_UPDATE  as UPDATE, but READ wraps round, and the block applies the fields' boundaries. */

typedef CELL cell;
typedef NUMBER number;
typedef V(NUMBER) numbers;

#if CELL_BITS == 8
#define AS_STORED(x) ((x)&255)
#else
#define AS_STORED(x) (x)
#endif

#if IS_REAL
#define IS_BAD(x) (!(fabs(x) < (number)INFINITY))
#else
#define IS_BAD(x) 0
#endif

#define CELLS ((long)SIZE_X * SIZE_Y * SIZE_Z)

#define CEIL_DIV(a, b) (((a) + (b)-1L) / (b))
#define ROUND_UP(a, unit) (((a) + (unit)-1) / (unit) * (unit))

/* A row of a launch's table. */
typedef struct {
    stencil_entry entry;
    ulong words[ARRAYS + PARAMS];
} member;

/* A GPU reads constant memory fastest, but has room there for few rows. */
#if ONE_MEMBER
#define TABLE_SPACE constant
#else
#define TABLE_SPACE global const
#endif

#ifndef OBSERVED
#define OBSERVED 0 /* see pass_observer.cl */
#endif

/* Qualifies the two buffers and the NaN flags, which other groups write during a launch that SYNCS.
 */
#if SYNCS
#define VOLATILE COHERENT
#else
#define VOLATILE
#endif

/* A work-item's private copy of a member's row, so that the compiler knows that no store changes
 * it. */
typedef struct {
    global const cell *constants, *in;
    global cell *out, *singles;
    long stride, starts[ARRAYS], tables;
    ulong params[PARAMS + OBSERVED + 1];
    int size[3];
    ulong seed;
    long time;
    bool is_scaled; /* see scaled.cl */
} task_context;

/* For the function that does a task. With SCALED, tasks.cl makes two copies of it. */
#ifdef SCALED
#define TASK_FUNCTION INLINE
#define IF_SCALED(statement)                                                                       \
    if (world->is_scaled) statement
#else
#define TASK_FUNCTION NOINLINE
#define IF_SCALED(statement)
#endif

#define WORLD const task_context *world

INLINE void enter(TABLE_SPACE member *row, global const cell *constants, task_context *world)
{
    world->constants = constants;
    world->stride = row->entry.stride;
    EACH (i, ARRAYS) world->starts[i] = row->words[i];
    EACH (i, PARAMS) world->params[i] = row->words[ARRAYS + i];
    EACH (axis, 3) world->size[axis] = row->entry.size[axis];
    world->tables = row->entry.tables;
    world->seed = row->entry.seed;
    world->time = 0;
    world->is_scaled = false;
}

/* ---- Slots ---- */

#define IS_STORED(slot) !(COPY_SLOTS >> (slot)&1)
#define IS_SINGLE(slot) (SINGLE_SLOTS >> (slot)&1)
#define IS_OVERWRITTEN(slot) (IS_SINGLE(slot) || !IS_STORED(slot))

INLINE long slot_start(WORLD, int slot)
{
    const long starts[] = {SLOT_STARTS};
    return starts[slot];
}

INLINE global const cell *input_buffer(WORLD, int slot)
{
    return IS_SINGLE(slot) ? world->singles : IS_STORED(slot) ? world->in : world->out;
}

/* A slot's first cell, before the step and after it. A kernel that is in place stores each cell
 * once, and only when it has read all the overwritten slots at that cell. */
INLINE global const VOLATILE cell *slot_input(WORLD, int slot)
{
    return input_buffer(world, slot) + slot_start(world, slot);
}

INLINE global cell *slot_output(WORLD, int slot)
{
    return (IS_SINGLE(slot) ? world->singles : world->out) + slot_start(world, slot);
}

/* ---- Cells ---- */

/* The coordinates of the cells that are being updated. They are always on the grid. */
typedef struct {
    V(int) x, y, z;
} places;

#define BITS_int(bits) as_int((uint)(bits))
#define BITS_long(bits) as_long(bits)
#define BITS_float(bits) as_float((uint)(bits))
#define BITS_double(bits) as_double(bits)
#define PARAM(type, i) ALL(type, BITS_##type(world->params[i]))

/* ---- Boundaries ---- */

enum { PERIODIC, FIXED, NEAREST, REFLECT, SYMMETRIC, ANTISYMMETRIC };

#define AT_LOW_SIDE(place, size, depth) (careful ? (place) == (depth) : ALL(int, 0))
#define AT_HIGH_SIDE(place, size, depth) AT_LOW_SIDE(place, size, (int)(size)-1 - (depth))

/* For a `type` of NUMBER, or of a vector of them. */
#if IS_REAL
#define NEGATED(type, x) (-(x))
#else
#define NEGATED(type, x) JOIN(as_, type)(-JOIN(as_u, type)(x))
#endif

typedef struct {
    int kind;
    number outside;
} edge;

typedef struct {
    long start;
    int axis;      /* the only one that it varies along, or -1 */
    edge edges[6]; /* low x, high x, low y, ... */
    int type;
} array;

/* Wraps a coordinate that is no more than `slack` off the grid. */
INLINE int wrap(int place, int size, int slack)
{
    if (slack > size) return (place % size + size) % size;
    return place < 0 ? place + size : place >= size ? place - size : place;
}

/* What a boundary does to the value of the cell that it leads to. Start it as {0}. */
typedef struct {
    bool is_outside, negates; /* `outside` replaces the value first, and then it is negated */
    number outside;
} effect;

INLINE number with_effect(effect e, number inside)
{
    const number value = e.is_outside ? e.outside : inside;
    return e.negates ? NEGATED(NUMBER, value) : value;
}

/* Moves *place by the offset and back onto the grid. Adds to *e, unless an earlier call has found
 * a fixed side. */
INLINE void cross(int *place, int offset, int size, edge side, effect *e)
{
    const int to = *place + offset;
    if (offset == 0) return;
    if (side.kind == PERIODIC) {
        *place = wrap(to, size, abs(offset));
    } else if (side.kind == REFLECT && size > 1) {
        const uint period = 2 * (uint)(size - 1);
        const uint phase = abs(offset) < size ? abs(to) : abs(to) % period;
        *place = phase < size ? phase : period - phase;
    } else if (side.kind == SYMMETRIC || side.kind == ANTISYMMETRIC) {
        const uint period = 2 * (uint)size, mirrored = to < 0 ? -1 - to : to;
        const uint phase = abs(offset) <= size ? mirrored : mirrored % period;
        *place = phase < size ? phase : period - 1 - phase;
        if (side.kind == ANTISYMMETRIC && !e->is_outside) e->negates ^= (to < 0) != (phase >= size);
    } else {
        *place = clamp(to, 0, size - 1);
        if (side.kind == FIXED && *place != to && !e->is_outside) {
            e->is_outside = true;
            e->outside = side.outside;
        }
    }
}

INLINE long index_of(WORLD, array a, int x, int y, int z)
{
    if (a.axis >= 0) return a.start + (a.axis == 0 ? x : a.axis == 1 ? y : z);
    return a.start + ((long)z * SIZE_Y + y) * SIZE_X + x;
}

/* Vectors in memory, at any address that a single cell or number may have. */
typedef numbers __attribute__((aligned(sizeof(number)))) unaligned_numbers;
typedef V(CELL) __attribute__((aligned(CELL_BITS / 8))) unaligned_cells;

/* An array starts at a whole number of cells, whatever its own type. Given a result of index_of,
 * this reads a vector if `step` is 1, and one value for all its lanes if that is 0. */
INLINE numbers load_numbers(global const cell *buffer, array a, long index, int step)
{
#if HAS_OWN_TYPES
    if (a.type) return load_stored(buffer + a.start, a.type, index - a.start, step);
#endif
    return step ? TO(NUMBER, *(global const unaligned_cells *)(buffer + index))
                : ALL(NUMBER, buffer[index]);
}

INLINE number load_number(global const cell *buffer, array a, long index)
{
    return a.type ? FIRST_LANE(load_numbers(buffer, a, index, 0)) : buffer[index];
}

/* Stores the first `count` lanes. */
INLINE void store_numbers(global cell *buffer, array a, long index, numbers values, int count)
{
#if HAS_OWN_TYPES
    if (a.type) {
        store_converted(buffer + a.start, a.type, index - a.start, values, count);
        return;
    }
#endif
    const SPLIT(NUMBER) lanes = {AS_STORED(values)};
    if (count >= WIDTH) *(global unaligned_cells *)(buffer + index) = TO(CELL, lanes.whole);
    for (int i = 0; count < WIDTH && i < count; i++) buffer[index + i] = lanes.each[i];
}

INLINE number read_with_boundaries(WORLD, global const cell *buffer, array a, int x, int y, int z,
                                   int dx, int dy, int dz)
{
    effect e = {0};
    cross(&z, dz, SIZE_Z, dz > 0 ? a.edges[5] : a.edges[4], &e);
    cross(&y, dy, SIZE_Y, dy > 0 ? a.edges[3] : a.edges[2], &e);
    cross(&x, dx, SIZE_X, dx > 0 ? a.edges[1] : a.edges[0], &e);
    return with_effect(e, load_number(buffer, a, index_of(world, a, x, y, z)));
}

INLINE numbers read_array(WORLD, global const cell *buffer, array a, places at, int dx, int dy,
                          int dz, bool careful)
{
    SPLIT(int) x = {at.x}, y = {at.y}, z = {at.z};
    if (!careful)
        return load_numbers(buffer, a,
                            index_of(world, a, x.each[0] + dx, y.each[0] + dy, z.each[0] + dz),
                            a.axis <= 0);
    SPLIT(NUMBER) values;
    for (int i = 0; i < WIDTH; i++)
        values.each[i] =
            read_with_boundaries(world, buffer, a, x.each[i], y.each[i], z.each[i], dx, dy, dz);
    return values.whole;
}

INLINE numbers look_up(WORLD, V(long) places)
{
    SPLIT(long) each = {places};
    SPLIT(NUMBER) values;
    EACH (i, WIDTH) values.each[i] = world->constants[world->tables + each.each[i]];
    return values.whole;
}

/* An UPDATE's loop over a chain of src/compiler/codegen/chains.h, whose tables run backwards. */
#if GROUP == 1
#define FOR_LINKS(count)                                                                           \
    NOT_VECTORISED                                                                                 \
    ROLLED                                                                                         \
    for (int link = (count)-1; link >= 0; link--)
#else /* Mesa's llvmpipe reads the tables once more after the last turn */
#define FOR_LINKS(count)                                                                           \
    NOT_VECTORISED                                                                                 \
    ROLLED                                                                                         \
    for (int left = (count), link = left - 1; left > 0; left--, link -= link > 0)
#endif

#define READ_ARRAY(buffer, a, dx, dy, dz) read_array(world, buffer, a, at, dx, dy, dz, careful)
#define LOOK READ_ARRAY /* a kernel may have a quicker way */

/* Whether any of `count` cells from `place` on is within `care` of a side, or past one. */
INLINE bool is_near_side(int place, int count, int size, int care)
{
    return place < care || place > size - care - count;
}

/* ---- random() ---- */

INLINE ulong random_key(WORLD, int call)
{
    return absorb(absorb(world->seed, call), world->time >> 32);
}

INLINE V(ulong) random_bits(WORLD, int call, V(long) x, V(long) y, V(long) z)
{
    const ulong key = random_key(world, call);
#if WIDTH == 1
    const uint4 words = philox((uint4)((uint)x, (uint)y, (uint)z, (uint)world->time), key);
    return upsample(words.x, words.y);
#else
    /* philox, with a block in each lane. A word is the low half of a ulong, for the products. */
    V(ulong) a = AS(ulong, x), b = AS(ulong, y), c = AS(ulong, z), d = ALL(ulong, world->time);
    EACH (round, 10) {
        const V(ulong) first = (a & UINT_MAX) * 0xD2511F53UL,
                       second = (c & UINT_MAX) * 0xCD9E8D57UL;
        a = (second >> 32) ^ b ^ (ulong)((uint)key + round * 0x9E3779B9U);
        c = (first >> 32) ^ d ^ (ulong)((uint)(key >> 32) + round * 0xBB67AE85U);
        b = second;
        d = first;
    }
    return a << 32 | (b & UINT_MAX);
#endif
}

#define random_float(world, call, x, y, z)                                                         \
    (TO(float, TO(int, random_bits(world, call, x, y, z) >> 40)) * 0x1p-24f)
#define random_double(world, call, x, y, z)                                                        \
    (TO(double, random_bits(world, call, x, y, z) >> 11) * 0x1p-53)
#define random_long(world, call, x, y, z) AS(long, random_bits(world, call, x, y, z))

/* ---- fast_random() ---- */

/* Of eight cells from a multiple of 8, the even ones share a block and the odd ones another. These
 * bits of x choose the block's word. */
#define WORD_BITS 6U

INLINE uint fast_random_word(ulong key, uint x, uint y, uint z, uint time)
{
    const uint4 words = philox((uint4)(x & ~WORD_BITS, y, z, time), key);
    return x & 4 ? (x & 2 ? words.w : words.z) : (x & 2 ? words.y : words.x);
}

#if WIDTH == 1

INLINE uint fast_random_bits(WORLD, int call, long x, long y, long z)
{
    return fast_random_word(random_key(world, call), x, y, z, world->time);
}

#else

/* The words of the eight cells from x, which is a multiple of 8. */
INLINE uint8 eight_words(ulong key, uint x, uint y, uint z, uint time)
{
    return philox_pair((uint8)(x, y, z, time, x + 1, y, z, time), key).s04152637;
}

INLINE V(uint) adjacent_words(ulong key, uint x, uint y, uint z, uint time)
{
    const uint8 words = eight_words(key, x & ~7U, y, z, time);
#if WIDTH == 4
    return x & 4 ? words.hi : words.lo;
#elif WIDTH == 8
    return words;
#else
    return (uint16)(words, eight_words(key, x + 8, y, z, time));
#endif
}

NOINLINE V(uint) scattered_words(ulong key, V(uint) x, V(uint) y, V(uint) z, uint time)
{
    SPLIT(uint) xs = {x}, ys = {y}, zs = {z}, words;
    for (int i = 0; i < WIDTH; i++)
        words.each[i] = fast_random_word(key, xs.each[i], ys.each[i], zs.each[i], time);
    return words.whole;
}

/* Cells share blocks if they are side by side and aligned, which only the coordinates can tell. */
INLINE V(uint) fast_random_bits(WORLD, int call, V(long) xs, V(long) ys, V(long) zs)
{
    const ulong key = random_key(world, call);
    const V(uint) x = TO(uint, xs), y = TO(uint, ys), z = TO(uint, zs);
    const uint first = x.s0 - x.s0 % (WIDTH < 8 ? WIDTH : 8);
    const SPLIT(uint) differences = {(x ^ (first + AS(uint, LANES))) | (y ^ y.s0) | (z ^ z.s0)};
    uint is_scattered = 0;
    EACH (i, WIDTH) is_scattered |= differences.each[i];
    return is_scattered ? scattered_words(key, x, y, z, world->time)
                        : adjacent_words(key, first, y.s0, z.s0, world->time);
}

#endif

#define fast_random_float(world, call, x, y, z)                                                    \
    (TO(float, TO(int, fast_random_bits(world, call, x, y, z) >> 8)) * 0x1p-24f)
#define fast_random_double(world, call, x, y, z)                                                   \
    (TO(double, fast_random_bits(world, call, x, y, z)) * 0x1p-32)

/* ---- Tasks ---- */

/* The flags start as zeros. Zero times a value is zero, or NaN if the value is not finite. */
INLINE numbers check_finite(numbers nan_flags, numbers values)
{
    return AS(NUMBER, AS(JOIN(MASK_, NUMBER), nan_flags) | AS(JOIN(MASK_, NUMBER), values * 0));
}

INLINE bool is_flagged(numbers nan_flags)
{
    SPLIT(NUMBER) zeros = {nan_flags};
    number sum = 0;
    for (int i = 0; i < WIDTH; i++) sum += zeros.each[i];
    return sum != 0;
}

/* A work-group's piece of one member, in one launch or round; see tasks.cl. */
typedef struct {
    global const VOLATILE cell *in; /* the member's first slot, if the plan is not in place */
    global cell *out;
    global number *scratch; /* the group's own */
    uint number;            /* within the member */
    int steps;
    bool is_wanted; /* otherwise it must store no cell */
} task;
