/* lanes.cl: passing words between work-items. LANES of them make a team, and a group is whole
 * teams. Generated: PTX, GROUP, and from planner_add_lanes, LANES and SUBGROUPS.
 *
 *   lanes_id()               this work-item's number, to be used in place of get_local_id(0)
 *   SHUFFLES                 whether teams can do without local memory; the same for a whole group
 *   lanes_from(word, away)   only if so: the word of the lane `away` after this one, a constant.
 *                            Past an end of the team it is unspecified.
 *
 * All of a group must make the same calls. */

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

/* A compiler chooses a subgroup's size for each kernel, so LANES is only the host's guess. Since it
 * then knows the size, it can drop the code for the other case. */
#define SHUFFLES (get_max_sub_group_size() % LANES == 0)

/* Nothing says that a subgroup's work-items have consecutive local ids. */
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
} mailbox;

/* Gives .xy of the lane before this one and .zw of the lane after, with or without SHUFFLES. Calls
 * must have turns of 0 and 1 alternately, which spares them a second barrier. */
INLINE uint4 lanes_exchange(local mailbox *box, uint turn, uint4 own)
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
