/* grid_barrier.cl: a barrier across work-groups that cannot hang. Generated: PTX.
 *
 * OpenCL does not promise that a launch's groups all run at once. So the groups that start first
 * join a counter and become the participants, as in Sorensen et al. (OOPSLA 2016), and any that
 * start later return at once. The participants work in rounds. Each round reads one buffer and
 * writes the other, and then each group adds 1 to `arrivals` and waits for the rest.
 *
 * Every wait is bounded, and a group may give up at any time. No group starts a round before all
 * have finished the previous one, so `arrivals` divided by the number of participants is always a
 * round whose output is complete. src/runtime/stepper.c continues from that round. */

#define JOINING_CLOSED 0x80000000U

/* `barrier_state` starts as zeros. It is null in a launch of one round or one group, which needs no
 * barrier. spins.x limits the wait for one more group to join, and spins.y the wait at a barrier.
 */
#define BARRIER_PARAMETERS global volatile runtime_barrier_state *barrier_state, ulong2 spins

/* Qualifies pointers to cells that another group may have written in this launch. NVIDIA's fence
 * empties the L1 cache and a CPU's caches are coherent. Other GPUs need `volatile` to bypass
 * theirs. */
#if PTX || ON_CPU
#define COHERENT
#else
#define COHERENT volatile
#endif

typedef struct {
    uint rank, size; /* a size of 0 means that this group does not take part */
} participant;

/* Orders this work-item's loads and stores for the whole device. `word` may be any address. */
INLINE void fence_device(global volatile uint *word)
{
#if PTX
    asm volatile("membar.gl;" ::: "memory");
#else
    atomic_or(word, 0); /* mem_fence need not reach beyond the group */
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE void time_out(global volatile runtime_barrier_state *barrier_state)
{
    atomic_or(&barrier_state->timed_out, 1);
    atomic_or(&barrier_state->gave_up, 1);
}

INLINE participant join_groups(BARRIER_PARAMETERS)
{
    participant me = {atomic_inc(&barrier_state->joined), 0};
    if (me.rank & JOINING_CLOSED) return me;
    uint seen = me.rank + 1;
    for (ulong quiet = 0; seen < get_num_groups(0) && quiet < spins.x; quiet++) {
        const uint now = barrier_state->joined;
        if (now != seen) quiet = 0;
        seen = now;
    }
    seen = atomic_or(&barrier_state->joined, JOINING_CLOSED);
    if (!(seen & JOINING_CLOSED)) atomic_xchg(&barrier_state->group_count, seen);
    for (ulong spin = 0; !(me.size = barrier_state->group_count) && spin < spins.y; spin++) {
    }
    if (!me.size) time_out(barrier_state);
    return me;
}

/* All of a group's work-items call this and grid_barrier_wait together. `self` is a local variable
 * of the kernel. */
INLINE participant grid_barrier_join(BARRIER_PARAMETERS, local participant *self)
{
    const participant everyone = {get_group_id(0), get_num_groups(0)};
    if (get_local_id(0) == 0) *self = barrier_state ? join_groups(barrier_state, spins) : everyone;
    barrier(CLK_LOCAL_MEM_FENCE);
    const participant me = *self;
    barrier(CLK_LOCAL_MEM_FENCE);
    return me;
}

INLINE bool arrive(BARRIER_PARAMETERS, uint expected)
{
    fence_device(&barrier_state->gave_up);
    uint arrivals = atomic_inc(&barrier_state->arrivals) + 1;
    for (ulong spin = 0; arrivals < expected; spin++) {
        if (spin >= spins.y) time_out(barrier_state);
        if (spin >= spins.y || (spin % 64 == 63 && barrier_state->gave_up)) return false;
        arrivals = barrier_state->arrivals;
    }
    fence_device(&barrier_state->gave_up);
    return true;
}

/* Ends a round, counted from 0, and returns whether to start another. Any work-item may first set
 * self->size to 0 to abandon the round, which the host then repeats with a plain launch. PoCL 3.1
 * hangs unless a loop that holds barriers ends with one, so test the result at the top of the loop.
 */
INLINE bool grid_barrier_wait(BARRIER_PARAMETERS, uint round, bool is_last, local participant *self)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        const uint expected = is_last ? 0 : (round + 1) * self->size;
        if (barrier_state && !self->size) atomic_or(&barrier_state->gave_up, 1);
        self->rank = self->size &&
                     (barrier_state ? arrive(barrier_state, spins, expected) : self->size == 1) &&
                     !is_last;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return self->rank;
}
