/* plain.cl: the plain layout, which every kernel for rules but the stepping ones works on.
 *
 * A row has a run of whole 64-bit words for each bit of a state, lowest first. Cell x is bit x % 64
 * of a run's word x / 64, and the bits past the row's end are 0. */

/* A grid's line in the table of an arena; it is dense_entry in src/runtime/ops.h too. */
typedef struct {
    ulong start;    /* in each of the two buffers, in bytes; a multiple of 128 */
    ulong data;     /* where its rule's words are */
    long left, top; /* the coordinates of its first cell */
    uint width, height;
    uint pitch, strip_rows; /* of its plan */
    uint first_piece;
    uint parity; /* of the step at which it started */
    uint rim[2]; /* the cells at both ends of each axis that are only copies; see fold.cl */
    uint shift[2];
} member;

/* A kernel that is not for stepping takes one member for each place in its second dimension. */
#define OWN_MEMBER(table) ((table)[get_group_id(1)])
#define CELLS_OF(buffer, m) ((buffer) + (m).start / sizeof *(buffer))

INLINE uint plain_words(uint width)
{
    return (width + 63) / 64;
}

/* A word whose lowest `count` bits are set; any count is allowed. */
INLINE ulong low_bits(long count)
{
    return count >= 64 ? ~0UL : (1UL << max(count, 0L)) - 1;
}

/* The 64 bits that start `shift` bits into `low`, for a shift from 0 to 63. */
INLINE ulong straddle(ulong low, ulong high, uint shift)
{
    return low >> shift | high << 1 << (63 - shift);
}

/* The 64 cells of a run from any x on. Those off the row are dead. */
INLINE ulong plain_window(global const ulong *run, uint words, long x)
{
    const ulong i = x >> 6;
    return straddle(i < words ? run[i] : 0, i + 1 < words ? run[i + 1] : 0, x & 63);
}

/* The same for any place and plane of a member, whose rim counts as dead too. */
INLINE ulong true_window(global const ulong *buffer, const member *m, uint planes, uint plane,
                         long x, long y)
{
    if (y < m->rim[1] || y >= m->height - m->rim[1]) return 0;
    const uint words = plain_words(m->width);
    return plain_window(CELLS_OF(buffer, *m) + (y * planes + plane) * words, words, x) &
           low_bits(m->width - m->rim[0] - x) & ~low_bits(m->rim[0] - x);
}
