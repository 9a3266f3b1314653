/* stencil_gpu_rims.cl: how the lanes of stencil_gpu.cl get the cells round their patches.
 *
 * Along x they shuffle, if they can. All else is posted through local memory, in letters of several
 * numbers. The rims that all the stages need are posted at once, with one barrier. So they must be
 * of planes that came before the present one, and the host sets LAG to see to that.
 *
 * Generated: the *_SLOTS and SIDEWAYS_PLANE of src/compiler/codegen/stencil.h, and
 *   SIDEWAYS_COUNT, SHEETS   how many slots and planes are read sideways
 *   IS_TEAMED                whether each row of lanes lies within a team of lanes.cl
 *   LETTER, BOXES            the numbers in a letter, and 1 or 2 */

#define EACH_ROW(slot, r)                                                                          \
    EACH (slot, SLOTS)                                                                             \
        EACH (r, PATCH_ROWS)

typedef struct {
    number cells[SLOTS][PATCH_ROWS][PATCH_X];
} patch;

/* A sheet is a patch with its rim. A stage has one for each plane that is read sideways, of which
 * the last is TRADED. */
#define SHEET_X (PATCH_X + 2 * REACH_X)
#define SHEET_ROWS (PATCH_ROWS + 2 * REACH_ROWS)
#define NEWEST (REACH_PLANES + LAG)
#define TRADED (REACH_PLANES + SIDEWAYS_PLANE)
typedef struct {
    patch planes[NEWEST + 1];
    number sheets[SHEETS][SLOTS][SHEET_ROWS][SHEET_X];
} window;

/* ---- Where each number goes ---- */

#define SHUFFLED (IS_TEAMED && SHUFFLES)

/* The columns and rows of a patch that may be posted. Only PTX is sure to have its shuffles. */
#define RIM(patch, reach) ((patch) < 2 * (reach) ? (patch) : 2 * (reach))
#define RIM_X (IS_TEAMED && PTX ? 0 : RIM(PATCH_X, REACH_X))
#define RIM_ROWS RIM(PATCH_ROWS, REACH_ROWS)

/* A column's or row's number among those, or -1. */
INLINE int rank_in_rim(int i, int patch, int reach)
{
    const int core = patch - RIM(patch, reach);
    return i < reach ? i : i < reach + core ? -1 : i - core;
}

/* A sender is one slot of one stage. The rows come first. Then each column of all the senders goes
 * to one neighbour, and so they can share letters. */
#define SENDERS (DEPTH * SIDEWAYS_COUNT)
#define ROW_PITCH ROUND_UP(PATCH_X, LETTER)
#define COLUMN_PITCH ROUND_UP(SENDERS *PATCH_ROWS, LETTER)
#define ROW_NUMBERS (SENDERS * RIM_ROWS * ROW_PITCH)
#define LETTERS ((ROW_NUMBERS + RIM_X * COLUMN_PITCH) / LETTER)

INLINE int sender_of(int stage, int slot)
{
    return stage * SIDEWAYS_COUNT + (int)popcount(SIDEWAYS_SLOTS & ((1UL << slot) - 1));
}

INLINE int among_rows(int sender, int r, int i)
{
    return (sender * RIM_ROWS + rank_in_rim(r, PATCH_ROWS, REACH_ROWS)) * ROW_PITCH + i;
}

INLINE int among_columns(int sender, int r, int i)
{
    return ROW_NUMBERS + rank_in_rim(i, PATCH_X, REACH_X) * COLUMN_PITCH + sender * PATCH_ROWS + r;
}

#if LETTER == 1
typedef number sealed;
#else
typedef JOIN(NUMBER, LETTER) sealed;
#endif

typedef union {
    sealed whole;
    number each[LETTER];
} letter;

/* Lanes at the group's ends read the wrong letters, or spare ones. That spoils only the halo. */
#define SPARE_LANES (CEIL_DIV(REACH_X, PATCH_X) + CEIL_DIV(REACH_ROWS, PATCH_ROWS) * LANES_X)
typedef struct {
    sealed letters[LETTERS ? LETTERS * GROUP + 2 * SPARE_LANES : 1];
} postbox;

/* With two, a quick lane's next letters cannot spoil a slow lane's present ones. */
typedef struct {
    postbox boxes[BOXES];
} postboxes;
#define ROOM postboxes

#define LETTER_OF(box, n, away) ((box)->letters + lanes_id())[(n)*GROUP + SPARE_LANES + (away)]

/* ---- Trading ---- */

/* Before the windows slide. */
INLINE void post_rims(const window windows[DEPTH], local postbox *box)
{
#if LETTERS
    if (SHUFFLED && !RIM_ROWS) return;
    letter letters[LETTERS] = {0};
    EACH (stage, DEPTH)
        EACH_ROW (slot, r)
            EACH (i, SIDEWAYS_SLOTS >> slot & 1 ? PATCH_X : 0) {
                const number value = windows[stage].planes[TRADED + 1].cells[slot][r][i];
                const int sender = sender_of(stage, slot);
                const int a = among_rows(sender, r, i), b = among_columns(sender, r, i);
                if (rank_in_rim(r, PATCH_ROWS, REACH_ROWS) >= 0)
                    letters[a / LETTER].each[a % LETTER] = value;
                if (RIM_X && rank_in_rim(i, PATCH_X, REACH_X) >= 0)
                    letters[b / LETTER].each[b % LETTER] = value;
            }
    if (BOXES == 1) barrier(CLK_LOCAL_MEM_FENCE);
    EACH (n, LETTERS)
        if (n < ROW_NUMBERS / LETTER || !SHUFFLED) LETTER_OF(box, n, 0) = letters[n].whole;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* The compiler reads each letter only once. */
INLINE number fetch(local const postbox *box, int n, int away)
{
    const letter l = {LETTER_OF(box, n / LETTER, away)};
    return l.each[n % LETTER];
}

INLINE number shuffle_by(number value, int away)
{
    wording w = {value};
    EACH (n, NUMBER_WORDS) w.words[n] = lanes_from(w.words[n], away);
    return w.whole;
}

/* The nth of the 2 * reach places round a patch, along one axis. */
INLINE int rim_place(int n, int patch, int reach)
{
    return n < reach ? n - reach : n - reach + patch;
}

/* Fills a row of a sheet, given its middle. That is row r of the patch that is `down` from ours. */
INLINE void fill_row(local const postbox *box, int sender, int r, int down, bool has_ends,
                     const number middle[PATCH_X], number row[SHEET_X])
{
    EACH (i, PATCH_X) row[REACH_X + i] = middle[i];
    if (!has_ends) return;
    EACH (n, 2 * REACH_X) {
        const int x = rim_place(n, PATCH_X, REACH_X);
        const int across = patches_away(x, PATCH_X), i = x - across * PATCH_X;
        const int posted = down ? among_rows(sender, r, i) : among_columns(sender, r, i);
        row[REACH_X + x] =
            SHUFFLED ? shuffle_by(middle[i], across) : fetch(box, posted, down * LANES_X + across);
    }
}

/* As one loop over all the rows, this takes NVIDIA many seconds to compile. */
INLINE void fill_sheet(local const postbox *box, int stage, int slot, const patch *own,
                       number sheet[SHEET_ROWS][SHEET_X])
{
    const int sender = sender_of(stage, slot);
    EACH (r, PATCH_ROWS)
        fill_row(box, sender, r, 0, ALONG_SLOTS >> slot & 1, own->cells[slot][r],
                 sheet[REACH_ROWS + r]);
    EACH (n, 2 * REACH_ROWS) {
        const int row = rim_place(n, PATCH_ROWS, REACH_ROWS);
        const int down = patches_away(row, PATCH_ROWS), r = row - down * PATCH_ROWS;
        number middle[PATCH_X];
        EACH (i, PATCH_X) middle[i] = fetch(box, among_rows(sender, r, i), down * LANES_X);
        fill_row(box, sender, r, down, DIAGONAL_SLOTS >> slot & 1, middle, sheet[REACH_ROWS + row]);
    }
}

/* Moves a stage on by a plane. */
INLINE void slide(local const postbox *box, int stage, const patch *fresh, window *kept)
{
    EACH (p, NEWEST + 1)
        EACH_ROW (slot, r)
            EACH (i, PATCH_X) {
                kept->planes[p].cells[slot][r][i] =
                    p < NEWEST ? kept->planes[p + 1].cells[slot][r][i] : fresh->cells[slot][r][i];
            }
    EACH (p, SHEETS - 1)
        EACH (slot, SLOTS)
            EACH (r, SHEET_ROWS)
                EACH (i, SHEET_X) kept->sheets[p][slot][r][i] = kept->sheets[p + 1][slot][r][i];
    EACH (slot, SLOTS)
        if (SIDEWAYS_SLOTS >> slot & 1)
            fill_sheet(box, stage, slot, &kept->planes[TRADED], kept->sheets[SHEETS - 1][slot]);
}

INLINE number read_window(const window *kept, int slot, int r, int i, int dx, int drow, int dplane)
{
    if (!dx && !drow) return kept->planes[REACH_PLANES + dplane].cells[slot][r][i];
    return kept->sheets[SHEETS - 1 - SIDEWAYS_PLANE + dplane][slot][REACH_ROWS + r + drow]
                       [REACH_X + i + dx];
}
