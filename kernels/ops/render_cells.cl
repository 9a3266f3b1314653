/* render_cells.cl: colours the blocks of a picture of a rule's cells.
 *
 * Each 64x64 square adds its live cells to the sums of the blocks that it meets, so the work is
 * even at every scale, and the space between tiles costs nothing. A block has a count and, with
 * more than two states, sums of red, green and blue. The sums start the buffer, and have two words
 * each if they are `wide`.
 *
 * Generated: DENSITIES and FULL_STRENGTH, from src/core/sampling.h, and FIRST_SHADE, the word of
 * core_colours at which its shades start. */

typedef struct {
    global uchar *buffer;
    runtime_image e;
    uint planes, wide;
} canvas;

typedef struct {
    global const ulong *words;
    ulong row_step, plane_step;
    long left, top;
    uint rows;
} square;

INLINE void add_to_sum(const canvas *c, ulong place, uint amount)
{
    global uint *const sums = (global uint *)c->buffer + (place << c->wide);
    if (!c->wide)
        atomic_add(sums, amount);
    else if (atomic_add(sums, amount) > ~amount)
        atomic_inc(sums + 1);
}

INLINE ulong read_sum(const canvas *c, ulong place)
{
    return c->wide ? ((global const ulong *)c->buffer)[place]
                   : ((global const uint *)c->buffer)[place];
}

INLINE uint lowest_bit(ulong bits)
{
    return popcount((bits - 1) & ~bits);
}

INLINE ulong live_in(const square *s, uint planes, uint row)
{
    ulong live = 0;
    for (uint plane = 0; plane < planes; plane++)
        live |= s->words[row * s->row_step + plane * s->plane_step];
    return live;
}

/* Takes all the cells of a row that share a state at once. */
INLINE uint4 sums_of_states(const canvas *c, const square *s, uint row, ulong columns)
{
    uint4 sums = 0;
    for (ulong left = live_in(s, c->planes, row) & columns; left;) {
        ulong alike = left;
        uint state = 0;
        for (uint plane = 0; plane < c->planes; plane++) {
            const ulong bits = s->words[row * s->row_step + plane * s->plane_step];
            const ulong own = (bits & left & -left) != 0;
            state |= own << plane;
            alike &= ~(bits ^ -own);
        }
        const uint colour = PART(const uint, c->buffer, c->e.colours)[state];
        sums +=
            (uint)popcount(alike) * (uint4)(1, colour & 255, colour >> 8 & 255, colour >> 16 & 255);
        left &= ~alike;
    }
    return sums;
}

INLINE void add_part(const canvas *c, uint planes, const square *s, uint first, uint end,
                     ulong columns, ulong block)
{
    if (planes == 1) {
        uint count = 0;
        for (uint row = first; row < end; row++)
            count += popcount(s->words[row * s->row_step] & columns);
        add_to_sum(c, block, count);
        return;
    }
    uint4 sums = 0;
    for (uint row = first; row < end; row++) sums += sums_of_states(c, s, row, columns);
    add_to_sum(c, 4 * block, sums.s0);
    add_to_sum(c, 4 * block + 1, sums.s1);
    add_to_sum(c, 4 * block + 2, sums.s2);
    add_to_sum(c, 4 * block + 3, sums.s3);
}

/* The last block that starts no later than this cell, or else the first. */
INLINE uint block_at(global const long *edges, uint count, long cell)
{
    uint first = 0;
    for (; count > 1; count -= count / 2) first += edges[first + count / 2] <= cell ? count / 2 : 0;
    return first;
}

INLINE void add_square(const canvas *c, uint planes, const square *s)
{
    global const long *const xs = EDGES(c->buffer, c->e, 0), *const ys = EDGES(c->buffer, c->e, 1);
    const uint nx = c->e.count[0], ny = c->e.count[1];
    const ulong shown = low_bits(xs[nx] - s->left) & ~low_bits(xs[0] - s->left);
    const uint top = clamp(ys[0] - s->top, 0L, 64L);
    const uint bottom = clamp(ys[ny] - s->top, 0L, (long)s->rows);
    if (!shown || top >= bottom) return;
    const uint leftmost = block_at(xs, nx, s->left);
    for (uint first = top, end, j = block_at(ys, ny, s->top); first < bottom; first = end, j++) {
        end = min(ys[j + 1] - s->top, (long)bottom);
        ulong left = 0;
        for (uint row = first; row < end; row++) left |= live_in(s, planes, row) & shown;
        for (uint i = leftmost; left; i++) {
            while (xs[i + 1] <= s->left + lowest_bit(left)) i++;
            const ulong columns = left & low_bits(xs[i + 1] - s->left);
            add_part(c, planes, s, first, end, columns, (ulong)j * nx + i);
            left &= ~columns;
        }
    }
}

/* Two states get their own copy of the code, with no loops over planes. */
INLINE void count_square(const canvas *c, const square *s)
{
    if (c->planes == 1)
        add_square(c, 1, s);
    else
        add_square(c, c->planes, s);
}

/* `part` has the first word and row of the member that are shown, and how many squares follow. */
KERNEL void sum_box(global uchar *buffer, runtime_image e, uint planes, uint wide,
                    global const ulong *restrict cells, member m, uint4 part)
{
    const canvas c = {buffer, e, planes, wide};
    const ulong words = plain_words(m.size[0]);
    FOR_SHARE_2D (i, part.z, j, part.w) {
        const ulong word = part.x + i, y = part.y + 64UL * j;
        const square s = {CELLS_OF(cells, m) + y * planes * words + word,
                          planes * words,
                          words,
                          m.origin[0] + 64 * (long)word,
                          m.origin[1] + (long)y,
                          min(m.size[1] - y, 64UL)};
        count_square(&c, &s);
    }
}

KERNEL void sum_tiles(global uchar *buffer, runtime_image e, uint planes, uint wide,
                      global const ulong *restrict cells, global const tile *restrict tiles,
                      uint capacity, uint side, uint owner)
{
    const canvas c = {buffer, e, planes, wide};
    FOR_SHARE (n, capacity) {
        if (!tiles[n].rows[side] || tiles[n].member != owner) continue;
        const square s = {cells + n * 64 * planes, 1, 64, 64 * tiles[n].x, 64 * tiles[n].y, 64};
        count_square(&c, &s);
    }
}

/* 32-bit division is several times as fast. */
INLINE ulong quotient(ulong a, ulong b)
{
    return (a | b) >> 32 ? a / b : (uint)a / (uint)b;
}

INLINE uint blend(const canvas *c, ulong block, ulong count, ulong strength, uint background)
{
    const ulong whole = count * FULL_STRENGTH;
    uint pixel = 0xFF000000;
    EACH (i, 3) {
        const ulong rest = (whole - strength * count) * (background >> 8 * i & 255);
        const ulong sum = strength * read_sum(c, 4 * block + 1 + i) + rest + whole / 2;
        pixel |= quotient(sum / FULL_STRENGTH, count) << 8 * i;
    }
    return pixel;
}

/* The pixels may overwrite the counts, unless those are wide. */
INLINE void colour_all(const canvas *c)
{
    const runtime_image e = c->e;
    global const long *const xs = EDGES(c->buffer, e, 0), *const ys = EDGES(c->buffer, e, 1);
    global const uint *const palette = PART(const uint, c->buffer, e.colours);
    const uint background = palette[0];
    FOR_SHARE_2D (i, e.count[0], j, e.count[1]) {
        const ulong block = (ulong)j * e.count[0] + i;
        const ulong count = read_sum(c, c->planes == 1 ? block : 4 * block);
        const ulong width = xs[i + 1] - xs[i], height = ys[j + 1] - ys[j];
        const ulong cells = c->wide && mul_hi(width, height) ? ULONG_MAX : width * height;
        const uint shade = palette[FIRST_SHADE + quotient(count * DENSITIES, cells)];
        const uint pixel =
            c->planes > 1 && count ? blend(c, block, count, shade, background) : shade;
        /* A branch here would be mispredicted. */
        PART(uint, c->buffer, e.pixels)
        [block] = background ^ ((background ^ pixel) & -(count != 0));
    }
}

KERNEL void colour_cells(global uchar *buffer, runtime_image e, uint planes, uint wide)
{
    const canvas common = {buffer, e, 1, 0}, any = {buffer, e, planes, wide};
    if (planes == 1 && !wide)
        colour_all(&common);
    else
        colour_all(&any);
}
