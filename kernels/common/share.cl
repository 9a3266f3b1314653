/* share.cl: how every kernel is declared, and how plain loops are spread over a launch.
 * Generated: GROUP, the work-group size, which is 1 on a CPU. */

/* Told a group's size, NVIDIA's compiler chooses for itself how many groups are to fit in a compute
 * unit, and saves registers for them even where loads must then wait for each other. So it is not
 * told if the host has planned with MOST_REGISTERS. */
#ifdef MOST_REGISTERS
#define KERNEL kernel
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#endif
#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLLED _Pragma("unroll")
#define EACH(i, count)                                                                             \
    UNROLLED                                                                                       \
    for (int i = 0; i < (count); i++)

/* For a long function that asks for no work-item's or group's number. PoCL compiles a kernel, and
 * all that is inlined into it, three times over. */
#if GROUP == 1 && (defined(__x86_64__) || defined(__aarch64__))
#define APART static __attribute__((noinline))
#else
#define APART INLINE
#endif

#if GROUP == 1
#undef barrier
#define barrier(flags) /* PoCL takes long to compile what it does not need here */
#endif

INLINE ulong share_start(ulong count, ulong group)
{
#ifdef SPARSE /* each group has a window of its own */
    return group == get_group_id(0) ? 0 : count;
#endif
    const ulong groups = get_num_groups(0);
    return min(count, (count + groups - 1) / groups * group);
}

/* Runs its body for this work-item's share of 0 <= i < count. A group takes one stretch, which
 * suits a CPU's prefetcher, and its work-items take turns, which suits a GPU's wide loads. */
#define FOR_SHARE(i, count)                                                                        \
    for (ulong i = share_start(count, get_group_id(0)) + get_local_id(0),                          \
               share_end = share_start(count, get_group_id(0) + 1);                                \
         i < share_end; i += GROUP)
