/* life_thin.cl: many steps of a long, thin grid, held in a CPU's cache a span at a time.
 *
 * The buffers keep the layout of plain.cl. A work-item copies `strip_rows` cells of the long axis
 * into `scratch`, with a halo unless they are all of it, and steps them there as a grid of their
 * own. That is made of the rows of life_rows.cl, which run along the long axis, so the other may
 * be as short as it likes. Spans and halos are whole words. */

typedef uchar local_memory;

typedef struct {
    long side;         /* of the grid, along the long axis */
    long first, count; /* the cells that are held; the first may be negative */
    long start, end;   /* the cells that the piece stores */
    uint rows;
    cut shape;
} span;

INLINE span span_of(piece work)
{
    span s = {TRANSPOSED ? work.height : work.width};
    s.start = (long)work.number * work.strip_rows;
    s.end = min(s.start + work.strip_rows, s.side);
    const long halo = work.strip_rows < s.side ? (work.steps + 63) / 64 * 64 : 0;
    s.first = FIXED_ALONG ? max(s.start - halo, 0L) : s.start - halo;
    s.count = (FIXED_ALONG ? min(s.end + halo, s.side) : s.end + halo) - s.first;
    s.rows = TRANSPOSED ? work.width : work.height;
    s.shape = cut_row(s.count, (s.count + SEGMENTS - 1) / SEGMENTS);
    return s;
}

#if TRANSPOSED

/* One word from each segment makes a square, whose transpose has a vector for each of 64 columns.
 */
INLINE void load_span(const span *s, global const ulong *plain, uint words, global cells *to,
                      global ulong *staging)
{
    const cut *const shape = &s->shape;
    for (uint j = 0; j < shape->length; j++) {
        for (uint n = 0; n < PLANES * words; n++) {
            square bits;
            for (uint k = 0, at = j; k < SEGMENTS; at += segment_length(shape, k++)) {
                long y = s->first + min((long)at, s->count - 1);
                y += y < 0 ? s->side : y >= s->side ? -s->side : 0;
                bits.lanes[k % 64][k / 64] = plain[y * PLANES * words + n];
            }
            transpose(bits.vectors);
            for (uint left = n % words * 64, x = left; x < min(left + 64, s->rows); x++)
                to[row_start(shape, x) + j].planes[n / words] = bits.vectors[x - left];
        }
    }
    for (uint x = 0; x < s->rows; x++) close_new_row(to + row_start(shape, x), shape);
}

INLINE void store_span(const span *s, global const cells *from, global ulong *plain, uint words,
                       global ulong *staging)
{
    const cut *const shape = &s->shape;
    for (uint j = 0; j < shape->length; j++) {
        for (uint n = 0; n < PLANES * words; n++) {
            square bits;
            for (uint i = 0, x = n % words * 64; i < 64; i++, x++)
                bits.vectors[i] = x < s->rows ? from[row_start(shape, x) + j].planes[n / words] : 0;
            transpose(bits.vectors);
            long y = s->first + j;
            for (uint k = 0; k < SEGMENTS; y += segment_length(shape, k++))
                if (j < segment_length(shape, k) && y >= s->start && y < s->end)
                    plain[y * PLANES * words + n] = bits.lanes[k % 64][k / 64];
        }
    }
}

#else

/* Each row passes through `staging`, in the plain layout. */
INLINE void load_span(const span *s, global const ulong *plain, uint words, global cells *to,
                      global ulong *staging)
{
    const uint held = plain_words(s->count);
    for (uint y = 0; y < s->rows; y++) {
        for (uint p = 0; p < PLANES; p++, plain += words) {
            for (uint i = 0; i < held; i++) {
                const long x = s->first + 64 * i;
                const long beyond = x < 0 ? x + s->side : x - s->side;
                staging[p * held + i] =
                    (plain_window(plain, words, x) | plain_window(plain, words, beyond)) &
                    low_bits(s->count - 64 * i);
            }
        }
        pack_row(staging, held, to + row_start(&s->shape, y), s->shape);
    }
}

INLINE void store_span(const span *s, global const cells *from, global ulong *plain, uint words,
                       global ulong *staging)
{
    for (uint run = 0; run < s->rows * PLANES; run++, plain += words) {
        unpack_plane(from[row_start(&s->shape, run / PLANES)].planes + run % PLANES, s->shape,
                     staging, plain_words(s->count));
        for (long x = s->start; x < s->end; x += 64)
            plain[x / 64] = staging[(x - s->first) / 64] & low_bits(s->end - x);
    }
}

#endif

/* The span is stepped as if it were a whole grid. The errors at its ends stay within the halo. */
NOINLINE void advance_piece(piece work, local local_memory *space)
{
    const span s = span_of(work);
    const rule_lists rule = load_rule_lists(work.data);
    const long pitch = s.shape.length + 2, last = row_start(&s.shape, s.rows - 1);
    global cells *const outside = (global cells *)work.scratch + 1;
    global cells *now = outside + pitch - 1, *next = now + s.rows * pitch;
    global ulong *const staging = (global ulong *)(next + s.rows * pitch);
    for (long j = -1; j < pitch - 1; j++)
        outside[j] = all_in_state(TRANSPOSED ? OUTSIDE_X : OUTSIDE_Y);

    load_span(&s, (global const ulong *)work.in, work.pitch, now, staging);
    for (uint step = 0; step < work.steps; step++) {
        const bool has_ends = TRANSPOSED ? FIXED_X : FIXED_Y;
        for (long at = 1; at <= last; at += pitch) {
            const window rows = {at > 1     ? now + at - pitch
                                 : has_ends ? outside
                                            : now + last,
                                 now + at,
                                 at < last  ? now + at + pitch
                                 : has_ends ? outside
                                            : now + 1};
            step_row(&rule, (work.parity + step) % 2, rows, next + at, &s.shape);
        }
        global cells *const older = now;
        now = next;
        next = older;
    }
    store_span(&s, now, (global ulong *)work.out, work.pitch, staging);
}
