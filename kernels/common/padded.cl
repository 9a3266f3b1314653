/* padded.cl: bit planes with a border, so that a step never has to test where the grid ends.
 *
 * A row is RUNS arrays ("runs") of `pitch` 32-bit words, with cell x in bit x % 32 of word x / 32.
 * The last PLANES runs hold the state. If there are more, the first marks the cells in state 1, and
 * with RANKED the second counts such cells in all the words to the left. With STATE_WEIGHTS, a list
 * by state, the first runs hold the bits of each cell's weight instead. Neighbours read only the
 * first SEEN_RUNS, which have a border of PAD_WORDS words on each side. There are also PAD_ROWS
 * rows of border above and below. Anything further out is garbage.
 *
 * Generated: those six, and LANES, the words that a work-item takes at once. */

#if LANES == 1
typedef uint word;
#else
typedef uint8 word;
#endif

/* PoCL would split vload8 and vstore8 into scalar accesses. */
typedef word __attribute__((aligned(4))) unaligned_word;
#define LOAD(at) (*(INPUT unaligned_word *)(at))
#define STORE(value, at) (*(global unaligned_word *)(at) = (value))

/* For work that must be done a lane at a time. */
typedef union {
    word all;
    uint lane[LANES];
    ushort pair[LANES][2];
    uchar byte[LANES][4];
} lanes;

/* The 32 bits that start `shift` bits into `low`, for a shift from 0 to 31. */
INLINE word funnel(word low, word high, uint shift)
{
#if PTX && LANES == 1
    uint both;
    asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(both) : "r"(low), "r"(high), "r"(shift));
    return both;
#else
    return low >> shift | high << 1 << (31 - shift);
#endif
}

/* The cells that lie `dx` to the right of those at `at`. */
INLINE word window(INPUT uint *at, int dx)
{
    return funnel(LOAD(at + (dx >> 5)), LOAD(at + (dx >> 5) + 1), dx & 31);
}

/* Bit `bit` of `value`, copied to all 32 bits. */
INLINE uint everywhere(uint value, int bit)
{
    return -(value >> bit & 1);
}

/* A word whose lowest `count` bits are set; any count is allowed. */
INLINE uint low_cells(int count)
{
    return count >= 32 ? ~0U : (1U << max(count, 0)) - 1;
}

INLINE int words_for(uint width)
{
    return (width + 31) / 32;
}

/* The offset from the start of a member's buffer to its first word that is not border. */
INLINE long origin_of(uint pitch)
{
    return (long)PAD_ROWS * RUNS * pitch + PAD_WORDS;
}

INLINE int wrapped(int i, int size)
{
    const int near = i < 0 ? i + size : i < size ? i : i - size;
    if ((uint)near < (uint)size) return near;
    const int rest = i % size;
    return rest < 0 ? rest + size : rest;
}

#ifdef STATE_WEIGHTS
constant uchar state_weights[1 << PLANES] = {STATE_WEIGHTS};

/* One bit of the weights of some cells, given the bits of their states. */
INLINE word weight_bit(const word planes[PLANES], int bit)
{
    word found = 0;
    EACH (state, 1 << PLANES) {
        word is_state = everywhere(state_weights[state], bit);
        EACH (p, PLANES) is_state &= planes[p] ^ ~everywhere(state, p);
        found |= is_state;
    }
    return found;
}
#endif

/* What a run holds where every cell is in one state. */
INLINE uint run_of_state(uint state, int run)
{
    if (run >= RUNS - PLANES) return everywhere(state, run - RUNS + PLANES);
#ifdef STATE_WEIGHTS
    return everywhere(state_weights[state], run);
#else
    return everywhere(state == 1, 0);
#endif
}

/* Word i of a run that is extended for ever by the boundary. It reads no border. */
INLINE uint endless_word(global const uint *cells, int width, int i, uint outside)
{
    if ((uint)i < (uint)width / 32) return cells[i];
    if (FIXED_X) {
        const uint inside = i < 0 ? 0 : low_cells(width - 32 * i);
        return (inside ? cells[i] & inside : 0) | (outside & ~inside);
    }
    /* Intel's CPU runtime may divide before it has made this test. */
    if (width % 32 == 0) return cells[wrapped(i, max(width / 32, 1))];
    uint all = 0;
    for (int got = 0, x = wrapped(32 * i, width); got < 32;) {
        const int count = min(32 - (x & 31), width - x);
        all |= (cells[x >> 5] >> (x & 31) & low_cells(count)) << got;
        got += count;
        x = x + count == width ? 0 : x + count;
    }
    return all;
}

/* What a run holds in a row past a fixed end. Columns count from the start of the border. */
INLINE uint outside_word(int run, int column)
{
    return RANKED && run == 1 ? 32U * column * (OUTSIDE_Y == 1) : run_of_state(OUTSIDE_Y, run);
}

/* One word of a state's plane, from anywhere on the grid or in its border. */
INLINE uint plane_word(global const ulong *plain, const member *m, int plane, int column, int y)
{
    const int run = RUNS - PLANES + plane;
    if (FIXED_Y && (uint)y >= m->size[1]) return outside_word(run, column);
    plain += ((ulong)wrapped(y, m->size[1]) * PLANES + plane) * plain_words(m->size[0]);
    return endless_word((global const uint *)plain, m->size[0], column - PAD_WORDS,
                        run_of_state(OUTSIDE_X, run));
}

INLINE uint live_word(global const ulong *plain, const member *m, int column, int y)
{
    uint is_live = ~0U;
    for (int plane = 0; plane < PLANES; plane++)
        is_live &= plane_word(plain, m, plane, column, y) ^ everywhere(plane > 0, 0);
    return is_live;
}

NOINLINE void pack_words(global const ulong *plain, global uint *own, const member *m,
                         portion places)
{
    FOR_PORTION (place, places) {
        const uint row = place / m->pitch, column = place - (ulong)row * m->pitch;
        const int y = (int)row - PAD_ROWS;
        global uint *to = own + (ulong)row * RUNS * m->pitch + column;
        for (int plane = 0; plane < PLANES; plane++)
            to[(RUNS - PLANES + plane) * m->pitch] = plane_word(plain, m, plane, column, y);
#ifdef STATE_WEIGHTS
        word planes[PLANES];
        EACH (p, PLANES) planes[p] = to[(SEEN_RUNS + p) * m->pitch];
        EACH (run, SEEN_RUNS) {
            const lanes bits = {weight_bit(planes, run)};
            to[run * m->pitch] = bits.lane[0];
        }
#else
        if (RUNS > PLANES) *to = live_word(plain, m, column, y);
#endif
        for (uint i = 0, rank = 0; RANKED && !column && i < m->pitch; i++) {
            to[m->pitch + i] = rank;
            rank += popcount(live_word(plain, m, i, y));
        }
    }
}

INLINE void pack_member(global const ulong *plain, global uint *own, const member *m)
{
    pack_words(plain, own, m, portion_of((ulong)(m->size[1] + 2 * PAD_ROWS) * m->pitch));
}

INLINE void unpack_member(global const uint *own, global ulong *plain, const member *m)
{
    const uint words = plain_words(m->size[0]);
    FOR_SHARE (place, (ulong)m->size[1] * words) {
        const uint y = place / words, i = place - (ulong)y * words;
        global const uint *from = own + origin_of(m->pitch) + (ulong)y * RUNS * m->pitch + 2 * i;
        for (int plane = 0; plane < PLANES; plane++) {
            global const uint *pair = from + (RUNS - PLANES + plane) * m->pitch;
            plain[((ulong)y * PLANES + plane) * words + i] =
                (pair[0] | (ulong)pair[1] << 32) & low_bits(m->size[0] - 64L * i);
        }
    }
}

/* ---- What a family's step_band is handed ---- */

/* Whole rows that a group is to take one step further. The caller fills their border. */
typedef struct {
    INPUT uint *from; /* the first row's first word that is not border */
    global uint *to;
    global const uint *data;
    int rows, words, pitch;
    uint parity;       /* of the step */
    uint odd_x, odd_y; /* of the first cell's coordinates, if the rule depends on them */
} band;

/* Runs its body for this work-item's share of a rectangle. */
#if GROUP == 1
#define FOR_PLACES(row, rows, column, columns)                                                     \
    for (int row = 0; row < (rows); row++)                                                         \
        for (int column = 0; column < (columns); column++)
#else
#define FOR_PLACES(row, rows, column, columns)                                                     \
    for (int row = (uint)get_local_id(0) / (columns), column = get_local_id(0) - row * (columns);  \
         row < (rows); column += GROUP % (uint)(columns),                                          \
             row += GROUP / (uint)(columns) + (column >= (columns)),                               \
             column -= column >= (columns) ? (columns) : 0)
#endif
