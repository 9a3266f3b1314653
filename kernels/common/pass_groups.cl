/* pass_groups.cl: how the work-groups that share a pass meet at its end, within one launch.
 *
 * Each group counts itself as it finishes, so the last knows that all the results are there. The
 * others may wait at a gate, until that one opens it for the next pass or closes it. A wait is
 * bounded, since OpenCL does not promise that all groups run at once: a group that tires closes the
 * gate itself. Either change is one atomic operation, so all the groups go on or none does.
 *
 * Before round r ends, the gate is at most 2r. It is closed at 2r + 1, and open from 2r + 2. */

#define SHARED_FLAGS global volatile passes_flags *flags

/* All work-items call it, and get the first one's value. */
INLINE bool broadcast(bool value, local uint *word)
{
#if GROUP > 1
    if (get_local_id(0) == 0) *word = value;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    value = *word;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    return value;
}

/* One work-item of a group calls each of these. */

INLINE bool arrives_last(SHARED_FLAGS)
{
    fence_device(&flags->arrivals);
    if (atomic_inc(&flags->arrivals) + 1 < get_num_groups(0)) return false;
    atomic_xchg(&flags->arrivals, 0);
    fence_device(&flags->arrivals);
    return true;
}

/* Gives 0 if the gate was moved, and else 1 if it was closed already, or more if it was open. */
INLINE int move_gate(SHARED_FLAGS, uint round, bool opens)
{
    fence_device(&flags->arrivals);
    const uint seen = flags->gate;
    if ((int)(seen - 2 * round) > 0) return seen - 2 * round;
    const uint found = atomic_cmpxchg(&flags->gate, seen, 2 * round + 1 + opens);
    return found == seen ? 0 : found - 2 * round;
}

INLINE bool passes_gate(SHARED_FLAGS, uint round, ulong spins)
{
    int place = 0;
    for (ulong spin = 0; place <= 0 && spin < spins; spin++) place = flags->gate - 2 * round;
    if (place <= 0) place = move_gate(flags, round, false);
    fence_device(&flags->arrivals);
    return place > 1;
}
