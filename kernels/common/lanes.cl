/* lanes.cl: passing words between neighbouring work-items. LANES of them make a team, and all of a
 * team must make the same calls. Generated: PTX, GROUP. */

#if PTX

#define LANES 32 /* a warp */
#define MAILBOX_SIZE 1

/* Gives .xy of the lane before this one and .zw of the lane after. A team's first and last lanes
 * get something unspecified from the side on which they have no neighbour. */
INLINE uint4 lanes_exchange(local uint4 *mailbox, uint4 own)
{
    uint x, y, z, w;
    asm volatile("shfl.sync.up.b32 %0, %1, 1, 0, -1;" : "=r"(x) : "r"((uint)own.x));
    asm volatile("shfl.sync.down.b32 %0, %1, 1, 31, -1;" : "=r"(z) : "r"((uint)own.z));
    asm volatile("shfl.sync.up.b32 %0, %1, 1, 0, -1;" : "=r"(y) : "r"((uint)own.y));
    asm volatile("shfl.sync.down.b32 %0, %1, 1, 31, -1;" : "=r"(w) : "r"((uint)own.w));
    return (uint4)(x, y, z, w);
}

#else

#define LANES GROUP
#define MAILBOX_SIZE LANES

INLINE uint4 lanes_exchange(local uint4 *mailbox, uint4 own)
{
    const uint lane = get_local_id(0);
    mailbox[lane] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint4 others = (uint4)(mailbox[(lane - 1) % LANES].xy, mailbox[(lane + 1) % LANES].zw);
    barrier(CLK_LOCAL_MEM_FENCE);
    return others;
}

#endif
