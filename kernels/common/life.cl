/* life.cl: the logic shared by the kernels that step a rule as a circuit. Each bit of a `word` is a
 * separate cell. A "class bit" is one bit that a rule needs to know about a neighbour, and a "line"
 * is three cells side by side. src/compiler/codegen/spec.h has the details.
 *
 * Generated, besides what launches.cl lists:
 *   word, WORD_BITS       the type that the family computes in, and its size
 *   TERNARY               1 if any function of three words is one instruction
 *   STATES                the number of states
 *   CLASS_BITS, SEEN      the number of class bits, and of the low planes that they depend on
 *   DECAYS                1 if only state 1 counts, and the circuit gives only birth and survival
 *   CLASS_SETS            without DECAYS: for each class bit, a bit for each state that has it
 *   ALTERNATES            1 if odd steps follow another rule than even ones
 *   TWO_RULES             1 if that is not just the even steps' rule with live and dead swapped
 *   LISTED                1 if each member's birth and survival lists are read from a buffer
 *   EVEN_PAIR, ODD_PAIR   without LISTED: the circuits, with the last six parameters of step_pair
 */

#define ALL_CELLS(state) ((state) ? ~(word)0 : (word)0)

/* Any function of three words: each result bit is bit 4a + 2b + c of the constant `table`. */
#if PTX
#define GATE3(table, a, b, c)                                                                      \
    ({                                                                                             \
        word result;                                                                               \
        asm("lop3.b32 %0, %1, %2, %3, " #table ";" : "=r"(result) : "r"(a), "r"(b), "r"(c));       \
        result;                                                                                    \
    })
#elif TERNARY && WORD_BITS > 64 && HAS_AVX512
typedef int word_ints __attribute__((ext_vector_type(WORD_BITS / 32)));
#define AS_INTS(a) __builtin_astype(a, word_ints)
#define TERNLOG_OF(bits) x86_ternary_##bits
#define TERNLOG(bits) TERNLOG_OF(bits)
#define GATE3(table, a, b, c)                                                                      \
    __builtin_astype(TERNLOG(WORD_BITS)(AS_INTS(a), AS_INTS(b), AS_INTS(c), table), word)
#else
#define GATE1(table, c) ((ALL_CELLS((table)&1) & ~(c)) | (ALL_CELLS((table)&2) & (c)))
#define GATE2(table, b, c) ((GATE1(table, c) & ~(b)) | (GATE1((table) >> 2, c) & (b)))
#define GATE3(table, a, b, c) ((GATE2(table, b, c) & ~(a)) | (GATE2((table) >> 4, b, c) & (a)))
#endif

INLINE word choose(word mask, word if_set, word if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

/* These two shift 32 cells by one, and fill the gap from the neighbouring word. Each is one
 * instruction on most GPUs. */
INLINE uint shift_in_low(uint west, uint middle)
{
#if PTX
    asm("shf.l.wrap.b32 %0, %1, %0, 1;" : "+r"(middle) : "r"(west));
    return middle;
#else
    return upsample(middle, west) >> 31;
#endif
}

INLINE uint shift_in_high(uint middle, uint east)
{
#if PTX
    asm("shf.r.wrap.b32 %0, %0, %1, 1;" : "+r"(middle) : "r"(east));
    return middle;
#else
    return upsample(east, middle) >> 1;
#endif
}

/* ---- Cells and lines ---- */

/* A word of cells, as the bits of their states. */
typedef struct {
    word planes[PLANES];
} cells;

/* A word of cells, as their neighbours see them. */
typedef struct {
    word bits[CLASS_BITS];
} classes;

/* Three words, and their sum. */
typedef struct {
    word before, middle, after, low, high;
} triple;

/* Three cells in a row or a column. What the circuit does not read is never computed or kept. */
typedef struct {
    triple triples[CLASS_BITS];
    cells own; /* the middle one */
} line;

INLINE cells all_in_state(uint state)
{
    cells all;
    EACH (p, PLANES) all.planes[p] = ALL_CELLS(state >> p & 1);
    return all;
}

/* The cells that have a bit set in planes 1 to `end` - 1. */
INLINE word past_one(cells some, int end)
{
    word any = 0;
    EACH (p, PLANES)
        if (p && p < end) any |= some.planes[p];
    return any;
}

INLINE classes classes_of(cells some)
{
    classes seen;
#if DECAYS
    seen.bits[0] = some.planes[0] & ~past_one(some, SEEN);
#else
    const uint sets[CLASS_BITS] = CLASS_SETS;
    EACH (s, CLASS_BITS) {
        word options[1 << SEEN];
        EACH (state, 1 << SEEN) options[state] = ALL_CELLS(sets[s] >> state & 1);
        EACH (p, SEEN)
            EACH (i, 1 << (SEEN - 1))
                options[i] = choose(some.planes[p], options[2 * i + 1], options[2 * i]);
        seen.bits[s] = options[0];
    }
#endif
    return seen;
}

INLINE triple add_three(word before, word middle, word after)
{
#if TERNARY
    const word low = GATE3(0x96, before, middle, after), high = GATE3(0xe8, before, middle, after);
#else
    const word odd = before ^ after, low = odd ^ middle, high = (before & after) | (odd & middle);
#endif
    const triple sum = {before, middle, after, low, high};
    return sum;
}

INLINE line line_from(classes before, classes middle, classes after, cells own)
{
    line made;
    EACH (s, CLASS_BITS) made.triples[s] = add_three(before.bits[s], middle.bits[s], after.bits[s]);
    made.own = own;
    return made;
}

/* Reads only the first SEEN planes of `before` and `after`. */
INLINE line line_of(cells before, cells middle, cells after)
{
    return line_from(classes_of(before), classes_of(middle), classes_of(after), middle);
}

/* ---- Rules that are data ---- */

/* A member's rule, if it is not compiled in. lives[parity][middle][n] says whether a cell lives
 * with n live neighbours. */
typedef struct {
    word lives[1 + ALTERNATES][2][LISTED ? 9 : 1];
} rule_lists;

INLINE rule_lists load_rule_lists(global const uint *data)
{
    rule_lists rule;
#if LISTED
    EACH (parity, 1 + ALTERNATES)
        EACH (middle, 2)
            EACH (n, 9)
                rule.lives[parity][middle][n] = ALL_CELLS(data[2 * parity + middle] >> n & 1);
#endif
    return rule;
}

#if LISTED
/* As `choose`. With two-input gates this takes the fewest, since the xor of two entries of
 * rule_lists is computed only once. */
INLINE word pick(word mask, word if_set, word if_clear)
{
    return TERNARY ? GATE3(0xca, mask, if_set, if_clear) : if_clear ^ (mask & (if_set ^ if_clear));
}

/* add_three takes its middle word last, so the two halves of a pair share its first gates. */
INLINE word follow_lists(const word lives[2][9], triple far, triple own, triple partner)
{
    const triple ones = add_three(own.low, far.low, partner.low);
    const triple twos = add_three(own.high, far.high, partner.high);
    word by_total[10], by_twos[5]; /* of all nine cells */
    EACH (n, 10) by_total[n] = pick(own.middle, lives[1][max(n - 1, 0)], lives[0][min(n, 8)]);
    by_total[0] = lives[0][0];
    by_total[9] = lives[1][8];
    EACH (n, 5) by_twos[n] = pick(ones.low, by_total[2 * n + 1], by_total[2 * n]);
    const word one_more = ones.high & twos.low, is_odd = ones.high ^ twos.low;
    return pick(is_odd, pick(twos.high, by_twos[3], by_twos[1]),
                pick(twos.high, pick(one_more, by_twos[4], by_twos[2]),
                     pick(one_more, by_twos[2], by_twos[0])));
}

#define LISTED_PAIR(parity, a, b, c, d, next_b, next_c)                                            \
    next_b->planes[0] =                                                                            \
        follow_lists(rule->lives[parity], a.triples[0], b.triples[0], c.triples[0]);               \
    next_c->planes[0] = follow_lists(rule->lives[parity], d.triples[0], c.triples[0], b.triples[0]);
#define EVEN_PAIR(a, b, c, d, next_b, next_c) LISTED_PAIR(0, a, b, c, d, next_b, next_c)
#define ODD_PAIR(a, b, c, d, next_b, next_c) LISTED_PAIR(1, a, b, c, d, next_b, next_c)
#endif

/* ---- Stepping ---- */

/* The next state of a line's middle cells, given those that would be born or would survive. */
INLINE cells decay(line now, word lives)
{
    const word is_dying = past_one(now.own, PLANES), first = now.own.planes[0];
    word is_last = ~(word)0; /* no higher state has all of these bits */
    EACH (p, PLANES)
        if ((STATES - 1) >> p & 1) is_last &= now.own.planes[p];
    cells next;
    next.planes[0] = choose(is_dying, ~first, lives);
    word carry = first & ~next.planes[0];
    EACH (p, PLANES) {
        if (!p) continue;
        next.planes[p] = now.own.planes[p] ^ carry;
        carry &= now.own.planes[p];
    }
    EACH (p, PLANES)
        if (STATES >> p & 1) next.planes[p] &= ~is_last;
    return next;
}

/* Takes four neighbouring lines, and gives the next state of the middle cells of b and c. `parity`
 * is that of the step being left. */
INLINE void step_pair(const rule_lists *rule, uint parity, line a, line b, line c, line d,
                      cells *next_b, cells *next_c)
{
#if ALTERNATES
    if (parity) {
        ODD_PAIR(a, b, c, d, next_b, next_c)
    } else
#endif
    {
        EVEN_PAIR(a, b, c, d, next_b, next_c)
    }
    if (DECAYS && STATES > 2) {
        *next_b = decay(b, next_b->planes[0]);
        *next_c = decay(c, next_c->planes[0]);
    }
}
