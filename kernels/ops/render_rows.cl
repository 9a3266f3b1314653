/* render_rows.cl: sum_box for a CPU and two states, where it is several times as fast.
 *
 * A work-item has a row of blocks to itself. It adds 15 rows of cells at a time into four bit
 * planes, 256 columns at once. A block's count is then the difference of two running totals. */

enum { SUMMED_ROWS = 15, DIGITS = 4, CHUNK_WORDS = 256 };

typedef ulong4 __attribute__((aligned(8))) unaligned_vector;

/* For each column of a chunk, how many of the rows have a live cell. */
typedef struct {
    union {
        ulong4 vectors[CHUNK_WORDS / 4 + 1];
        ulong words[CHUNK_WORDS + 4];
    } digits[DIGITS];
    uint before[CHUNK_WORDS + 1]; /* the total of all earlier words */
} column_sums;

INLINE ulong4 vector_at(global const ulong *words, uint left)
{
    if (left >= 4) return *(global const unaligned_vector *)words;
    return (ulong4)(words[0], left > 1 ? words[1] : 0, left > 2 ? words[2] : 0, 0);
}

INLINE uint total_in(const column_sums *sums, uint word, ulong columns)
{
    uint total = 0;
    EACH (d, DIGITS) total += (uint)popcount(sums->digits[d].words[word] & columns) << d;
    return total;
}

INLINE void sum_columns(const square *s, uint words, column_sums *sums)
{
    for (uint i = 0; i < words; i += 4) {
        ulong4 digits[DIGITS] = {0};
        for (uint row = 0; row < s->rows; row++) {
            ulong4 carry = vector_at(s->words + row * s->row_step + i, words - i);
            EACH (d, DIGITS) {
                digits[d] ^= carry;
                carry &= ~digits[d];
            }
        }
        EACH (d, DIGITS) sums->digits[d].vectors[i / 4] = digits[d];
    }
    EACH (d, DIGITS) sums->digits[d].words[words] = 0;
    sums->before[0] = 0;
    for (uint i = 0; i < words; i++)
        sums->before[i + 1] = sums->before[i] + total_in(sums, i, ~0UL);
}

/* Of the columns before x, which is from 0 to the chunk's width. */
INLINE uint total_before(const column_sums *sums, uint x)
{
    return sums->before[x / 64] + total_in(sums, x / 64, (1UL << x % 64) - 1);
}

/* The square is `words` wide, and lies in row j of the blocks. */
INLINE void add_chunk(global uchar *buffer, const runtime_image *e, const square *s, uint words,
                      uint j)
{
    column_sums sums;
    sum_columns(s, words, &sums);
    if (!sums.before[words]) return;
    global const long *const xs = EDGES(buffer, *e, 0);
    global uint *const counts = (global uint *)buffer + (ulong)j * e->count[0];
    const long width = 64 * words;
    const uint first = block_at(xs, e->count[0], s->left);
    const uint last = block_at(xs, e->count[0], s->left + width - 1);
    uint earlier = total_before(&sums, max(xs[first] - s->left, 0L));
    for (uint i = first; i <= last; i++) {
        const uint total = total_before(&sums, min(xs[i + 1] - s->left, width));
        counts[i] += total - earlier;
        earlier = total;
    }
}

/* Its arguments are those of sum_box, with one plane and narrow counts. */
KERNEL void sum_rows(global uchar *buffer, runtime_image e, uint planes, uint wide,
                     global const ulong *restrict cells, member m, uint4 part)
{
    global const long *const ys = EDGES(buffer, e, 1);
    const ulong words = plain_words(m.size[0]), right = part.x + part.z;
    FOR_SHARE (j, e.count[1]) {
        const long bottom = min(ys[j + 1] - m.origin[1], (long)m.size[1]);
        for (long y = max(ys[j] - m.origin[1], 0L); y < bottom; y += SUMMED_ROWS) {
            for (ulong word = part.x; word < right; word += CHUNK_WORDS) {
                const square s = {CELLS_OF(cells, m) + y * words + word, words,
                                  .left = m.origin[0] + 64 * (long)word,
                                  .rows = min(bottom - y, (long)SUMMED_ROWS)};
                add_chunk(buffer, &e, &s, min(right - word, (ulong)CHUNK_WORDS), j);
            }
        }
    }
}
