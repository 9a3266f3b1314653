/* tasks.cl: the kernel that steps a launch group of models. It shares the members' tasks out
 * between work-groups, in one round or in many with the grid barrier between them. A program may
 * include it twice, for two kernels.
 *
 * `faults` has two NaN flags for each member, one for each buffer. A round that writes a value that
 * is not finite sets its output's flag to 2 * (first step + 1) + the index of its input buffer.
 * Later rounds only copy the flag, so that input survives, and the host can find the exact step.
 * In place a round is one step, and so it is that round's output that the host needs.
 *
 * Generated:
 *   ADVANCE           the kernel's name
 *   COLUMN            its index in a member's first_task
 *   STEP_TASK         the family's function for one task, which returns true for a fault
 *   LOCAL_MEMORY      the type of that function's local memory, if it has any
 *   TASKS_EACH        a member's tasks, unless SIZES_DIFFER
 *   ROUND_STEPS       the most steps in a round
 *   IN_PLACE          1 if the launch may overwrite its input
 *   SYNCS             1 if there may be several rounds
 *   ONE_MEMBER        1 if there is only one member
 *   SCRATCH_NUMBERS   for each group. If 0, a launch with no barrier has a group for each task */

#ifndef LOCAL_MEMORY
#define LOCAL_MEMORY int
#endif

#ifndef ADVANCE_PARAMETERS

/* With `const restrict`, NVIDIA reads through a cache that does not see other groups' stores. */
#if SYNCS
#define BUFFERS global cell *in, global cell *out
#else
#define BUFFERS global const cell *restrict in, global cell *restrict out
#endif

#define DO_TASK JOIN(ADVANCE, _task)

/* `side` is the index of `in` among the two buffers. */
#define ADVANCE_PARAMETERS                                                                         \
    BUFFERS, global cell *restrict singles, global const cell *restrict constants,                 \
        TABLE_SPACE member *restrict table, global number *scratch, global VOLATILE ulong *faults, \
        uint members, uint tasks, long time, uint side, uint steps, BARRIER_PARAMETERS

INLINE uint owner_of(uint task_number, TABLE_SPACE member *table, uint members, int column)
{
    uint low = 0;
    for (uint high = members; high - low > 1;) {
        const uint middle = (low + high) / 2;
        if (table[middle].entry.first_task[column] <= task_number)
            low = middle;
        else
            high = middle;
    }
    return low;
}

#endif

#ifdef SCALED
NOINLINE bool JOIN(STEP_TASK, _scaled)(task_context world, task job, local LOCAL_MEMORY *memory)
{
    world.is_scaled = true;
    return STEP_TASK(&world, job, memory);
}

NOINLINE bool JOIN(STEP_TASK, _plain)(task_context world, task job, local LOCAL_MEMORY *memory)
{
    world.is_scaled = false;
    return STEP_TASK(&world, job, memory);
}
#endif

/* The pointers and the task number in `all` count from the start of the launch group. */
INLINE void DO_TASK(task all, global cell *singles, global const cell *constants,
                    TABLE_SPACE member *table, uint members, global VOLATILE ulong *faults,
                    long time, uint side, local LOCAL_MEMORY *memory)
{
    const uint owner = ONE_MEMBER     ? 0
                       : SIZES_DIFFER ? owner_of(all.number, table, members, COLUMN)
                                      : all.number / TASKS_EACH;
    TABLE_SPACE member *row = table + owner;
    global VOLATILE ulong *words = faults + 2 * owner;
    const ulong earlier = IS_REAL ? words[side] : 0, offset = ONE_MEMBER ? 0 : row->entry.offset;
    const uint first = SIZES_DIFFER ? row->entry.first_task[COLUMN] : owner * TASKS_EACH;
    const task own = {all.in + offset,    all.out + offset, all.scratch,
                      all.number - first, all.steps,        !earlier};
    task_context world;
    enter(row, constants, &world);
    world.in = (global const cell *)all.in;
    world.out = all.out;
    world.singles = singles;
    world.time = time + row->entry.addend;
    const uint mode = begin_flushing();
#ifdef SCALED
    const bool is_bad = JOIN(STEP_TASK, _scaled)(world, own, memory) &&
                        (IN_PLACE || JOIN(STEP_TASK, _plain)(world, own, memory));
#else
    const bool is_bad = STEP_TASK(&world, own, memory);
#endif
    end_flushing(mode);
    /* Without this, PoCL 3.1 lets the first work-item take the next branch for them all. */
    if (!PTX && GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE);
    if (earlier ? own.number == 0 && get_local_id(0) == 0 : is_bad)
        words[!side] = earlier ? earlier : 2 * (ulong)(time + row->entry.addend + 1) + side;
}

KERNEL void ADVANCE(ADVANCE_PARAMETERS)
{
    local LOCAL_MEMORY memory;
#if SYNCS
    local participant self;
    const participant own = grid_barrier_join(barrier_state, spins, &self);
    bool continues = own.size;
    for (uint round = 0; continues; round++) {
        const uint done = round * ROUND_STEPS, odd = round % 2;
        for (uint n = own.rank; n < tasks; n += own.size) {
            const task all = {odd ? out : in, odd ? in : out,
                              scratch + own.rank * (ulong)SCRATCH_NUMBERS, n,
                              min(steps - done, (uint)ROUND_STEPS)};
            DO_TASK(all, singles, constants, table, members, faults, time + done, side ^ odd,
                    &memory);
            if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE);
        }
        continues =
            grid_barrier_wait(barrier_state, spins, round, steps - done <= ROUND_STEPS, &self);
    }
#else
    task all = {in, out, scratch + get_group_id(0) * SCRATCH_NUMBERS, get_group_id(0), steps};
#if SCRATCH_NUMBERS
    for (; all.number < tasks; all.number += get_num_groups(0))
#endif
        DO_TASK(all, singles, constants, table, members, faults, time, side, &memory);
#endif
}

#undef ADVANCE
#undef COLUMN
#undef STEP_TASK
#undef LOCAL_MEMORY
#undef TASKS_EACH
#undef ROUND_STEPS
