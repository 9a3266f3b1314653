/* gates.cl: functions of three words, bit by bit. It needs the type `word` and its LANES. */

/* AVX-512 has one instruction for any such function, given as a truth table. PoCL's compiler seldom
 * finds it. But it cannot simplify that instruction either, so a function of a constant is left to
 * it as `written`. */
#if LANES > 1 && HAS_AVX512
#if LANES == 8
#define TERNARY_LOGIC(table, a, b, c)                                                              \
    as_uint8(x86_ternary_256(as_int8(a), as_int8(b), as_int8(c), table))
#else
#define TERNARY_LOGIC(table, a, b, c)                                                              \
    as_uint16(x86_ternary_512(as_int16(a), as_int16(b), as_int16(c), table))
#endif
#define IS_CONSTANT(a) __builtin_constant_p((a).s0)
#define GATE(table, a, b, c, written)                                                              \
    (IS_CONSTANT(a) || IS_CONSTANT(b) || IS_CONSTANT(c) ? (written) : TERNARY_LOGIC(table, a, b, c))
#else
#define GATE(table, a, b, c, written) (written)
#endif

INLINE word majority(word a, word b, word c)
{
    return GATE(0xE8, a, b, c, (a & b) | ((a ^ b) & c));
}

INLINE word parity_of(word a, word b, word c)
{
    return GATE(0x96, a, b, c, a ^ b ^ c);
}
