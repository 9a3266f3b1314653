/* life_rows.cl: the rows of life_cpu.cl and life_thin.cl, and a step of one.
 *
 * A row is cut into a segment for each bit of a vector, and vector j holds cell j of every
 * segment. A cell's neighbours are then the same bit of the vectors before and after, with no
 * shift. The first segments have `length` cells and the rest one fewer, so any width fits exactly.
 * The planes of a vector's cells lie side by side.
 *
 * Vectors -1 and `length` are stored too. They, and the last vector's bit of each short segment,
 * hold the cell just past that end of the segment. close_row keeps them up to date in the first
 * SEEN planes.
 *
 * Generated: TRANSPOSED, 1 if these rows are the grid's columns. */

#define SEGMENTS WORD_BITS
#define LANES (WORD_BITS / 64)
#if LANES == 8
#define LANES_UP(v) (v).s70123456
#define LANES_DOWN(v) (v).s12345670
#else
#define LANES_UP(v) (v).s3012
#define LANES_DOWN(v) (v).s1230
#endif
#define FIXED_ALONG (TRANSPOSED ? FIXED_Y : FIXED_X)
#define OUTSIDE_ALONG (TRANSPOSED ? OUTSIDE_Y : OUTSIDE_X)

typedef struct {
    uint length, long_segments;
    uint last_segment;         /* the one in which the row ends; the last unless it is narrow */
    word long_mask, last_mask; /* a bit for each long segment, and one for the last */
} cut;

INLINE word first_segments(uint count)
{
    union {
        word whole;
        ulong lanes[LANES];
    } bits;
    EACH (i, LANES) bits.lanes[i] = low_bits(count - 64L * i);
    return bits.whole;
}

INLINE cut cut_row(uint width, uint length)
{
    cut shape;
    shape.length = length;
    shape.long_segments = width - SEGMENTS * (length - 1);
    shape.last_segment = min(width, (uint)SEGMENTS) - 1;
    shape.long_mask = first_segments(shape.long_segments);
    shape.last_mask = first_segments(shape.last_segment + 1) ^ first_segments(shape.last_segment);
    return shape;
}

INLINE uint segment_start(const cut *shape, uint segment)
{
    return segment * (shape->length - 1) + min(segment, shape->long_segments);
}

INLINE uint segment_length(const cut *shape, uint segment)
{
    return shape->length - (segment >= shape->long_segments);
}

/* Where vector 0 of row y is. */
INLINE ulong row_start(const cut *shape, ulong y)
{
    return y * (shape->length + 2) + 1;
}

/* Copies one segment's bit to all bits. A lane can be picked at run time only through memory. */
INLINE word spread(global const word *bits, uint segment)
{
    return ALL_CELLS(((global const ulong *)bits)[segment / 64] >> segment % 64 & 1);
}

/* Fills the vectors past the row's ends. If the row uses every segment, a rotation by one bit does
 * it. */
INLINE void close_row(global cells *row, const cut *shape)
{
    global cells *const end = row + shape->length;
    EACH (p, SEEN) {
        const word firsts = row[0].planes[p], outside = ALL_CELLS(OUTSIDE_ALONG >> p & 1);
        const word lasts = choose(shape->long_mask, end[-1].planes[p], end[-2].planes[p]);
        word befores = lasts << 1 | LANES_UP(lasts) >> 63;
        word nexts = firsts >> 1 | LANES_DOWN(firsts) << 63;
        if (FIXED_ALONG || shape->last_segment < SEGMENTS - 1) {
            global const word *const only = &row->planes[p];
            const word west = FIXED_ALONG ? outside : spread(only, shape->last_segment);
            befores = choose(first_segments(1), west, befores);
            nexts = choose(shape->last_mask, FIXED_ALONG ? outside : spread(only, 0), nexts);
        }
        row[-1].planes[p] = befores;
        end[0].planes[p] = nexts;
        end[-1].planes[p] = choose(shape->long_mask, lasts, nexts);
    }
}

INLINE void close_new_row(global cells *row, const cut *shape)
{
    row[-1] = all_in_state(0); /* close_row reads it, and discards it, when the length is 1 */
    close_row(row, shape);
}

/* A row, and the rows above and below it. */
typedef struct {
    global const cells *above, *here, *below;
} window;

INLINE line column_at(window rows, long j)
{
    return line_of(rows.above[j], rows.here[j], rows.below[j]);
}

/* The lines are columns here, so the walk along the row keeps its sums in registers. */
INLINE void step_row(const rule_lists *rule, uint parity, window rows, global cells *restrict next,
                     const cut *shape)
{
    line a = column_at(rows, -1), b = column_at(rows, 0);
    cells first, second;
    long j = 0;
    for (; j + 1 < shape->length; j += 2) {
        const line c = column_at(rows, j + 1), d = column_at(rows, j + 2);
        step_pair(rule, parity, a, b, c, d, &first, &second);
        next[j] = first;
        next[j + 1] = second;
        a = c;
        b = d;
    }
    if (j < shape->length) {
        const line c = column_at(rows, j + 1);
        step_pair(rule, parity, a, b, c, c, &first, &second);
        next[j] = first;
    }
    close_row(next, shape);
}
