/* scaled.cl: arithmetic with the same bits as the plain kind, but with no subnormal number in it.
 *
 * Intel's CPUs take over a hundred cycles for an operation that has a subnormal operand or result.
 * So a value is held multiplied by SCALE, which makes the smallest number normal. Sums need nothing
 * more. A product below SMALL has to be rounded to the places that a subnormal number has, and the
 * trick for that is to add SMALL, which leaves exactly those, and then take it away again.
 *
 * A large value overflows when it is scaled. The task then seems to have met a fault, and tasks.cl
 * does it again in the plain way. In place its input would be gone, so there the update itself does
 * that, for one vector. src/compiler/codegen/stencil_scaled.c chooses a function for each
 * operation.
 *
 * A kernel that takes several steps defines HOLDS_SCALED, and scales its fields as it loads them.
 */

#ifdef SCALED

#if CELL_BITS == 64
#define ROOT_SCALE 0x1p80
#define EPSILON DBL_EPSILON
#else
#define ROOT_SCALE 0x1p36f
#define EPSILON FLT_EPSILON
#endif
#define SCALE (ROOT_SCALE * ROOT_SCALE)
#define SMALL (MIN_NORMAL * SCALE)

typedef V(REAL_BITS) patterns;

#define PATTERN(x) AS(REAL_BITS, x)
#define PATTERN_OF(x) PATTERN(ALL(REAL, x))
#define SIGN_OF_PRODUCT(a, b) AS(REAL, PATTERN(a) ^ PATTERN(b))
#define EITHER(condition, yes, no) ((condition) ? ALL(REAL, yes) : ALL(REAL, no))

/* The driver's own `any` is slow enough to cost more than skipping work saves. */
#if WIDTH > 1 && __has_builtin(__builtin_reduce_or)
#define IS_NOWHERE(condition) !__builtin_reduce_or(condition)
#else
#define IS_NOWHERE(condition) false
#endif

/* Sets the sign bit of `value` if that of `x` is set. Left to itself, the compiler takes two
 * instructions. */
INLINE numbers with_sign(numbers value, numbers x)
{
#if HAS_AVX512 && WIDTH * CELL_BITS == 512
    enum { A_OR_B_AND_C = 0xF8 };
    return AS(REAL, x86_ternary_512(as_int16(value), as_int16(x), as_int16(ALL(REAL, -0.0f)),
                                    A_OR_B_AND_C));
#else
    return AS(REAL, PATTERN(value) | SIGN_OF(x));
#endif
}

INLINE numbers scaled(numbers x)
{
    const numbers size = fabs(x);
    const patterns is_small = size < MIN_NORMAL;
    const numbers normal = is_small ? AS(REAL, PATTERN(size) | PATTERN_OF(MIN_NORMAL)) : size;
    return with_sign(fma(normal, ALL(REAL, SCALE), EITHER(is_small, -SMALL, 0)), x);
}

INLINE patterns is_finite(numbers x)
{
    return fabs(x) < (REAL)INFINITY;
}

INLINE numbers unscaled(numbers x)
{
    const numbers size = fabs(x);
    const patterns result = size < SMALL ? PATTERN(size + SMALL) - PATTERN_OF(SMALL)
                                         : PATTERN(size) - (PATTERN_OF(SCALE) - PATTERN_OF(1));
    return is_finite(x) ? with_sign(AS(REAL, result), x) : x;
}

#define SCALED_READ(x) (HOLDS_SCALED ? (x) : scaled(x))
#define SCALED_RESULT(x, is_valid) ((is_valid) ? HOLDS_SCALED ? (x) : unscaled(x) : ALL(REAL, NAN))

/* Whether an update has to compute its results in the plain way, after any scaled attempt. */
INLINE bool needs_plain(WORLD, const numbers results[SLOTS])
{
    if (!world->is_scaled || !IN_PLACE) return !world->is_scaled;
    patterns is_bad = 0;
    EACH (slot, SLOTS)
        if (IS_STORED(slot)) is_bad |= !is_finite(results[slot]);
    return !IS_NOWHERE(is_bad) && is_flagged(EITHER(is_bad, 1, 0));
}

INLINE void scale_vectors(global numbers *vectors, long count)
{
    for (long i = 0; i < count; i++) vectors[i] = scaled(vectors[i]);
}

INLINE void unscale_vectors(global numbers *vectors, long count)
{
    for (long i = 0; i < count; i++) vectors[i] = unscaled(vectors[i]);
}

/* The same array, with its fixed sides scaled. */
INLINE array scaled_array(array a)
{
    EACH (side, 6) {
        const SPLIT(NUMBER) outside = {scaled(ALL(REAL, a.edges[side].outside))};
        a.edges[side].outside = outside.each[0];
    }
    return a;
}

/* For each of two factors that are both scaled, so that their product is scaled only once. */
#define HALF_SCALED(x) ((x) * (1 / ROOT_SCALE))

INLINE numbers scaled_sqrt(numbers x)
{
    return sqrt(x) * ROOT_SCALE;
}

/* MIN_NORMAL keeps the first product from being subnormal, and is too small to change the test. */
INLINE numbers scaled_multiply(numbers a, numbers b)
{
    const numbers offset = EITHER(fma(fabs(a), fabs(b), ALL(REAL, MIN_NORMAL)) < SMALL, SMALL, 0);
    return with_sign(fma(fabs(a), fabs(b), offset) - offset, SIGN_OF_PRODUCT(a, b));
}

/* The offset has the sign of c, so subtracting it from c is exact, and it takes a small result
 * to between SMALL and twice that. With a c too large for this, a small result is exact anyway. */
INLINE numbers scaled_fma(numbers a, numbers b, numbers c)
{
    const numbers plain = fma(a, b, c);
    if (IS_NOWHERE(fabs(plain) < SMALL)) return plain;
    const numbers offset =
        with_sign(ALL(REAL, 1.5f * SMALL), c) + with_sign(ALL(REAL, 0.5f * SMALL), plain);
    const numbers rounded = with_sign(fma(a, b, c - offset) + offset, plain);
    return (fabs(plain) < SMALL) & (fabs(c) <= 2 * SMALL / EPSILON) ? rounded : plain;
}

/* Only `a` is scaled. Rounding twice goes wrong if the first rounding made a tie, and then the
 * remainder tells which way the true quotient lies. */
INLINE numbers scaled_divide(numbers a, numbers b)
{
    const numbers plain = fabs(a / b), rounded = plain + SMALL - SMALL, error = plain - rounded;
    const numbers rest = fma(-plain, fabs(b), fabs(a));
    const patterns is_wrong = ((error == SMALL * EPSILON / 2) & (rest > 0)) |
                              ((error == -SMALL * EPSILON / 2) & (rest < 0));
    return with_sign(plain < SMALL ? is_wrong ? plain + error : rounded : plain,
                     SIGN_OF_PRODUCT(a, b));
}

#endif
