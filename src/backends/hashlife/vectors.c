/* Steps leaves with a row of cells in each lane of a vector. It is compiled once for each
 * instruction set, with VECTORS as the name of its table.
 *
 * Cells near the sides of a block go wrong, one more at each step, and are not in the result. */
#include <assert.h>
#include <string.h>

#include "backends/hashlife/leaves.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a leaf's words are read as its rows");

/* EACH_LANE gives the numbers from n up, one for each lane of 32 bits, and EACH_PAIR of 64. */
#define PAIR(n) (n), (n) + 1
#define FOUR(n) PAIR(n), PAIR((n) + 2)
#define EIGHT(n) FOUR(n), FOUR((n) + 4)
#if defined(__AVX512F__)
#include <immintrin.h>
#define BYTES 64
#define EACH_LANE(n) EIGHT(n), EIGHT((n) + 8)
#define EACH_PAIR EIGHT
#elif defined(__AVX2__)
#define BYTES 32
#define EACH_LANE EIGHT
#define EACH_PAIR FOUR
#else
#define BYTES 16
#define EACH_LANE FOUR
#define EACH_PAIR PAIR
#endif

typedef uint64_t wide __attribute__((vector_size(BYTES))); /* rows of 64 cells */
typedef uint32_t wide_half __attribute__((vector_size(BYTES / 2)));
typedef uint32_t narrow __attribute__((vector_size(BYTES))); /* rows of 32 */
typedef uint16_t narrow_half __attribute__((vector_size(BYTES / 2)));

#if defined(__clang__)
#define SHUFFLE(type, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(type, a, b, ...) __builtin_shuffle(a, b, (type){__VA_ARGS__})
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 32")

/* GATE's table is its expression of these, and a constant. */
enum { A = 0xaa, B = 0xcc, C = 0xf0 };
enum { PARITY = A ^ B ^ C, MAJORITY = (A & B) | (C & (A | B)), CHOICE = (A & ~C) | (B & C) };

#if defined(__AVX512F__)
#define GATE(table, a, b, c)                                                                       \
    ((wide)_mm512_ternarylogic_epi64((__m512i)(c), (__m512i)(b), (__m512i)(a), (table)&255))
#else
/* An exclusive or of products, most of which the compiler drops. A product is among them if an odd
 * number of the table's `entries` are set: those that have no other input. */
#define TERM(table, entries) ((uint64_t)0 - (uint64_t)__builtin_parity((table) & (entries)))
#define GATE(table, a, b, c)                                                                       \
    ((((a)&TERM(table, 0x03)) ^ ((b) & (TERM(table, 0x05) ^ ((a)&TERM(table, 0x0f))))) ^           \
     ((c) & ((TERM(table, 0x11) ^ ((a)&TERM(table, 0x33))) ^                                       \
             ((b) & (TERM(table, 0x55) ^ ((a)&TERM(table, 0xff)))))))
#endif

INLINE bool is_any(wide bits)
{
    uint64_t any = 0;
    for (int i = 0; i < BYTES / 8; i++) any |= bits[i];
    return any;
}

/* ---- Lists of counts, on 64x64 cells ---- */

enum { WIDE_ROWS = BYTES / 8, WIDE_VECTORS = 64 / WIDE_ROWS };

/* [n] is all ones if a cell lives on that has n live cells in its block of nine. */
typedef struct {
    wide if_dead[10], if_alive[10];
} outcomes;

/* The block's sum is ones + 2 (twos + carry) + 4 fours. `lists` is NULL for Life. */
INLINE wide decide(const outcomes *lists, wide own, wide ones, wide carry, wide twos, wide fours)
{
    if (!lists) {
        const wide is_one = GATE((A ^ B) & ~C, carry, twos, fours);
        const wide is_two = GATE((A & B & ~C) | (~A & ~B & C), carry, twos, fours);
        return GATE(CHOICE, is_two & own, is_one, ones);
    }
    wide pairs[5];
    UNROLL for (size_t n = 0; n < 5; n++) pairs[n] =
        GATE(CHOICE, GATE(CHOICE, lists->if_dead[2 * n], lists->if_alive[2 * n], own),
             GATE(CHOICE, lists->if_dead[2 * n + 1], lists->if_alive[2 * n + 1], own), ones);
    wide sums[3];
    UNROLL for (size_t n = 0; n < 3; n++) sums[n] = GATE(CHOICE, pairs[n], pairs[n + 2], fours);
    return GATE(CHOICE, GATE(CHOICE, sums[0], sums[2], twos), sums[1], carry ^ twos);
}

/* Steps all but `skipped` vectors at the top and at the bottom. */
INLINE void step_rows(const outcomes *lists, wide *rows, int skipped)
{
    wide before = rows[skipped ? skipped - 1 : 0];
    UNROLL for (int i = skipped; i < WIDE_VECTORS - skipped; i++)
    {
        const wide own = rows[i], after = rows[i + 1 < WIDE_VECTORS ? i + 1 : i];
        const wide north = SHUFFLE(wide, before, own, EACH_PAIR(WIDE_ROWS - 1));
        const wide south = SHUFFLE(wide, own, after, EACH_PAIR(1));
        const wide low = GATE(PARITY, north, south, own), high = GATE(MAJORITY, north, south, own);
        rows[i] = decide(lists, own, GATE(PARITY, low + low, low >> 1, low),
                         GATE(MAJORITY, low + low, low >> 1, low),
                         GATE(PARITY, high + high, high >> 1, high),
                         GATE(MAJORITY, high + high, high >> 1, high));
        before = own;
    }
}

INLINE wide load_wide(const uint64_t *leaf, int vector)
{
    wide_half rows;
    memcpy(&rows, (const char *)leaf + (size_t)vector * sizeof rows, sizeof rows);
    return __builtin_convertvector(rows, wide);
}

/* `lists` has one for each parity, from that of the first step. */
INLINE bool step_wide(const outcomes *lists, const uint64_t *const quarters[4], int steps,
                      uint64_t *leaf)
{
    enum { HALF = WIDE_VECTORS / 2 };
    wide rows[WIDE_VECTORS], any = {0};
    UNROLL for (int i = 0; i < WIDE_VECTORS; i++) rows[i] =
        load_wide(quarters[i < HALF ? 0 : 2], i % HALF) |
        load_wide(quarters[i < HALF ? 1 : 3], i % HALF) << 32;
    int done = 0;
    for (; steps - done > 9; done++) step_rows(lists ? lists + done % 2 : NULL, rows, 0);
    for (; done < steps; done++) step_rows(lists ? lists + done % 2 : NULL, rows, 8 / WIDE_ROWS);
    UNROLL for (int i = 0; i < HALF; i++)
    {
        const wide_half middle = __builtin_convertvector(rows[HALF / 2 + i] >> 16, wide_half);
        memcpy((char *)leaf + (size_t)i * sizeof middle, &middle, sizeof middle);
        any |= rows[HALF / 2 + i];
    }
    return is_any(any & 0x0000FFFFFFFF0000);
}

static bool step_life(const hashlife_rule *rule, const uint64_t *const quarters[4], int steps,
                      int parity, uint64_t *leaf)
{
    (void)rule;
    (void)parity;
    return step_wide(NULL, quarters, steps, leaf);
}

static bool step_counts(const hashlife_rule *rule, const uint64_t *const quarters[4], int steps,
                        int parity, uint64_t *leaf)
{
    outcomes lists[2];
    for (int i = 0; i < 2; i++) UNROLL for (int n = 0; n < 10; n++)
        {
            const core_counts counts = rule->counts[parity ^ i];
            lists[i].if_dead[n] = (wide){0} - (uint64_t)(counts.birth >> n & 1);
            lists[i].if_alive[n] = (wide){0} - (uint64_t)(2 * counts.survival >> n & 1);
        }
    return step_wide(lists, quarters, steps, leaf);
}

/* ---- Circuits, on 32x32 cells ---- */

enum { NARROW_ROWS = BYTES / 4, NARROW_VECTORS = 32 / NARROW_ROWS };

typedef struct {
    narrow rows[NARROW_VECTORS];
} block;

#define EACH_VECTOR(value)                                                                         \
    UNROLL for (int i = 0; i < NARROW_VECTORS; i++) out->rows[i] = (narrow)(value);                \
    break
#define CASE(n)                                                                                    \
    case n:                                                                                        \
        EACH_VECTOR (GATE(2 * (n), (wide)a[i], (wide)b[i], (wide)c[i]))
#define CASES_4(n)                                                                                 \
    CASE(n);                                                                                       \
    CASE((n) + 1);                                                                                 \
    CASE((n) + 2);                                                                                 \
    CASE((n) + 3)
#define CASES_16(n)                                                                                \
    CASES_4(n);                                                                                    \
    CASES_4((n) + 4);                                                                              \
    CASES_4((n) + 8);                                                                              \
    CASES_4((n) + 12)
#define CASES_64(n)                                                                                \
    CASES_16(n);                                                                                   \
    CASES_16((n) + 16);                                                                            \
    CASES_16((n) + 32);                                                                            \
    CASES_16((n) + 48)

// NOLINTNEXTLINE(readability-function-cognitive-complexity): it has a case for every gate
static void run(const hashlife_program *program, block *signals)
{
    block *restrict out = signals + HASHLIFE_FIRST_OP;
    for (const hashlife_op *op = program->ops, *end = op + program->count; op < end; op++, out++) {
        const narrow *a = signals[op->in[0]].rows, *b = signals[op->in[1]].rows,
                     *c = signals[op->in[2]].rows;
        switch (op->code) {
            CASES_64(0);
            CASES_64(64);
        case HASHLIFE_WEST: EACH_VECTOR (a[i] << 1) ;
        case HASHLIFE_EAST: EACH_VECTOR (a[i] >> 1) ;
        case HASHLIFE_NORTH:
            EACH_VECTOR (SHUFFLE(narrow, a[i ? i - 1 : 0], a[i], EACH_LANE(NARROW_ROWS - 1)))
                ;
        case HASHLIFE_SOUTH:
            EACH_VECTOR (SHUFFLE(narrow, a[i], a[(i + 1) % NARROW_VECTORS], EACH_LANE(1)))
                ;
        default: __builtin_unreachable();
        }
    }
}

INLINE narrow load_narrow(const uint64_t *plane, int vector)
{
    narrow_half rows;
    memcpy(&rows, (const char *)plane + (size_t)vector * sizeof rows, sizeof rows);
    return __builtin_convertvector(rows, narrow);
}

static bool step_circuit(const hashlife_rule *rule, const uint64_t *const quarters[4], int steps,
                         int parity, uint64_t *leaf)
{
    enum { HALF = NARROW_VECTORS / 2, PLANE_WORDS = 4 };
    block signals[HASHLIFE_MAX_SIGNALS], next[8], *planes = signals + HASHLIFE_FIRST_PLANE;
    const size_t count = (size_t)rule->planes;
    memset(signals, 0, sizeof *signals);
    for (size_t p = 0; p < count; p++)
        UNROLL for (int i = 0; i < NARROW_VECTORS; i++) planes[p].rows[i] =
            load_narrow(quarters[i < HALF ? 0 : 2] + p * PLANE_WORDS, i % HALF) |
            load_narrow(quarters[i < HALF ? 1 : 3] + p * PLANE_WORDS, i % HALF) << 16;
    for (int done = 0; done < steps; done++) {
        const hashlife_program *program = &rule->programs[(parity + done) & rule->alternates];
        run(program, signals);
        for (size_t p = 0; p < count; p++)
            UNROLL for (int i = 0; i < NARROW_VECTORS; i++) next[p].rows[i] =
                signals[program->outputs[p]].rows[i];
        for (size_t p = 0; p < count; p++)
            UNROLL for (int i = 0; i < NARROW_VECTORS; i++) planes[p].rows[i] = next[p].rows[i];
    }
    narrow any = {0};
    for (size_t p = 0; p < count; p++) UNROLL for (int i = 0; i < HALF; i++)
        {
            const narrow *from = planes[p].rows + HALF / 2 + i;
            const narrow rows =
                HALF == 1 ? SHUFFLE(narrow, from[0], from[1], EACH_LANE(NARROW_ROWS / 2)) : *from;
            const narrow_half middle = __builtin_convertvector(rows >> 8, narrow_half);
            memcpy((char *)(leaf + p * PLANE_WORDS) + (size_t)i * sizeof middle, &middle,
                   sizeof middle);
            any |= rows;
        }
    return is_any((wide)(any & 0x00FFFF00));
}

/* ---- The hash of docs/reference/reproducibility.md ---- */

INLINE wide absorb(wide state, wide value)
{
    wide z = (state + 0x9E3779B97F4A7C15) ^ value;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
    z = (z ^ z >> 27) * 0x94D049BB133111EB;
    return z ^ z >> 31;
}

static uint64_t hash_rows(const hashlife_rows *rows, int64_t x, int64_t y)
{
    wide sums = {0}, starts, ys, words;
    for (size_t i = 0; i < rows->count; i += WIDE_ROWS) {
        memcpy(&starts, rows->starts + i, sizeof starts);
        memcpy(&ys, rows->ys + i, sizeof ys);
        memcpy(&words, rows->words + i, sizeof words);
        sums += absorb(absorb(absorb(starts, ys + (uint64_t)y), (wide){0} + (uint64_t)x), words) &
                (wide)(words != 0);
    }
    uint64_t sum = 0;
    for (int i = 0; i < WIDE_ROWS; i++) sum += sums[i];
    return sum;
}

const hashlife_vectors VECTORS = {step_life, step_counts, step_circuit, hash_rows};
