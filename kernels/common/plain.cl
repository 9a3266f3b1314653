/* plain.cl: the plain layout, which every kernel for rules but the stepping ones works on.
 *
 * A row has a run of whole 64-bit words for each bit of a state, lowest first. Cell x is bit x % 64
 * of a run's word x / 64, and the bits past the row's end are 0. */

typedef dense_entry member;

/* Kernels that do not step have one member for each work-group index in their second dimension. */
#define OWN_MEMBER(table) ((table)[get_group_id(1)])
#define CELLS_OF(buffer, m) ((buffer) + (m).start / sizeof *(buffer))

INLINE uint plain_words(uint width)
{
    return (width + 63) / 64;
}

/* A word whose lowest `count` bits are set; any count is allowed. */
INLINE ulong low_bits(long count)
{
    return count >= 64 ? ~0UL : (1UL << max(count, 0L)) - 1;
}

/* The 64 bits that start `shift` bits into `low`, for a shift from 0 to 63. */
INLINE ulong straddle(ulong low, ulong high, uint shift)
{
    return low >> shift | high << 1 << (63 - shift);
}

/* The 64 cells of a run from any x on. Those off the row are dead. */
INLINE ulong plain_window(global const ulong *run, uint words, long x)
{
    const ulong i = x >> 6;
    return straddle(i < words ? run[i] : 0, i + 1 < words ? run[i + 1] : 0, x & 63);
}

/* As plain_window, for any row and plane of a member. Its halo counts as dead too. */
INLINE ulong grid_window(global const ulong *buffer, const member *m, uint planes, uint plane,
                         long x, long y)
{
    if (y < m->halo[1] || y >= m->size[1] - m->halo[1]) return 0;
    const uint words = plain_words(m->size[0]);
    return plain_window(CELLS_OF(buffer, *m) + (y * planes + plane) * words, words, x) &
           low_bits(m->size[0] - m->halo[0] - x) & ~low_bits(m->halo[0] - x);
}

/* Adds to a 64-bit sum, low half first, with the 32-bit atomics that every device has. */
INLINE void add_to_count(global uint *counts, ulong index, ulong amount)
{
    const uint low = amount;
    const uint carry = low && atomic_add(counts + 2 * index, low) + low < low;
    const uint high = (uint)(amount >> 32) + carry;
    if (high) atomic_add(counts + 2 * index + 1, high);
}

/* The same for the amounts of all a group's work-items, which call it together. Each is split so
 * that the sums of the parts fit in 32 bits. */
INLINE void add_group_to_count(global uint *counts, ulong index, ulong amount, local uint *parts)
{
    if (GROUP > 1) {
        if (get_local_id(0) == 0) parts[0] = parts[1] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (amount) atomic_add(parts, (uint)amount & 0xFFFFF);
        if (amount >> 20) atomic_add(parts + 1, (uint)(amount >> 20));
        barrier(CLK_LOCAL_MEM_FENCE);
        amount = parts[0] + ((ulong)parts[1] << 20);
    }
    if (get_local_id(0) == 0) add_to_count(counts, index, amount);
}
