/* tree.cl: one step of any rule of the nearest cells, by look-up, on the bit planes of padded.cl.
 *
 * A rule's tree is cut into stages, each of which takes several cells at once: tree_tables.h has
 * the details. Empty space is passed over while it is still bits. Elsewhere a word's cells are
 * spread out into bytes, in whatever order is cheapest, and gathered up again after their look-ups.
 *
 * Generated: RADIX, CELLS_READ and STAGE_ENDS, from families_stages; STAGES, their number; and
 * `entry`, the type of a node's number. */

enum { ROOTS = 0, AFTER_EMPTY = 2, TABLES = 4, CELLS = 10, CORNERS = 036 };

#define LOW_BITS 0x01010101U
#define LOW_BYTES 0x00ff00ffU

/* C NW NE SW SE N W E S C */
constant int cell_x[CELLS] = {0, -1, 1, -1, 1, 0, -1, 1, 0, 0};
constant int cell_y[CELLS] = {0, -1, -1, 1, 1, -1, 0, 0, 1, 0};

typedef struct {
    global const uint *tables[STAGES];
    uint root, after_empty;
} tree;

INLINE word move_bits(word bits, int from, int to)
{
    return (from > to ? bits >> (from - to) : bits << (to - from)) & LOW_BITS << to;
}

/* bytes[1 + j] gets the states of cells j, j + 8, j + 16 and j + 24, for j from -1 to 8. */
INLINE void spread(INPUT uint *row, int pitch, word bytes[10])
{
    UNROLLED
    for (int j = 0; j < 10; j++) bytes[j] = 0;
    UNROLLED
    for (int p = 0; p < PLANES; p++) {
        INPUT uint *at = row + p * pitch;
        const word own = LOAD(at);
        bytes[0] |= move_bits(own << 1 | LOAD(at - 1) >> 31, 0, p);
        UNROLLED
        for (int j = 0; j < 8; j++) bytes[1 + j] |= move_bits(own, j, p);
        bytes[9] |= move_bits(own >> 1 | LOAD(at + 1) << 31, 7, p);
    }
}

/* Not 0 in each lane that has a cell in or beside it. */
INLINE word busy_lanes(INPUT uint *at, int pitch)
{
    word own = 0, left = 0, right = 0;
    UNROLLED
    for (int run = -PLANES; run < 2 * PLANES; run++) {
        own |= LOAD(at + run * pitch);
        if (!(CELLS_READ & CORNERS) && (run < 0 || run >= PLANES)) continue;
        left |= LOAD(at + run * pitch - 1);
        right |= LOAD(at + run * pitch + 1);
    }
    return own | left >> 31 | right << 31;
}

/* keys[stage][i] gets the 16-bit keys of bytes i and i + 2 of bytes[][1 + j]. */
INLINE void make_keys(word bytes[3][10], int j, lanes keys[STAGES][2])
{
    UNROLLED
    for (int i = 0; i < 2; i++) {
        word key = 0;
        int stage = 0;
        UNROLLED
        for (int c = 0; c < CELLS; c++) {
            if (CELLS_READ >> c & 1)
                key = key * RADIX + (bytes[1 + cell_y[c]][1 + j + cell_x[c]] >> 8 * i & LOW_BYTES);
            if (!(STAGE_ENDS >> c & 1)) continue;
            keys[stage++][i].all = key;
            key = 0;
        }
    }
}

/* The next states of a lane's four cells, whose loads do not wait for each other. */
INLINE uint look_up(const tree *t, lanes keys[STAGES][2], int lane)
{
    uint nodes[4] = {t->root, t->root, t->root, t->root}, span = 1;
    int stage = 0;
    UNROLLED
    for (int c = 0; c < CELLS; c++) {
        if (CELLS_READ >> c & 1) span *= RADIX;
        if (!(STAGE_ENDS >> c & 1)) continue;
        UNROLLED
        for (int i = 0; i < 4; i++) {
            const uint pair = keys[stage][i % 2].lane[lane];
            const uint at = nodes[i] * span + (i < 2 ? pair & 0xffff : pair >> 16);
            nodes[i] = c == CELLS - 1 ? ((global const uchar *)t->tables[stage])[at]
                                      : ((global const entry *)t->tables[stage])[at];
        }
        stage++;
        span = 1;
    }
    return nodes[0] | nodes[1] << 8 | nodes[2] << 16 | nodes[3] << 24;
}

INLINE bool is_zero(word w)
{
#if LANES == 1
    return !w;
#else
    const ulong2 folded = as_ulong2(w.lo | w.hi);
    return !(folded.x | folded.y);
#endif
}

/* Only the first `true_lanes` hold states; the others could lead a look-up anywhere. */
INLINE void step_word(const tree *t, INPUT uint *from, global uint *to, int pitch, int true_lanes)
{
    const lanes busy = {busy_lanes(from, pitch)};
    if (is_zero(busy.all)) {
        UNROLLED
        for (int p = 0; p < PLANES; p++) STORE((word)everywhere(t->after_empty, p), to + p * pitch);
        return;
    }
    int chosen[LANES] = {0}, count = LANES == 1;
    for (int i = 0; LANES > 1 && i < min(true_lanes, LANES); i++) {
        chosen[count] = i;
        count += busy.lane[i] != 0;
    }

    word bytes[3][10];
    UNROLLED
    for (int y = 0; y < 3; y++) spread(from + (y - 1) * PLANES * pitch, pitch, bytes[y]);
    lanes next[8];
    UNROLLED
    for (int j = 0; j < 8; j++) {
        lanes keys[STAGES][2];
        make_keys(bytes, j, keys);
        next[j].all = t->after_empty * LOW_BITS;
        _Pragma("unroll 1") for (int i = 0; i < count; i++) next[j].lane[chosen[i]] =
            look_up(t, keys, chosen[i]);
    }
    UNROLLED
    for (int p = 0; p < PLANES; p++) {
        word plane = 0;
        UNROLLED
        for (int j = 0; j < 8; j++) plane |= move_bits(next[j].all, p, j);
        STORE(plane, to + p * pitch);
    }
}

INLINE void step_band(band b)
{
    tree t = {.root = b.data[ROOTS + b.parity], .after_empty = b.data[AFTER_EMPTY + b.parity]};
    UNROLLED
    for (int stage = 0; stage < STAGES; stage++) t.tables[stage] = b.data + b.data[TABLES + stage];
    const int columns = (b.words + LANES - 1) / LANES;
    FOR_PLACES (row, b.rows, column, columns) {
        const long place = (long)row * PLANES * b.pitch + column * LANES;
        step_word(&t, b.from + place, b.to + place, b.pitch, b.words - column * LANES);
    }
}
