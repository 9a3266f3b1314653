/* hash.cl: the random generator and the hash step of docs/reference/reproducibility.md. */

/* NVIDIA's compiler wastes an instruction on a 64-bit product. */
INLINE uint2 low_and_high(uint a, uint b)
{
#if PTX
    uint low, high;
    asm("{.reg .b64 p; mul.wide.u32 p, %2, %3; mov.b64 {%0, %1}, p;}"
        : "=r"(low), "=r"(high)
        : "r"(a), "r"(b));
    return (uint2)(low, high);
#elif GROUP > 1
    return (uint2)(a * b, mul_hi(a, b));
#else
    const ulong product = (ulong)a * b;
    return (uint2)((uint)product, (uint)(product >> 32));
#endif
}

/* Philox4x32-10 of Salmon, Moraes, Dror and Shaw (2011). */
INLINE uint4 philox(uint4 counter, ulong seed)
{
    uint low_key = seed, high_key = seed >> 32;
    UNROLLED
    for (int round = 0; round < 10; round++) {
        const uint2 first = low_and_high(counter.x, 0xD2511F53);
        const uint2 second = low_and_high(counter.z, 0xCD9E8D57);
        counter = (uint4)(second.y ^ counter.y ^ low_key, second.x, first.y ^ counter.w ^ high_key,
                          first.x);
        low_key += 0x9E3779B9;
        high_key += 0xBB67AE85;
    }
    return counter;
}

/* Two blocks at once, for a CPU's vector unit. Each ulong holds a word that is multiplied, and
 * above it one that is not. */
INLINE uint8 philox_pair(uint8 counters, ulong seed)
{
    const ulong4 factors = (ulong4)(0xD2511F53, 0xCD9E8D57, 0xD2511F53, 0xCD9E8D57);
    const uint4 key = (uint4)((uint)seed, 0, (uint)(seed >> 32), 0);
    uint8 keys = (uint8)(key, key);
    UNROLLED
    for (int round = 0; round < 10; round++) {
        const ulong4 pairs = as_ulong4(counters);
        const uint8 products = as_uint8((pairs & 0xFFFFFFFFUL) * factors);
        counters = products.s32107654 ^ as_uint8(pairs >> 32) ^ keys;
        keys += (uint8)(0x9E3779B9, 0, 0xBB67AE85, 0, 0x9E3779B9, 0, 0xBB67AE85, 0);
    }
    return counters;
}

INLINE ulong absorb(ulong state, ulong value)
{
    ulong z = (state + 0x9E3779B97F4A7C15UL) ^ value;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9UL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBUL;
    return z ^ z >> 31;
}
