/* stencil_box_layout.cl: the box that stencil_box.cl steps, and how it is loaded and stored.
 *
 * A box is a tile with its halo, or along any axis the whole of the grid. It is cut along one axis
 * into a segment for each lane, and a vector holds the same cell of every segment. So no side is
 * too short to fill vectors, and each neighbour is a whole vector. The first segments are a cell
 * longer than the rest, so any length fits exactly. A border round each holds the cells beyond it.
 *
 * Generated:
 *   SEGMENT_AXIS                   the axis that is cut
 *   TILES, HALOS, WALLS    for each axis: a tile's side, its halo, and whether the grid ends
 *   BORDERS, PITCHES        likewise: the border's thickness, and the vectors from a cell to the
 * next STAGING_PITCH            the numbers in each lane's row on its way in or out */

constant int tiles[] = TILES, halos[] = HALOS, walls[] = WALLS;
constant int borders[] = BORDERS, pitches[] = PITCHES;

#define AT(x, y, z) ((z) * (long)pitches[2] + (y) * (long)pitches[1] + (x))

// clang-format off
#define EACH_VECTOR(low, high)                                                                     \
    ROLLED for (int z = (low)[2]; z < (high)[2]; z++)                                              \
        ROLLED for (int y = (low)[1]; y < (high)[1]; y++)                                          \
            ROLLED for (int x = (low)[0]; x < (high)[0]; x++)
// clang-format on

typedef struct {
    int first[3], cells[3]; /* where on the grid it starts, which may be off it, and its sides */
    int vectors[3];         /* its sides in vectors */
    int low[3], high[3];    /* the vectors that hold some of the tile */
    int long_segments;
    V(int) starts;            /* of the segments */
    V(int) own_low, own_high; /* the part of each segment that is in the tile */
} box;

INLINE box box_of(WORLD, uint tile)
{
    const int sizes[] = {SIZE_X, SIZE_Y, SIZE_Z};
    box b;
    EACH (axis, 3) {
        const int size = sizes[axis], cells = min(size, tiles[axis] + 2 * halos[axis]);
        const uint count = CEIL_DIV(size, tiles[axis]);
        const int corner = tile % count * tiles[axis], first = corner - halos[axis];
        tile /= count;
        b.first[axis] = walls[axis] || cells == size ? clamp(first, 0, size - cells) : first;
        b.cells[axis] = b.vectors[axis] = cells;
        b.low[axis] = corner - b.first[axis];
        b.high[axis] = b.low[axis] + min(tiles[axis], size - corner);
    }
    const int length = CEIL_DIV(b.cells[SEGMENT_AXIS], WIDTH);
    b.long_segments = b.cells[SEGMENT_AXIS] - WIDTH * (length - 1);
    b.starts = LANES * (length - 1) + min(LANES, ALL(int, b.long_segments));
    b.own_low = b.low[SEGMENT_AXIS] - b.starts;
    b.own_high = min(b.high[SEGMENT_AXIS] - b.starts, length + (LANES >= b.long_segments));
    b.low[SEGMENT_AXIS] = 0;
    b.high[SEGMENT_AXIS] = b.vectors[SEGMENT_AXIS] = length;
    return b;
}

INLINE V(int) places_along(const box *b, int axis, int i, int size)
{
    return wrap_near(b->first[axis] + i + (axis == SEGMENT_AXIS ? b->starts : ALL(int, 0)), size);
}

INLINE places places_of(WORLD, const box *b, int x, int y, int z)
{
    return (places){places_along(b, 0, x, SIZE_X), places_along(b, 1, y, SIZE_Y),
                    places_along(b, 2, z, SIZE_Z)};
}

INLINE V(int) is_own(const box *b, int x, int y, int z)
{
    const int at[] = {x, y, z};
    return at[SEGMENT_AXIS] >= b->own_low && at[SEGMENT_AXIS] < b->own_high;
}

/* ---- Memory ---- */

INLINE int segment_start(const box *b, int lane)
{
    return lane * (b->vectors[SEGMENT_AXIS] - 1) + min(lane, b->long_segments);
}

/* Where on the grid a lane's part of a row starts. */
INLINE int3 row_start(WORLD, const box *b, int x, int y, int z, int lane)
{
    int at[] = {b->first[0] + x, b->first[1] + y, b->first[2] + z};
    at[SEGMENT_AXIS] += segment_start(b, lane);
    return (int3)(wrap(at[0], SIZE_X, 1), wrap(at[1], SIZE_Y, 1), wrap(at[2], SIZE_Z, 1));
}

/* Rows pass through `staging`, one for each lane. This writes up to WIDTH vectors past the last. */
INLINE void load_box(WORLD, const box *b, global const cell *from, array a, global numbers *to,
                     global number *staging)
{
    const int origin[3] = {0}, rows[] = {1, b->vectors[1], b->vectors[2]};
    EACH_VECTOR (origin, rows) {
        ROLLED
        for (int lane = 0; lane < WIDTH; lane++) {
            const int3 at = row_start(world, b, 0, y, z, lane);
            global const cell *const row = from + index_of(world, a, 0, at.y, at.z);
            global number *const run = staging + lane * STAGING_PITCH;
            if (a.axis > 0)
                load_wrapped(row, 1, 0, run, b->vectors[0]);
            else if (SEGMENT_AXIS != 0 && tiles[0] == MAX_X)
                load_cells(row, run, SIZE_X);
            else
                load_wrapped(row, SIZE_X, at.x, run, b->vectors[0]);
        }
        ROLLED
        for (int j = 0; j < b->vectors[0]; j += WIDTH)
            transpose(staging + j, STAGING_PITCH, (global number *)(to + AT(j, y, z)), WIDTH);
    }
}

INLINE void store_tile(WORLD, const box *b, global const numbers *from, global cell *to,
                       global number *staging)
{
    const array whole = {0, -1};
    const int low[] = {0, b->low[1], b->low[2]}, high[] = {1, b->high[1], b->high[2]};
    SPLIT(int) own_low = {b->own_low}, own_high = {b->own_high};
    EACH_VECTOR (low, high) {
        ROLLED
        for (int j = 0; j < b->vectors[0]; j += WIDTH)
            transpose((global const number *)(from + AT(j, y, z)), WIDTH, staging + j,
                      STAGING_PITCH);
        ROLLED
        for (int lane = 0; lane < WIDTH; lane++) {
            const int first = own_low.each[lane], end = own_high.each[lane];
            const int along = SEGMENT_AXIS == 1 ? y : z;
            const int left = SEGMENT_AXIS ? b->low[0] : max(first, 0),
                      right = SEGMENT_AXIS ? b->high[0] : end;
            if (SEGMENT_AXIS ? along < first || along >= end : left >= right) continue;
            const int3 at = row_start(world, b, left, y, z, lane);
            store_cells(staging + lane * STAGING_PITCH + left,
                        to + index_of(world, whole, at.x, at.y, at.z), right - left);
        }
    }
}

/* ---- The border ---- */

/* The offset, in numbers, of a coordinate along an axis. A coordinate off the box is in the border.
 */
INLINE long number_at(const box *b, int axis, int place)
{
    const int length = b->vectors[SEGMENT_AXIS],
              nearest = clamp(place, 0, b->cells[SEGMENT_AXIS] - 1);
    const int lane = axis != SEGMENT_AXIS ? 0
                     : nearest < b->long_segments * length
                         ? nearest / length
                         : (nearest - b->long_segments) / max(length - 1, 1);
    return (long)(place - segment_start(b, lane)) * pitches[axis] * WIDTH + lane;
}

/* Gives each segment the nth cell past either end, as if the box were a ring. That cell may lie
 * beyond the next segment, and then it is in the border already. */
INLINE void join_segments(const box *b, global numbers *line, int n)
{
    const long pitch = pitches[SEGMENT_AXIS];
    global numbers *const last = line + (b->vectors[SEGMENT_AXIS] - 1) * pitch;
    const V(int) is_long = LANES < b->long_segments;
    const numbers after = ROTATE_DOWN(line[n * pitch]);
    line[(-1 - n) * pitch] =
        ROTATE_UP(PICK(NUMBER, is_long, last[-n * pitch], last[(-1 - n) * pitch]));
    last[n * pitch] = PICK(NUMBER, is_long, last[n * pitch], after);
    last[(n + 1) * pitch] = after;
}

/* A layer of the border: where it lies and where its values come from, both in numbers. */
typedef struct {
    long place, source;
    effect effect;
} layer;

INLINE layer find_layer(const box *b, int axis, int offset, edge side)
{
    int source = offset < 0 ? 0 : b->cells[axis] - 1;
    layer l = {number_at(b, axis, source + offset)};
    cross(&source, offset, b->cells[axis], side, &l.effect);
    l.source = number_at(b, axis, source);
    return l;
}

/* Fills the nth layers at both ends of a line. Along SEGMENT_AXIS only one lane meets each side. */
INLINE void close_line(const box *b, global number *line, int axis, int n, const layer ends[2],
                       bool wraps)
{
    if (axis == SEGMENT_AXIS) join_segments(b, (global numbers *)line, n);
    EACH (i, 2) {
        const layer l = ends[i];
        if (axis != SEGMENT_AXIS) {
            const numbers values =
                l.effect.is_outside ? ALL(NUMBER, l.effect.outside) : VECTOR_AT(line + l.source, 0);
            VECTOR_AT(line + l.place, 0) = l.effect.negates ? NEGATED(V(NUMBER), values) : values;
        } else if (!wraps || b->cells[SEGMENT_AXIS] < WIDTH) {
            line[l.place] = with_effect(l.effect, line[l.source]);
        }
    }
}

/* Treats the box as a whole grid. Where it is only a tile, the errors stay within the halo. x is
 * first and z last, so that the later axis wins where sides meet. */
INLINE void fill_border(const box *b, global numbers *grid, array a)
{
    int low[3] = {0}, high[] = {b->vectors[0], b->vectors[1], b->vectors[2]};
    EACH (axis, 3) {
        high[axis] = 1;
        ROLLED
        for (int n = 0; n < borders[axis]; n++) {
            const edge *const sides = a.edges + 2 * axis;
            const layer ends[] = {find_layer(b, axis, -1 - n, sides[0]),
                                  find_layer(b, axis, 1 + n, sides[1])};
            EACH_VECTOR (low, high)
                close_line(b, (global number *)(grid + AT(x, y, z)), axis, n, ends,
                           sides->kind == PERIODIC);
        }
        low[axis] = -borders[axis];
        high[axis] = b->vectors[axis] + borders[axis];
    }
}
