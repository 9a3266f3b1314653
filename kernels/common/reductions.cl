/* reductions.cl: sums, minima and maxima whose bits do not depend on the order of the cells.
 *
 * Every real number is a whole multiple of the smallest subnormal one. A sum cuts that multiple
 * into digits of 32 bits, and adds each digit to an integer bin. Only the three highest bins that
 * any term reaches are kept, and `top` is the number of the highest. This is the binning of Demmel
 * and Nguyen (2015), in integers.
 *
 * A minimum or a maximum keeps only `top`: the greatest key, which is an integer that sorts as the
 * values do, or in reverse.
 *
 * The statistics of a field are its greatest key, its greatest key in reverse, and the high and the
 * low word of the 128-bit sum for its mean. */

#if CELL_BITS == 64
#define FRACTION_BITS 52
#define MIN_EXPONENT -1074
#define REAL_WORD ulong
#define KEY_MAX LONG_MAX
#else
#define FRACTION_BITS 23
#define MIN_EXPONENT -149
#define REAL_WORD uint
#define KEY_MAX INT_MAX
#endif

#if WIDTH == 1
#define ANY(x) (x)
#else
#define ANY(x) any(x)
#endif

enum { KEY, SUM, STATS }; /* the kinds of partial results */

#define NO_CELLS(kind) ((passes_partial){LONG_MIN, {kind == STATS ? LONG_MIN : 0}})
#define NO_STATS NO_CELLS(STATS)

INLINE passes_partial merge(passes_partial a, passes_partial b, int kind)
{
    if (kind == KEY) return (passes_partial){max(a.top, b.top)};
    if (kind == STATS) {
        const ulong low = (ulong)a.bins[2] + b.bins[2];
        const long high = a.bins[1] + b.bins[1] + (low < (ulong)a.bins[2]);
        return (passes_partial){max(a.top, b.top), {max(a.bins[0], b.bins[0]), high, low}};
    }
    const passes_partial low = a.top < b.top ? a : b;
    passes_partial sum = a.top < b.top ? b : a;
    const ulong gap = (ulong)sum.top - (ulong)low.top;
    EACH (i, 3)
        EACH (j, 3)
            if (j >= i) sum.bins[i] = (ulong)sum.bins[i] + (gap == j - i ? low.bins[j] : 0);
    return sum;
}

/* ---- A work-item's cells ---- */

/* A reduction uses only the members that its kind needs, and the compiler drops the others. */
typedef struct {
    V(long) bins[3], long_key;
    V(REAL_BITS) key, low_key, is_not_finite;
    int top;
} accumulator;

#define EMPTY_ACCUMULATOR                                                                          \
    ((accumulator){.long_key = LONG_MIN, .key = -KEY_MAX - 1, .low_key = KEY_MAX, .top = 2})

INLINE void raise_top(accumulator *a, V(REAL_BITS) leading_bits)
{
    SPLIT(REAL_BITS) leading = {leading_bits};
    int top = a->top;
    for (int i = 0; i < WIDTH; i++) top = max(top, (int)(leading.each[i] / 32));
    for (; a->top < top; a->top++) {
        a->bins[0] = a->bins[1];
        a->bins[1] = a->bins[2];
        a->bins[2] = 0;
    }
}

INLINE void add_real(accumulator *a, V(REAL) value)
{
    const REAL_BITS one = (REAL_BITS)1 << FRACTION_BITS, last_bit = 8 * sizeof(REAL) - 1;
    const V(REAL_BITS) bits = AS(REAL_BITS, value), exponent = (bits & KEY_MAX) >> FRACTION_BITS;
    const V(REAL_BITS) lowest = max(exponent, ALL(REAL_BITS, 1)) - 1;
    const V(REAL_BITS) digits = (bits & KEY_MAX) - (lowest << FRACTION_BITS);
    a->is_not_finite |= exponent == (REAL_BITS)(KEY_MAX / one);
    if (ANY(lowest >= (REAL_BITS)(32 * (a->top + 1) - FRACTION_BITS)))
        raise_top(a, lowest + FRACTION_BITS);
    const V(long) sign = TO(long, bits >> last_bit);
    EACH (i, 3) {
        const V(REAL_BITS) shift = lowest - 32 * (a->top - 2 + i);
        const V(REAL_WORD) up = AS(REAL_WORD, digits) << AS(REAL_WORD, shift);
        const V(REAL_WORD) down = AS(REAL_WORD, digits >> min(-shift, ALL(REAL_BITS, last_bit)));
        const V(REAL_WORD) part = shift < (REAL_BITS)0    ? down
                                  : shift < (REAL_BITS)32 ? up
                                                          : ALL(REAL_WORD, 0);
        a->bins[i] += (TO(long, part &(REAL_WORD)UINT_MAX) ^ sign) - sign;
    }
}

/* -0 sorts below +0, and NaN above everything. */
INLINE void keep_greatest(accumulator *a, V(REAL) value)
{
    const V(REAL_BITS) bits = AS(REAL_BITS, value);
    const V(REAL_BITS) key = bits < (REAL_BITS)0 ? bits ^ KEY_MAX : bits;
    a->key = max(a->key, value != value ? ALL(REAL_BITS, KEY_MAX) : key);
}

/* The lanes past the end of a row repeat its last cell, which only a sum has to leave out. */
#define REDUCE_SUM_real(a, value) add_real(&a, PICK(REAL, is_on_grid, value, ALL(REAL, 0)))
#define REDUCE_MAX_real(a, value) keep_greatest(&a, value)
#define REDUCE_MIN_real(a, value) keep_greatest(&a, -(value))
#define REDUCE_SUM_long(a, value)                                                                  \
    a.bins[0] = add_long(a.bins[0], PICK(long, is_on_grid, value, ALL(long, 0)))
#define REDUCE_MAX_long(a, value) a.long_key = max(a.long_key, value)
#define REDUCE_MIN_long(a, value) a.long_key = max(a.long_key, ~(value))

INLINE passes_partial partial_of(long top, V(long) tops, const accumulator *a)
{
    passes_partial own = {top};
    SPLIT(long) keys = {tops}, bins[3] = {{a->bins[0]}, {a->bins[1]}, {a->bins[2]}};
    for (int lane = 0; lane < WIDTH; lane++) {
        own.top = max(own.top, keys.each[lane]);
        EACH (i, 3) own.bins[i] = (ulong)own.bins[i] + bins[i].each[lane];
    }
    return own;
}

#define PARTIAL_SUM_real(a) partial_of(a.top, TO(long, a.is_not_finite & 1) * LONG_MAX, &a)
#define PARTIAL_MAX_real(a) partial_of(LONG_MIN, TO(long, a.key), &a)
#define PARTIAL_MIN_real PARTIAL_MAX_real
#define PARTIAL_SUM_long(a) partial_of(0, ALL(long, 0), &a)
#define PARTIAL_MAX_long(a) partial_of(LONG_MIN, a.long_key, &a)
#define PARTIAL_MIN_long PARTIAL_MAX_long

/* ---- Statistics of fields of the model's type ---- */

INLINE REAL power_of_two(int exponent)
{
    return JOIN(as_, REAL)((REAL_WORD)(exponent + 1 - MIN_EXPONENT - FRACTION_BITS)
                           << FRACTION_BITS);
}

/* Whether add_stats can scale by it, with no overflow, and no effect from subnormal numbers. */
INLINE bool is_fast_shift(int shift)
{
    return !IS_REAL || abs(shift - 62) <= (CELL_BITS == 64 ? 900 : 60);
}

/* Each term, trunc(value * 2^shift), is cut into two of 31 bits, since more vector units can
 * convert those. If the shift is too large, only the keys are right. */
INLINE void add_stats(accumulator *a, numbers value, V(int) is_on_grid, int shift)
{
    const numbers counted = PICK(NUMBER, is_on_grid, value, ALL(NUMBER, 0));
#if IS_REAL
    const V(REAL_BITS) bits = AS(REAL_BITS, value);
    const V(REAL_BITS) key = bits < (REAL_BITS)0 ? bits ^ KEY_MAX : bits;
    const numbers scaled = counted * power_of_two(is_fast_shift(shift) ? shift - 31 : 0);
    const V(int) high = TO(int, scaled);
    a->bins[1] += TO(long, high);
    a->bins[2] += TO(long, TO(int, (scaled - TO(REAL, high)) * 0x1p31f));
#else
    const V(int) key = value;
    a->bins[2] += TO(long, counted);
#endif
    a->key = max(a->key, key);
    a->low_key = min(a->low_key, key);
}

/* The sum is high * 2^bits + low. */
INLINE passes_partial stats_from(long highest, long lowest, long high, int bits, long low)
{
    return merge((passes_partial){highest, {~lowest, high >> (64 - bits), (ulong)high << bits}},
                 (passes_partial){LONG_MIN, {LONG_MIN, low >> 63, low}}, STATS);
}

INLINE passes_partial stats_of(const accumulator *a)
{
    passes_partial own = NO_STATS;
    const SPLIT(REAL_BITS) highest = {a->key}, lowest = {a->low_key};
    const SPLIT(long) highs = {a->bins[1]}, lows = {a->bins[2]};
    for (int i = 0; i < WIDTH; i++)
        own =
            merge(own, stats_from(highest.each[i], lowest.each[i], highs.each[i], 31, lows.each[i]),
                  STATS);
    return own;
}

#define SHIFT_OF(field) ((int)world->params[PARAMS + (field)])
#define REDUCE_STATS(a, value, field) add_stats(&a, AS_STORED(value), is_on_grid, SHIFT_OF(field))
#define PARTIAL_STATS(a) stats_of(&a)

/* ---- Results, as the bits of a parameter ---- */

#define WORD_OF(real) ((ulong)JOIN(as_, REAL_WORD)(real))

/* Rounds once, when the leading 64 bits become a real. Scaling that is exact, since a subnormal sum
 * has few bits. */
NOINLINE ulong sum_of(passes_partial all)
{
    if (all.top == LONG_MAX) return WORD_OF((REAL)NAN);
    const long middle = all.bins[1] + (all.bins[0] >> 32);
    ulong high = all.bins[2] + (middle >> 32), low = (ulong)middle << 32 | (uint)all.bins[0];
    const bool is_negative = high >> 63;
    if (is_negative) {
        low = -low;
        high = ~high + !low;
    }
    const int shift = 64 - clz(high);
    if (shift) low = high << (64 - shift) | low >> shift | (low << (64 - shift) != 0);
    const int exponent = 32 * ((int)all.top - 2) + MIN_EXPONENT + shift;
    const REAL size =
        (REAL)low * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
    return WORD_OF(is_negative ? -size : size);
}

INLINE REAL value_of_key(long key)
{
    return JOIN(as_, REAL)((REAL_BITS)(key < 0 ? key ^ KEY_MAX : key));
}

#define RESULT_SUM_real(all) sum_of(all)
#define RESULT_MAX_real(all) WORD_OF(value_of_key(all.top))
#define RESULT_MIN_real(all) WORD_OF(-value_of_key(all.top))
#define RESULT_SUM_long(all) all.bins[0]
#define RESULT_MAX_long(all) all.top
#define RESULT_MIN_long(all) ~all.top
