/* crew.cl: a barrier across work-groups that cannot hang. Generated: PTX.
 *
 * OpenCL does not promise that a launch's groups all run at once. So those that start first sign a
 * poll and become the crew, as in Sorensen et al. (OOPSLA 2016), and any that come later leave. The
 * crew works in rounds. Each round reads one buffer and writes the other, and then each group adds
 * 1 to a counter and waits for the rest.
 *
 * Every wait is bounded, and a group may give up at any time. No group starts a round before all
 * have ended the last, so the counter divided by the crew's size is always a round whose output is
 * whole. The host goes on from there; `board` in src/runtime/stepper.c is the same words. */

enum { POLL = 0, CREW_SIZE = 1, TIMED_OUT = 2, GAVE_UP = 3, ARRIVALS = 32 };
#define POLL_CLOSED 0x80000000U

/* `board` starts as zeros. It is null in a launch of one round or one group, which needs no
 * barrier. `spins` is how often to look at a quiet poll, and at a barrier. */
#define CREW_PARAMETERS global volatile uint *board, ulong2 spins

/* For pointers to cells that another group may have written in this launch. NVIDIA's fence empties
 * the nearest cache and a CPU's caches agree, but other GPUs are sure to miss theirs only so. */
#if PTX || defined(__x86_64__) || defined(__aarch64__)
#define SHARED
#else
#define SHARED volatile
#endif

typedef struct {
    uint rank, size; /* a size of 0 means that this group is not in it */
} crew;

/* Orders this work-item's loads and stores for the whole device. Any word will do. */
INLINE void fence_device(global volatile uint *word)
{
#if PTX
    asm volatile("membar.gl;" ::: "memory");
#else
    atomic_or(word, 0); /* mem_fence need not reach beyond the group */
    mem_fence(CLK_GLOBAL_MEM_FENCE);
#endif
}

INLINE void time_out(global volatile uint *board)
{
    atomic_or(board + TIMED_OUT, 1);
    atomic_or(board + GAVE_UP, 1);
}

INLINE crew sign_poll(CREW_PARAMETERS)
{
    crew own = {atomic_inc(board + POLL), 0};
    if (own.rank & POLL_CLOSED) return own;
    uint signers = own.rank + 1;
    for (ulong quiet = 0; signers < get_num_groups(0) && quiet < spins.x; quiet++) {
        const uint now = board[POLL];
        if (now != signers) quiet = 0;
        signers = now;
    }
    signers = atomic_or(board + POLL, POLL_CLOSED);
    if (!(signers & POLL_CLOSED)) atomic_xchg(board + CREW_SIZE, signers);
    for (ulong spin = 0; !(own.size = board[CREW_SIZE]) && spin < spins.y; spin++) {
    }
    if (!own.size) time_out(board);
    return own;
}

/* All of a group's work-items call these two together. `note` is the kernel's `local crew`. */
INLINE crew crew_join(CREW_PARAMETERS, local crew *note)
{
    const crew everyone = {get_group_id(0), get_num_groups(0)};
    if (get_local_id(0) == 0) *note = board ? sign_poll(board, spins) : everyone;
    barrier(CLK_LOCAL_MEM_FENCE);
    const crew own = *note;
    barrier(CLK_LOCAL_MEM_FENCE);
    return own;
}

INLINE bool arrive(CREW_PARAMETERS, uint expected)
{
    fence_device(board + GAVE_UP);
    uint arrivals = atomic_inc(board + ARRIVALS) + 1;
    for (ulong spin = 0; arrivals < expected; spin++) {
        if (spin >= spins.y) time_out(board);
        if (spin >= spins.y || (spin % 64 == 63 && board[GAVE_UP])) return false;
        arrivals = board[ARRIVALS];
    }
    fence_device(board + GAVE_UP);
    return true;
}

/* Ends a round, counted from 0, and returns whether to start another. Any work-item may first set
 * note->size to 0, and so disown the round: the host then redoes it with a plain launch.
 * PoCL 3.1 hangs unless a loop that holds barriers ends with one, so test the result at the top. */
INLINE bool crew_meet(CREW_PARAMETERS, uint round, bool is_last, local crew *note)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        const uint expected = is_last ? 0 : (round + 1) * note->size;
        if (board && !note->size) atomic_or(board + GAVE_UP, 1);
        note->rank =
            note->size && (board ? arrive(board, spins, expected) : note->size == 1) && !is_last;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return note->rank;
}
