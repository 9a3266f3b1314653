/* lanes.cl: passes words between work-items, which are called lanes here. LANES of them make a
 * subgroup, and a work-group is a whole number of subgroups.
 *
 *   lanes_id()               this lane's number, to be used in place of get_local_id(0)
 *   SHUFFLES                 whether the hardware can shuffle; the same for a whole work-group
 *   lanes_from(word, away)   needs SHUFFLES. The word of the lane `away` after this one, where
 *                            `away` is a constant. Past an end of the subgroup it is unspecified.
 *
 * All lanes of a work-group must make the same calls. Generated: PTX, GROUP, and from
 * planner_add_lanes, LANES and SUBGROUPS. */

#if PTX

#define SHUFFLES true

INLINE uint lanes_id(void)
{
    return get_local_id(0);
}

INLINE uint lanes_from(uint own, int away)
{
    uint theirs;
    if (away < 0)
        asm volatile("shfl.sync.up.b32 %0, %1, %2, 0, -1;" : "=r"(theirs) : "r"(own), "r"(-away));
    else
        asm volatile("shfl.sync.down.b32 %0, %1, %2, 31, -1;" : "=r"(theirs) : "r"(own), "r"(away));
    return theirs;
}

#elif SUBGROUPS && (defined(cl_intel_subgroups) || defined(cl_khr_subgroup_shuffle))

#ifdef cl_intel_subgroups
#define LANES_SHUFFLE intel_sub_group_shuffle
#else
#define LANES_SHUFFLE sub_group_shuffle
#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif
#endif

#if defined(cl_intel_subgroups) && defined(cl_intel_required_subgroup_size)
#undef KERNEL
#define KERNEL                                                                                     \
    kernel __attribute__((reqd_work_group_size(GROUP, 1, 1), intel_reqd_sub_group_size(LANES)))
#endif

/* The compiler chooses the subgroup size for each kernel, so LANES is only the host's guess. The
 * test is settled at compile time. */
#define SHUFFLES (get_max_sub_group_size() % LANES == 0)

/* A subgroup's work-items need not have consecutive local ids. */
INLINE uint lanes_id(void)
{
    return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
}

INLINE uint lanes_from(uint own, int away)
{
    const uint lane = get_sub_group_local_id();
    return LANES_SHUFFLE(own, lane / LANES * LANES + (lane + away) % LANES);
}

#else

#define SHUFFLES false

INLINE uint lanes_id(void)
{
    return get_local_id(0);
}

INLINE uint lanes_from(uint own, int away)
{
    return own;
}

#endif

typedef struct {
    uint2 words[2][2][PTX ? 1 : GROUP]; /* by turn and direction */
} exchange_buffer;

/* Returns .xy of the previous lane and .zw of the next, with or without SHUFFLES. `turn` must
 * alternate between 0 and 1, which saves a second barrier. */
INLINE uint4 lanes_exchange(local exchange_buffer *box, uint turn, uint4 own)
{
    if (SHUFFLES)
        return (uint4)(lanes_from(own.x, -1), lanes_from(own.y, -1), lanes_from(own.z, 1),
                       lanes_from(own.w, 1));
    const uint lane = lanes_id();
    box->words[turn][0][lane] = own.xy;
    box->words[turn][1][lane] = own.zw;
    barrier(CLK_LOCAL_MEM_FENCE);
    return (uint4)(box->words[turn][0][(lane - 1) % GROUP],
                   box->words[turn][1][(lane + 1) % GROUP]);
}
