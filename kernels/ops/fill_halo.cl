/* fill_halo.cl: copies each member, and fills its halo as the boundaries say.
 * src/backends/dense/halo.h explains the halo. */

/* Where a coordinate of an endless axis maps to on the grid. */
typedef struct {
    long place;
    long wraps;    /* how many ends were crossed, with a sign */
    int direction; /* in which the next coordinates move on the grid */
    long run;      /* how many coordinates continue in that direction, with this one */
} mapped;

INLINE mapped map_axis(long place, long size, uint boundary)
{
    if (boundary == DENSE_REFLECT && size == 1) boundary = DENSE_CLAMP;
    const long period = boundary == DENSE_REFLECT ? size - 1 : size;
    mapped f = {place, 0, 1, size - place};
    if (place >= 0 && place < size) return f;
    f.wraps = place < 0 ? (place + 1) / period - 1 : place / period;
    f.place = place - f.wraps * period;
    f.run = period - f.place;
    if (boundary == DENSE_CLAMP) {
        f.place = place < 0 ? 0 : size - 1;
        f.direction = 0;
    } else if (boundary >= DENSE_MIRROR && f.wraps & 1) {
        f.place = size - 1 - f.place;
        f.direction = -1;
    }
    return f;
}

/* Applies to one axis the twist or shift from crossing the other axis's ends `wraps` times. */
INLINE mapped carry_over(mapped f, long size, uint boundary, long wraps, long shift)
{
    const bool flips = boundary == DENSE_TWIST && wraps & 1;
    if (!flips && (boundary != DENSE_WRAP || !wraps || !shift)) return f;
    const long place = flips ? size - 1 - f.place - shift : f.place + wraps * shift;
    f.place = (place % size + size) % size;
    if (flips) f.direction = -f.direction;
    f.run = min(f.run, f.direction > 0 ? size - f.place : f.place + 1);
    return f;
}

/* Up to 64 cells from (x, y) on, counted from the halo's corner. `runs` is one plane's. */
NOINLINE ulong halo_word(global const ulong *runs, const member *m, ulong stride, uint2 boundaries,
                         long x, long y)
{
    const long width = m->size[0] - 2 * m->halo[0], height = m->size[1] - 2 * m->halo[1];
    const long wanted = min(64L, m->size[0] - x);
    const mapped row = map_axis(y - m->halo[1], height, boundaries.y);
    ulong word = 0;
    for (long done = 0, count; done < wanted; done += count) {
        const mapped column = map_axis(x + done - m->halo[0], width, boundaries.x);
        const mapped across = carry_over(column, width, boundaries.y, row.wraps, m->shift[1]);
        const mapped down = carry_over(row, height, boundaries.x, column.wraps, m->shift[0]);
        long2 at = (long2)(across.place, down.place), way = (long2)(across.direction, 0);
        if (boundaries.x == DENSE_SPHERE && (column.wraps + row.wraps) & 1) {
            at = at.yx;
            way = way.yx;
        }
        at += (long2)(m->halo[0], m->halo[1]);
        count = min(across.run, wanted - done);
        if (way.x == 1) {
            word |= (plain_window(runs + at.y * stride, plain_words(m->size[0]), at.x) &
                     low_bits(count))
                    << done;
            continue;
        }
        for (long i = 0; i < count; i++, at += way)
            word |= (runs[at.y * stride + (at.x >> 6)] >> (at.x & 63) & 1) << (done + i);
    }
    return word;
}

KERNEL void fill_halo(global const ulong *restrict from, global ulong *restrict to,
                      global const member *restrict table, uint planes, uint boundary_x,
                      uint boundary_y)
{
    const member m = OWN_MEMBER(table);
    const uint words = plain_words(m.size[0]);
    const ulong stride = (ulong)planes * words;
    FOR_SHARE (n, stride * m.size[1]) {
        const ulong y = n / stride;
        const uint in_row = n - y * stride, x = 64 * (planes == 1 ? in_row : in_row % words);
        const bool is_inner = y >= m.halo[1] && y < m.size[1] - m.halo[1] && x >= m.halo[0] &&
                              x + 64 <= m.size[0] - m.halo[0];
        global const ulong *const cells = CELLS_OF(from, m);
        CELLS_OF(to, m)
        [n] = is_inner ? cells[n]
                       : halo_word(cells + (in_row - x / 64), &m, stride,
                                   (uint2)(boundary_x, boundary_y), x, y);
    }
}
