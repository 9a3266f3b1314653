/* pass_arrays.cl: how the generated code of a pass reads and writes arrays. A slot that is no
 * single lies in either of the two buffers, whatever the others do. A vector's cells are neighbours
 * in a row. */

/* What a work-group needs to run a pass. */
typedef struct {
    global cell *first, *second;
    ulong flipped; /* as in passes_state */
    uint item, group, groups;
    global cell *trace;     /* where a probe's values go */
    global number *scratch; /* the member's, for the tiles of convolutions */
    local number *tile;
} pass_task;

/* PoCL copies what is inlined for every barrier on the way to it, and is slow to compile that. So
 * these functions are told their work-item, which it would inline them to find. */
#if ON_CPU
#define PASS_FUNCTION static __attribute__((noinline))
#else
#define PASS_FUNCTION INLINE
#endif

/* Where the rows of pass_observer.cl go. */
typedef struct {
    global ulong *rows; /* the member's first */
    ulong members, every;
    bool writes; /* this work-item does */
} observer;

#if !OBSERVED
#define ROW_WORDS 0
#endif

#define BUFFER_OF(slot, flips)                                                                     \
    (IS_SINGLE(slot)                                       ? world->singles                        \
     : ((job.flipped ^ COPY_SLOTS) >> (slot)&1) != (flips) ? job.second                            \
                                                           : job.first)

#if WIDTH == 1
#define READ_NEAR_SIDE read_with_boundaries
#else
#define READ_NEAR_SIDE read_vector_near_side

/* Reads a vector that crosses the end of its row. */
NOINLINE numbers read_lanes(global const cell *cells, int type, long row, int x, int dx, int size,
                            int kind, number outside)
{
    SPLIT(NUMBER) values;
    for (int i = 0; i < WIDTH; i++) {
        int place = min(x + i, size - 1);
        effect e = {0};
        cross(&place, dx, size, (edge){kind, outside}, &e);
        values.each[i] = with_effect(e, load_number(cells, (array){.type = type}, row + place));
    }
    return values.whole;
}

INLINE numbers read_in_row(WORLD, global const cell *row, int x, int dx, edge side)
{
    effect e = {0};
    cross(&x, dx, SIZE_X, side, &e);
    return ALL(NUMBER, with_effect(e, row[x]));
}

enum { MAX_PATCHED = 8 };

/* A quicker way for short offsets. It loads a whole vector, which may reach into the next row or
 * the array's padding, and replaces the lanes that are past a side. */
INLINE numbers read_patched(WORLD, global const cell *row, int x, int dx, edge side)
{
    const int last = SIZE_X - 1;
    numbers values = TO(NUMBER, *(global const unaligned_cells *)(row + x + dx));
    EACH (i, MAX_PATCHED) {
        const int end = dx < 0 ? 0 : last, past = dx < 0 ? -1 - i : 1 + i;
        if (i < abs(dx))
            values = PICK(NUMBER, x + dx + LANES == end + past,
                          read_in_row(world, row, end, past, side), values);
    }
    return PICK(NUMBER, x + LANES > last, read_in_row(world, row, last, dx, side), values);
}

INLINE numbers read_vector_near_side(WORLD, global const cell *buffer, array a, int x, int y, int z,
                                     int dx, int dy, int dz)
{
    effect e = {0};
    cross(&z, dz, SIZE_Z, dz > 0 ? a.edges[5] : a.edges[4], &e);
    cross(&y, dy, SIZE_Y, dy > 0 ? a.edges[3] : a.edges[2], &e);
    const long row = index_of(world, a, 0, y, z);
    if (e.is_outside || a.axis > 0) return with_effect(e, load_number(buffer, a, row));
    const edge side = dx > 0 ? a.edges[1] : a.edges[0];
    const numbers values = abs(dx) <= MAX_PATCHED && !a.type && row + x + dx >= 0
                               ? read_patched(world, buffer + row, x, dx, side)
                           : x + dx >= 0 && x <= SIZE_X - WIDTH - max(dx, 0)
                               ? load_numbers(buffer, a, row + x + dx, 1)
                               : read_lanes(buffer + a.start, a.type, row - a.start, x, dx, SIZE_X,
                                            side.kind, side.outside);
    return e.negates ? NEGATED(V(NUMBER), values) : values;
}
#endif

/* Reads a vector that starts at a multiple of WIDTH, and meets no side. A load of 64 bytes at an
 * offset takes two cache lines, so a row's offsets are cut from the same few vectors instead. The
 * last of those may reach into the next row or the array's padding. */
INLINE numbers read_inner(WORLD, global const cell *buffer, array a, places at, int dx, int dy,
                          int dz)
{
#if HAS_AVX512 && WIDTH * CELL_BITS == 512
    if (dx && abs(dx) < WIDTH && !a.type && a.axis <= 0) {
        const int start = dx < 0 ? -WIDTH : 0;
        const long first = start + index_of(world, a, FIRST_LANE(at.x), FIRST_LANE(at.y) + dy,
                                            FIRST_LANE(at.z) + dz);
        const numbers low = load_numbers(buffer, a, first, 1),
                      high = load_numbers(buffer, a, first + WIDTH, 1);
        numbers values;
        EACH (i, WIDTH) {
            const int from = i + dx - start;
            values[i] = from < WIDTH ? low[from] : high[from - WIDTH];
        }
        return values;
    }
#endif
    return read_array(world, buffer, a, at, dx, dy, dz, false);
}

#define AT_FIRST_LANE(read, buffer, a, dx, dy, dz)                                                 \
    read(world, buffer, a, FIRST_LANE(at.x), FIRST_LANE(at.y), FIRST_LANE(at.z), dx, dy, dz)

#undef LOOK
#define LOOK READ_CELLS
#define READ_CELLS(buffer, a, dx, dy, dz)                                                          \
    (careful ? AT_FIRST_LANE(READ_NEAR_SIDE, buffer, a, dx, dy, dz)                                \
             : read_inner(world, buffer, a, at, dx, dy, dz))
#define READ(slot, a, dx, dy, dz) LOOK(BUFFER_OF(slot, 0), a, dx, dy, dz)

/* A slot that the pass reads at no offset is written in place, and otherwise it `flips`. A copy
 * flips with its source, and so comes to lie where the source's last value is. */
#define WRITE WRITE_CELLS
#define IS_COPIED(slot, flips) (!IS_STORED(slot) && (flips))
#define WRITE_CELLS(slot, a, flips, value)                                                         \
    store_numbers(BUFFER_OF(slot, flips), a, index_of(world, a, x, y, z), value,                   \
                  careful ? SIZE_X - x : WIDTH)
#if IS_REAL
#define CHECK(value) *nan_flags = check_finite(*nan_flags, value)
#else /* of a float16, which is read as one of these if it has overflowed */
#define CHECK(value) *nan_flags |= value == INT_MIN || value == INT_MAX
#endif

#define SET(i, type, value) world->params[i] = WORD_##type(FIRST_LANE(value))
#define WORD_int(value) as_uint(value)
#define WORD_long(value) as_ulong(value)
#define WORD_float WORD_OF
#define WORD_double WORD_OF

/* ---- Points ---- */

#define READ_AT_POINT(buffer, a, dx, dy, dz)                                                       \
    ALL(NUMBER, AT_FIRST_LANE(read_with_boundaries, buffer, a, dx, dy, dz))

#define MIN_WEIGHT 0x1p-100f /* CORE_MIN_WEIGHT */

#define WRITE_POINT(slot, a, value)                                                                \
    store_numbers(BUFFER_OF(slot, 0), a, index_of(world, a, x, y, z), value, 1);                   \
    is_not_finite |= IS_BAD(FIRST_LANE(value))

/* The corners of a point count in C order. Gives the cell at one, and its multilinear weight. */
INLINE REAL weight_of(global const cell *point, int corner, int place[3])
{
    REAL weight = 1;
    EACH (axis, AXES) {
        const REAL own = point[axis], fraction = own - floor(own);
        const int is_high = corner >> axis & 1;
        weight *= is_high ? fraction : 1 - fraction;
        place[axis] = (int)own + is_high;
    }
    return weight;
}

/* The corner of a point that is at this cell, or -1. */
INLINE int corner_at(global const cell *point, const int place[3])
{
    int corner = 0;
    EACH (axis, AXES) {
        const uint distance = place[axis] - (int)point[axis];
        corner |= distance > 1 ? -1 : (int)distance << axis;
    }
    return corner;
}
