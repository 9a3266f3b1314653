/* plain_pack.cl: packs and unpacks for a family that keeps the layout of plain.cl. Its steps may
 * leave garbage past a row's end, so this clears it. */

INLINE void unpack_member(global const ulong *own, global ulong *plain, const member *m)
{
    const uint words = plain_words(m->size[0]);
    FOR_SHARE (n, (ulong)words * PLANES * m->size[1])
        plain[n] = own[n] & low_bits(m->size[0] - 64 * (long)(n % words));
}

#define pack_member unpack_member

#define HAS_COUNT

INLINE ulong count_member(global const ulong *own, const member *m)
{
    const uint words = plain_words(m->size[0]);
    ulong population = 0;
    FOR_SHARE (n, (ulong)words * m->size[1]) {
        const ulong y = n / words, i = n - y * words;
        ulong live = 0;
        EACH (p, PLANES) live |= own[(y * PLANES + p) * words + i];
        population += popcount(live & low_bits(m->size[0] - 64 * (long)i));
    }
    return population;
}
