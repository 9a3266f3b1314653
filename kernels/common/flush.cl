/* flush.cl: the arithmetic of a model with `subnormals: flush`, as src/core/code.h defines it.
 * x86 has a mode for it, and NVIDIA has instructions for float32. Elsewhere each result is tested.
 *
 * Generated: MAY_SET_MODE, 1 if the kernel calls begin_flushing and uses no built-in function that
 * the mode could break. */

INLINE V(REAL) zero_if_below(V(REAL) witness, REAL limit, V(REAL) x)
{
    return fabs(witness) < limit ? AS(REAL, SIGN_OF(x)) : x;
}

INLINE V(REAL) flush(V(REAL) x)
{
    return zero_if_below(x, MIN_NORMAL, x);
}

#if MAY_SET_MODE && GROUP == 1 && HAS_FMA && !defined(SOFT)

#undef begin_flushing
#undef end_flushing
#undef REAL_LITERAL
#define flush_operand(x) (x)

/* Flush-to-zero and denormals-are-zero. Returns the mode to go back to. */
INLINE uint begin_flushing(void)
{
    const uint mode = x86_mode();
    x86_set_mode(mode | 0x8040);
    return mode;
}

#define end_flushing(mode) x86_set_mode(mode)

/* The compiler does not know about the flushing mode, so it must not multiply literals at compile
 * time. This hides a literal behind the stride's sign bit, which is always 0. */
#define REAL_LITERAL(x) AS(REAL, AS(REAL_BITS, x) ^ (REAL_BITS)(world->stride >> 63))

#else

#undef REAL_ADD
#undef REAL_SUBTRACT
#undef REAL_MULTIPLY
#undef REAL_DIVIDE
#undef REAL_FMA

#if PTX && WIDTH == 1 && CELL_BITS != 64 && !defined(SOFT)

#define flush_operand(x) (x)
#define FLUSHING(name, instruction)                                                                \
    INLINE float name(float a, float b)                                                            \
    {                                                                                              \
        asm(instruction ".rn.ftz.f32 %0, %0, %1;" : "+f"(a) : "f"(b));                             \
        return a;                                                                                  \
    }

FLUSHING(REAL_ADD, "add")
FLUSHING(REAL_SUBTRACT, "sub")
FLUSHING(REAL_MULTIPLY, "mul")
FLUSHING(REAL_DIVIDE, "div")

INLINE float REAL_FMA(float a, float b, float c)
{
    asm("fma.rn.ftz.f32 %0, %1, %2, %0;" : "+f"(c) : "f"(a), "f"(b));
    return c;
}

#define flush(x) REAL_ADD(x, -0.0f)

#else

/* A product just below MIN_NORMAL has fewer bits than a normal number, and may round up to
 * MIN_NORMAL. Twice the product keeps all its bits, so that is what is tested. */
#define flush_operand flush
#define REAL_ADD(a, b) flush((a) + (b))
#define REAL_SUBTRACT(a, b) flush((a) - (b))
#define REAL_MULTIPLY(a, b) flush_by_twice(((a) + (a)) * (b), (a) * (b))
#define REAL_DIVIDE(a, b) flush_by_twice(EXACT_DIVIDE((a) + (a), b), EXACT_DIVIDE(a, b))
#define REAL_FMA(a, b, c) flush_by_twice(fma((a) + (a), b, (c) + (c)), EXACT_FMA(a, b, c))

INLINE V(REAL) flush_by_twice(V(REAL) twice, V(REAL) x)
{
#if LACKS_SUBNORMALS /* such a device may flush before it rounds */
    x = fabs(twice) == 2 * MIN_NORMAL ? twice * 0.5f : x;
#endif
    return zero_if_below(twice, 2 * MIN_NORMAL, x);
}

#endif
#endif
