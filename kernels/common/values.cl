/* values.cl: the operations of src/core/code.h, on one cell or on a vector of them. Whatever C
 * leaves undefined is given its value here. Generated: WIDTH, the cells in a vector, or 1. */

#pragma OPENCL FP_CONTRACT OFF
#if CELL_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#if WIDTH == 1
#define V(type) type
#define TRUTH 1
#define TO(type, x) ((type)(x))
#else
#define V(type) JOIN(type, WIDTH)
#define TRUTH -1
#define TO(type, x) JOIN(convert_, V(type))(x)
#endif

#if WIDTH == 4
#define LANES ((int4)(0, 1, 2, 3))
#elif WIDTH == 8
#define LANES ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#elif WIDTH == 16
#define LANES ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#endif

#define ALL(type, x) ((V(type))(x))
#define AS(type, x) JOIN(as_, V(type))(x)

/* A vector's condition must be as wide as what it picks from. */
#define MASK_int int
#define MASK_float int
#define MASK_long long
#define MASK_double long
#define PICK(type, condition, yes, no) (TO(JOIN(MASK_, type), condition) ? (yes) : (no))

/* The condition of an integer min or max. NVIDIA's assembler joins two of those into one
 * instruction and may lose an operand's minus sign, as in max(max(-a, b), c). It cannot see through
 * this. */
#if defined(__NV_CL_C_VERSION) && WIDTH == 1
INLINE int opaque(int condition)
{
    asm("" : "+r"(condition));
    return condition;
}
#else
#define opaque(condition) (condition)
#endif

/* The fma that Mesa uses for a device without one gives -0 for a product of -0 plus 0. The host
 * sets MENDS_FMA if the self-test has seen that. */
#ifdef MENDS_FMA
#define EXACT_FMA(a, b, c) ((a) == 0 || (b) == 0 ? (a) * (b) + (c) : fma(a, b, c))
#else
#define EXACT_FMA fma
#endif

/* soft_float.cl and flush.cl may replace these. */
#define EXACT_DIVIDE(a, b) ((a) / (b))
#define REAL_NEGATE(x) (-(x))
#define REAL_ABS fabs
#define REAL_SQRT sqrt
#define REAL_FLOOR floor
#define REAL_ADD(a, b) ((a) + (b))
#define REAL_SUBTRACT(a, b) ((a) - (b))
#define REAL_MULTIPLY(a, b) ((a) * (b))
#define REAL_DIVIDE EXACT_DIVIDE
#define REAL_FMA(a, b, c) EXACT_FMA(a, b, c)
#define REAL_LITERAL(x) (x)
#define begin_flushing() 0
#define end_flushing(mode)

/* A model has one real type. */
#if CELL_BITS == 64
#define REAL double
#define REAL_BITS long
#define MIN_NORMAL DBL_MIN
#else
#define REAL float
#define REAL_BITS int
#define MIN_NORMAL FLT_MIN
#endif
#define SIGN_OF(x) (AS(REAL_BITS, x) & AS(REAL_BITS, ALL(REAL, -0.0f)))

#define LARGEST_int INT_MAX
#define LARGEST_long LONG_MAX
#define POWER_int 0x1p31f
#define POWER_long 0x1p63f
#define SATURATE(to, from, x)                                                                      \
    PICK(to, x >= ALL(from, POWER_##to), ALL(to, LARGEST_##to),                                    \
         TO(to, x >= ALL(from, -POWER_##to) && x < ALL(from, POWER_##to)                           \
                    ? x                                                                            \
                    : (x < ALL(from, 0) ? ALL(from, -POWER_##to) : ALL(from, 0))))

// clang-format off
#define INTEGER_OPERATIONS(T, U, BITS)                                                             \
    INLINE V(T) add_##T(V(T) a, V(T) b) { return AS(T, AS(U, a) + AS(U, b)); }                     \
    INLINE V(T) subtract_##T(V(T) a, V(T) b) { return AS(T, AS(U, a) - AS(U, b)); }                \
    INLINE V(T) multiply_##T(V(T) a, V(T) b) { return AS(T, AS(U, a) * AS(U, b)); }                \
    INLINE V(T) negate_##T(V(T) a) { return AS(T, -AS(U, a)); }                                    \
    INLINE V(T) safe_divisor_##T(V(T) b) { return b == (T)0 || b == (T)-1 ? ALL(T, 1) : b; }       \
    INLINE V(T) divide_##T(V(T) a, V(T) b)                                                         \
    {                                                                                              \
        return b == (T)0 ? ALL(T, 0) : b == (T)-1 ? negate_##T(a) : a / safe_divisor_##T(b);       \
    }                                                                                              \
    INLINE V(T) remainder_##T(V(T) a, V(T) b) { return b == (T)0 ? a : a % safe_divisor_##T(b); }  \
    INLINE V(T) shift_left_##T(V(T) a, V(T) b)                                                     \
    {                                                                                              \
        return AS(U, b) < (U)BITS ? AS(T, AS(U, a) << AS(U, b)) : ALL(T, 0);                       \
    }                                                                                              \
    INLINE V(T) shift_right_##T(V(T) a, V(T) b)                                                    \
    {                                                                                              \
        return a >> (AS(U, b) < (U)BITS ? b : ALL(T, BITS - 1));                                   \
    }

INTEGER_OPERATIONS(int, uint, 32)
INTEGER_OPERATIONS(long, ulong, 64)
// clang-format on

#if WIDTH == 1
#define FIRST_LANE(vector) (vector)
#else
#define FIRST_LANE(vector) (vector).s0
#endif

/* For reaching the cells of a vector by number. */
#define SPLIT(type)                                                                                \
    union {                                                                                        \
        V(type) whole;                                                                             \
        type each[WIDTH];                                                                          \
    }

/* PoCL 3.1's fmod of eight doubles mixes up its lanes if one is 0, and may then run for minutes. */
#if CELL_BITS == 64 && WIDTH >= 8
NOINLINE V(double) real_remainder(V(double) a, V(double) b)
{
    SPLIT(double) x = {a}, y = {b};
    ROLLED
    for (int i = 0; i < WIDTH; i++) x.each[i] = fmod(x.each[i], y.each[i]);
    return x.whole;
}
#else
#define real_remainder fmod
#endif
