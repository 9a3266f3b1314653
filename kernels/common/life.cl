/* life.cl: the logic that the Life-like kernels share. Each bit of a `word` is a separate cell.
 *
 * Generated:
 *   word      the type that the family computes in
 *   PTX       1 where NVIDIA's inline assembly is allowed
 *   FIXED_X, FIXED_Y      1 if that axis has ends, 0 if it wraps
 *   OUTSIDE_X, OUTSIDE_Y  the state past those ends
 *   RULE_PAIR(a, b, c, d, next_b, next_c)  takes four neighbouring lines, and sets the next state
 *                                          of the middle cells of b and c */

/* Three cells in a row or a column: their sum as two bits, and the middle one. */
typedef struct {
    word low, high, cell;
} line;

#define ALL_CELLS(state) ((state) ? ~(word)0 : (word)0)

/* Any function of three words: each result bit is bit 4a + 2b + c of the constant `table`. */
#if PTX
#define GATE3(table, a, b, c)                                                                      \
    ({                                                                                             \
        word result;                                                                               \
        asm("lop3.b32 %0, %1, %2, %3, " #table ";" : "=r"(result) : "r"(a), "r"(b), "r"(c));       \
        result;                                                                                    \
    })
#else
#define GATE1(table, c) ((ALL_CELLS((table)&1) & ~(c)) | (ALL_CELLS((table)&2) & (c)))
#define GATE2(table, b, c) ((GATE1(table, c) & ~(b)) | (GATE1((table) >> 2, c) & (b)))
#define GATE3(table, a, b, c) ((GATE2(table, b, c) & ~(a)) | (GATE2((table) >> 4, b, c) & (a)))
#endif

INLINE line sum_line(word before, word cell, word after)
{
#if PTX
    const line sum = {GATE3(0x96, before, cell, after), GATE3(0xe8, before, cell, after), cell};
#else
    const word odd = before ^ after;
    const line sum = {odd ^ cell, (before & after) | (odd & cell), cell};
#endif
    return sum;
}

/* ---- What a kernel needs of any circuit ---- */

/* A word of cells. Their states are coded so that a neighbour matters only by the first SEEN. */
typedef struct {
    word planes[PLANES];
} cells;

/* From the bits of the states themselves, and back. */
INLINE cells encode(cells states)
{
    return states;
}

INLINE cells decode(cells coded)
{
    return coded;
}

INLINE cells all_in_state(uint state)
{
    cells states;
    UNROLLED
    for (int p = 0; p < PLANES; p++) states.planes[p] = ALL_CELLS(state >> p & 1);
    return encode(states);
}

/* It looks at only the first SEEN planes of `before` and `after`. */
INLINE line line_of(cells before, cells middle, cells after)
{
    return sum_line(before.planes[0], middle.planes[0], after.planes[0]);
}

/* What is not compiled in of a member's rule. */
typedef uint law;

INLINE law load_law(global const uint *data)
{
    return 0;
}

/* Takes four neighbouring lines, and gives the next state of the middle cells of b and c. `parity`
 * is that of the step being left. */
INLINE void step_pair(const law *rule, uint parity, line a, line b, line c, line d, cells *next_b,
                      cells *next_c)
{
    RULE_PAIR(a, b, c, d, next_b->planes[0], next_c->planes[0]);
}
