/* prelude.cl: the start of every program. It has the macros that declare kernels, and that spread a
 * loop over a launch. Generated: GROUP, the work-group size, which is 1 on a CPU. */

/* Given reqd_work_group_size, NVIDIA's compiler chooses how many groups are to fit in a compute
 * unit, and saves registers for them even where that serialises loads. So the attribute is left out
 * if the host has planned with MAX_REGISTERS. */
#ifdef MAX_REGISTERS
#define KERNEL kernel
#elif GROUP == 1 && defined(SPIR_VECTOR_BITS)
/* The hint stops Intel's CPU runtime from compiling a second form, for 16 work-items at once. */
#define KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1), vec_type_hint(float16)))
#else
#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#endif
#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

#if GROUP == 1
/* A loop that is unrolled in full. If its body and its exit test the same variable, newer versions
 * of LLVM may merge those tests, and can then no longer count the turns. */
#define EACH(i, count)                                                                             \
    UNROLLED                                                                                       \
    for (int i = 0, i##_left = (count); i##_left > 0; i++, i##_left--)
#else
#define EACH(i, count)                                                                             \
    UNROLLED                                                                                       \
    for (int i = 0; i < (count); i++)
#endif

#if GROUP == 1
#undef barrier
#define barrier(flags) /* a group of one needs none, and PoCL is slow to compile them */
#undef get_local_id
#define get_local_id(dimension) ((size_t)0) /* PoCL inlines every function that calls it */
#endif

INLINE ulong share_start(ulong count, ulong group)
{
    const ulong groups = get_num_groups(0);
    return min(count, (count + groups - 1) / groups * group);
}

/* A group's share of a loop. It is contiguous, which suits a CPU's prefetcher, and the work-items
 * interleave in it, which coalesces a GPU's loads. */
typedef struct {
    ulong start, end;
} portion;

INLINE portion portion_of(ulong count)
{
#ifdef SPARSE /* each group has a window of its own */
    return (portion){0, count};
#else
    return (portion){share_start(count, get_group_id(0)), share_start(count, get_group_id(0) + 1)};
#endif
}

#define FOR_PORTION(i, own)                                                                        \
    for (ulong i = (own).start + get_local_id(0), share_end = (own).end; i < share_end; i += GROUP)

/* Runs its body for this work-item's share of 0 <= i < count. */
#define FOR_SHARE(i, count) FOR_PORTION (i, portion_of(count))
