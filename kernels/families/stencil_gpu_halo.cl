/* stencil_gpu_halo.cl: how the lanes of stencil_gpu.cl get the halos of their patches.
 *
 * Along x they shuffle, if they can. Everything else goes through local memory, in messages of one
 * vector each. The edges that all the stages need are sent at once, with one barrier. So they must
 * come from planes before the present one, and the host sets LAG to ensure that.
 *
 * Generated: the *_SLOTS and SIDEWAYS_PLANE of src/compiler/codegen/stencil.h, and
 *   SIDEWAYS_COUNT, PADDED_PLANES   how many slots and planes are read at an offset in x or rows
 *   ROWS_IN_SUBGROUP                whether each row of lanes lies within a subgroup of lanes.cl
 *   MESSAGE_NUMBERS                 the numbers in a message
 *   EXCHANGE_BUFFERS                1 or 2 */

#define EACH_ROW(slot, r)                                                                          \
    EACH (slot, SLOTS)                                                                             \
        EACH (r, PATCH_ROWS)

typedef struct {
    number cells[SLOTS][PATCH_ROWS][PATCH_X];
} patch;

/* A padded plane is a patch with its halo. A stage has one for each plane that is read sideways,
 * and the last of those is plane EXCHANGED of its window. */
#define PADDED_X (PATCH_X + 2 * REACH_X)
#define PADDED_ROWS (PATCH_ROWS + 2 * REACH_ROWS)
#define NEWEST (REACH_PLANES + LAG)
#define EXCHANGED (REACH_PLANES + SIDEWAYS_PLANE)
typedef struct {
    patch planes[NEWEST + 1];
    number padded[PADDED_PLANES][SLOTS][PADDED_ROWS][PADDED_X];
} window;

/* ---- Where each number goes ---- */

#define SHUFFLED (ROWS_IN_SUBGROUP && SHUFFLES)

/* The columns and rows of a patch that may be sent. Only with PTX are shuffles certain. */
#define EDGE(patch, reach) ((patch) < 2 * (reach) ? (patch) : 2 * (reach))
#define EDGE_X (ROWS_IN_SUBGROUP && PTX ? 0 : EDGE(PATCH_X, REACH_X))
#define EDGE_ROWS EDGE(PATCH_ROWS, REACH_ROWS)

/* The index of a column or row among those that are sent, or -1. */
INLINE int rank_in_edge(int i, int patch, int reach)
{
    const int core = patch - EDGE(patch, reach);
    return i < reach ? i : i < reach + core ? -1 : i - core;
}

/* A sender is one slot of one stage. The rows come first. Then each column of all the senders goes
 * to one neighbour, and so they can share messages. */
#define SENDERS (DEPTH * SIDEWAYS_COUNT)
#define ROW_PITCH ROUND_UP(PATCH_X, MESSAGE_NUMBERS)
#define COLUMN_PITCH ROUND_UP(SENDERS *PATCH_ROWS, MESSAGE_NUMBERS)
#define ROW_NUMBERS (SENDERS * EDGE_ROWS * ROW_PITCH)
#define MESSAGES ((ROW_NUMBERS + EDGE_X * COLUMN_PITCH) / MESSAGE_NUMBERS)

INLINE int sender_of(int stage, int slot)
{
    return stage * SIDEWAYS_COUNT + (int)popcount(SIDEWAYS_SLOTS & ((1UL << slot) - 1));
}

INLINE int among_rows(int sender, int r, int i)
{
    return (sender * EDGE_ROWS + rank_in_edge(r, PATCH_ROWS, REACH_ROWS)) * ROW_PITCH + i;
}

INLINE int among_columns(int sender, int r, int i)
{
    return ROW_NUMBERS + rank_in_edge(i, PATCH_X, REACH_X) * COLUMN_PITCH + sender * PATCH_ROWS + r;
}

#if MESSAGE_NUMBERS == 1
typedef number sent_vector;
#else
typedef JOIN(NUMBER, MESSAGE_NUMBERS) sent_vector;
#endif

typedef union {
    sent_vector whole;
    number each[MESSAGE_NUMBERS];
} message;

/* Lanes at the group's ends read the wrong messages, or padding. The errors stay within the halo.
 */
#define PADDING_LANES (CEIL_DIV(REACH_X, PATCH_X) + CEIL_DIV(REACH_ROWS, PATCH_ROWS) * LANES_X)
typedef struct {
    sent_vector messages[MESSAGES ? MESSAGES * GROUP + 2 * PADDING_LANES : 1];
} edge_buffer;

/* With two buffers, a fast lane cannot overwrite what a slow lane has yet to read. */
typedef struct {
    edge_buffer buffers[EXCHANGE_BUFFERS];
} edge_buffers;
#define LOCAL_MEMORY edge_buffers

#define SENT_AT(box, n, away) ((box)->messages + lanes_id())[(n)*GROUP + PADDING_LANES + (away)]

/* ---- Exchanging ---- */

/* Call this before `slide`. */
INLINE void send_edges(const window windows[DEPTH], local edge_buffer *box)
{
#if MESSAGES
    if (SHUFFLED && !EDGE_ROWS) return;
    message messages[MESSAGES] = {0};
    EACH (stage, DEPTH)
        EACH_ROW (slot, r)
            EACH (i, SIDEWAYS_SLOTS >> slot & 1 ? PATCH_X : 0) {
                const number value = windows[stage].planes[EXCHANGED + 1].cells[slot][r][i];
                const int sender = sender_of(stage, slot);
                const int a = among_rows(sender, r, i), b = among_columns(sender, r, i);
                if (rank_in_edge(r, PATCH_ROWS, REACH_ROWS) >= 0)
                    messages[a / MESSAGE_NUMBERS].each[a % MESSAGE_NUMBERS] = value;
                if (EDGE_X && rank_in_edge(i, PATCH_X, REACH_X) >= 0)
                    messages[b / MESSAGE_NUMBERS].each[b % MESSAGE_NUMBERS] = value;
            }
    if (EXCHANGE_BUFFERS == 1) barrier(CLK_LOCAL_MEM_FENCE);
    EACH (n, MESSAGES)
        if (n < ROW_NUMBERS / MESSAGE_NUMBERS || !SHUFFLED) SENT_AT(box, n, 0) = messages[n].whole;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* The compiler reads each message only once. */
INLINE number fetch(local const edge_buffer *box, int n, int away)
{
    const message l = {SENT_AT(box, n / MESSAGE_NUMBERS, away)};
    return l.each[n % MESSAGE_NUMBERS];
}

INLINE number shuffle_by(number value, int away)
{
    number_words w = {value};
    EACH (n, NUMBER_WORDS) w.words[n] = lanes_from(w.words[n], away);
    return w.whole;
}

/* The nth of the 2 * reach places round a patch, along one axis. */
INLINE int halo_place(int n, int patch, int reach)
{
    return n < reach ? n - reach : n - reach + patch;
}

/* Fills a row of a padded plane, given its middle. That is row r of the patch that is `down` from
 * ours. */
INLINE void fill_row(local const edge_buffer *box, int sender, int r, int down, bool has_ends,
                     const number middle[PATCH_X], number row[PADDED_X])
{
    EACH (i, PATCH_X) row[REACH_X + i] = middle[i];
    if (!has_ends) return;
    EACH (n, 2 * REACH_X) {
        const int x = halo_place(n, PATCH_X, REACH_X);
        const int across = patches_away(x, PATCH_X), i = x - across * PATCH_X;
        const int sent_at = down ? among_rows(sender, r, i) : among_columns(sender, r, i);
        row[REACH_X + x] =
            SHUFFLED ? shuffle_by(middle[i], across) : fetch(box, sent_at, down * LANES_X + across);
    }
}

/* As one loop over all the rows, this takes NVIDIA many seconds to compile. */
INLINE void fill_padded(local const edge_buffer *box, int stage, int slot, const patch *own,
                        number padded_plane[PADDED_ROWS][PADDED_X])
{
    const int sender = sender_of(stage, slot);
    EACH (r, PATCH_ROWS)
        fill_row(box, sender, r, 0, ALONG_SLOTS >> slot & 1, own->cells[slot][r],
                 padded_plane[REACH_ROWS + r]);
    EACH (n, 2 * REACH_ROWS) {
        const int row = halo_place(n, PATCH_ROWS, REACH_ROWS);
        const int down = patches_away(row, PATCH_ROWS), r = row - down * PATCH_ROWS;
        number middle[PATCH_X];
        EACH (i, PATCH_X) middle[i] = fetch(box, among_rows(sender, r, i), down * LANES_X);
        fill_row(box, sender, r, down, DIAGONAL_SLOTS >> slot & 1, middle,
                 padded_plane[REACH_ROWS + row]);
    }
}

/* Moves a stage on by a plane. */
INLINE void slide(local const edge_buffer *box, int stage, const patch *fresh, window *kept)
{
    EACH (p, NEWEST + 1)
        EACH_ROW (slot, r)
            EACH (i, PATCH_X) {
                kept->planes[p].cells[slot][r][i] =
                    p < NEWEST ? kept->planes[p + 1].cells[slot][r][i] : fresh->cells[slot][r][i];
            }
    EACH (p, PADDED_PLANES - 1)
        EACH (slot, SLOTS)
            EACH (r, PADDED_ROWS)
                EACH (i, PADDED_X) kept->padded[p][slot][r][i] = kept->padded[p + 1][slot][r][i];
    EACH (slot, SLOTS)
        if (SIDEWAYS_SLOTS >> slot & 1)
            fill_padded(box, stage, slot, &kept->planes[EXCHANGED],
                        kept->padded[PADDED_PLANES - 1][slot]);
}

INLINE number read_window(const window *kept, int slot, int r, int i, int dx, int drow, int dplane)
{
    if (!dx && !drow) return kept->planes[REACH_PLANES + dplane].cells[slot][r][i];
    return kept->padded[PADDED_PLANES - 1 - SIDEWAYS_PLANE + dplane][slot][REACH_ROWS + r + drow]
                       [REACH_X + i + dx];
}
