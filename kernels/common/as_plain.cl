/* as_plain.cl: the conversions of a family whose buffers keep the layout of plain.cl. Its steps may
 * leave anything past a row's end. */

INLINE void restore_member(global const ulong *own, global ulong *plain, const member *m)
{
    const uint words = plain_words(m->width);
    FOR_SHARE (n, (ulong)words * PLANES * m->height)
        plain[n] = own[n] & low_bits(m->width - 64 * (long)(n % words));
}

#define arrange_member restore_member
