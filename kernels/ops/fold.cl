/* fold.cl: copies each member, and fills its rim with the cells that lie across the grid's seams.
 * src/backends/dense/halo.h says why. */

enum { WRAP, TWIST, MIRROR, CLAMP, REFLECT, SPHERE }; /* dense_seam */

/* Where a place on an endless axis falls on the grid. */
typedef struct {
    long place;
    long turns;    /* how many ends were crossed, with a sign */
    int direction; /* in which the next places fall */
    long run;      /* how many do so, with this one */
} folded;

INLINE folded fold_axis(long place, long size, uint seam)
{
    if (seam == REFLECT && size == 1) seam = CLAMP;
    const long period = seam == REFLECT ? size - 1 : size;
    folded f = {place, 0, 1, size - place};
    if (place >= 0 && place < size) return f;
    f.turns = place < 0 ? (place + 1) / period - 1 : place / period;
    f.place = place - f.turns * period;
    f.run = period - f.place;
    if (seam == CLAMP) {
        f.place = place < 0 ? 0 : size - 1;
        f.direction = 0;
    } else if (seam >= MIRROR && f.turns & 1) {
        f.place = size - 1 - f.place;
        f.direction = -1;
    }
    return f;
}

/* Applies to one axis what crossing the other's ends `turns` times does. */
INLINE folded carry_over(folded f, long size, uint seam, long turns, long shift)
{
    const bool flips = seam == TWIST && turns & 1;
    if (!flips && (seam != WRAP || !turns || !shift)) return f;
    const long place = flips ? size - 1 - f.place - shift : f.place + turns * shift;
    f.place = (place % size + size) % size;
    if (flips) f.direction = -f.direction;
    f.run = min(f.run, f.direction > 0 ? size - f.place : f.place + 1);
    return f;
}

/* Up to 64 cells from (x, y) on, counted from the rim's corner. `runs` is one plane's. */
APART ulong fold_word(global const ulong *runs, const member *m, ulong stride, uint2 seams, long x,
                      long y)
{
    const long width = m->width - 2 * m->rim[0], height = m->height - 2 * m->rim[1];
    const long wanted = min(64L, m->width - x);
    const folded row = fold_axis(y - m->rim[1], height, seams.y);
    ulong word = 0;
    for (long done = 0, count; done < wanted; done += count) {
        const folded column = fold_axis(x + done - m->rim[0], width, seams.x);
        const folded across = carry_over(column, width, seams.y, row.turns, m->shift[1]);
        const folded down = carry_over(row, height, seams.x, column.turns, m->shift[0]);
        long2 at = (long2)(across.place, down.place), way = (long2)(across.direction, 0);
        if (seams.x == SPHERE && (column.turns + row.turns) & 1) {
            at = at.yx;
            way = way.yx;
        }
        at += (long2)(m->rim[0], m->rim[1]);
        count = min(across.run, wanted - done);
        if (way.x == 1) {
            word |=
                (plain_window(runs + at.y * stride, plain_words(m->width), at.x) & low_bits(count))
                << done;
            continue;
        }
        for (long i = 0; i < count; i++, at += way)
            word |= (runs[at.y * stride + (at.x >> 6)] >> (at.x & 63) & 1) << (done + i);
    }
    return word;
}

KERNEL void fold(global const ulong *restrict from, global ulong *restrict to,
                 global const member *restrict table, uint planes, uint seam_x, uint seam_y)
{
    const member m = OWN_MEMBER(table);
    const uint words = plain_words(m.width);
    const ulong stride = (ulong)planes * words;
    FOR_SHARE (n, stride * m.height) {
        const ulong y = n / stride;
        const uint in_row = n - y * stride, x = 64 * (planes == 1 ? in_row : in_row % words);
        const bool is_inner = y >= m.rim[1] && y < m.height - m.rim[1] && x >= m.rim[0] &&
                              x + 64 <= m.width - m.rim[0];
        global const ulong *const cells = CELLS_OF(from, m);
        CELLS_OF(to, m)
        [n] = is_inner
                  ? cells[n]
                  : fold_word(cells + (in_row - x / 64), &m, stride, (uint2)(seam_x, seam_y), x, y);
    }
}
