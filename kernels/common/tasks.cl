/* tasks.cl: the kernel that steps a cohort of models. It shares the members' tasks out between
 * work-groups, in one round or in many with a barrier between them. A program has it once or twice.
 *
 * `faults` has two words for each member, one for each buffer. A round that writes a value that is
 * not finite sets the word of its output to its stamp: twice the step that it began with, plus the
 * number of its input buffer. Later rounds only pass the word on, so the input of the bad round
 * survives, and the host can find the very step.
 *
 * Generated:
 *   ADVANCE, COLUMN   the kernel's name, and its place in a member's first_task
 *   TAKE              the family's bool TAKE(surroundings *, task, local ROOM *), true for a fault
 *   ROOM              the type of its local memory, if it has any
 *   TASKS_EACH        a member's tasks, unless SIZES_DIFFER
 *   ROUND_STEPS       the most in a round
 *   SYNCS, IS_LONE    whether there may be several rounds, and whether there is only one member
 *   SCRATCH_NUMBERS   for each group. If 0, a launch with no barrier has a group for each task */

#ifndef ROOM
#define ROOM int
#endif

#ifndef ADVANCE_PARAMETERS

/* With both words, NVIDIA reads through a cache that does not see other groups' stores. */
#if SYNCS
#define BUFFERS global cell *in, global cell *out
#else
#define BUFFERS global const cell *restrict in, global cell *restrict out
#endif

#define DO_TASK JOIN(ADVANCE, _task)

/* `side` is the number of the buffer `in`. */
#define ADVANCE_PARAMETERS                                                                         \
    BUFFERS, global const cell *restrict constants, TABLED member *restrict table,                 \
        global number *scratch, global LIVE ulong *faults, uint members, uint tasks, long time,    \
        uint side, uint steps, CREW_PARAMETERS

INLINE uint owner_of(uint task_number, TABLED member *table, uint members, int column)
{
    uint low = 0;
    for (uint high = members; high - low > 1;) {
        const uint middle = (low + high) / 2;
        if (table[middle].first_task[column] <= task_number)
            low = middle;
        else
            high = middle;
    }
    return low;
}

#endif

#ifdef SCALED
APART bool JOIN(TAKE, _scaled)(surroundings world, task job, local ROOM *room)
{
    world.is_scaled = true;
    return TAKE(&world, job, room);
}

APART bool JOIN(TAKE, _plain)(surroundings world, task job, local ROOM *room)
{
    world.is_scaled = false;
    return TAKE(&world, job, room);
}
#endif

/* `all` is as a task, but for the whole cohort. */
INLINE void DO_TASK(task all, global const cell *constants, TABLED member *table, uint members,
                    global LIVE ulong *faults, long time, uint side, local ROOM *room)
{
    const uint owner = IS_LONE        ? 0
                       : SIZES_DIFFER ? owner_of(all.number, table, members, COLUMN)
                                      : all.number / TASKS_EACH;
    TABLED member *row = table + owner;
    global LIVE ulong *words = faults + 2 * owner;
    const ulong earlier = IS_REAL ? words[side] : 0, offset = IS_LONE ? 0 : row->offset;
    const uint first = SIZES_DIFFER ? row->first_task[COLUMN] : owner * TASKS_EACH;
    const task own = {all.in + offset,    all.out + offset, all.scratch,
                      all.number - first, all.steps,        !earlier};
    surroundings world;
    enter(row, constants, &world);
    world.time = time + row->addend;
    const uint mode = begin_flushing();
#ifdef SCALED
    const bool is_bad =
        JOIN(TAKE, _scaled)(world, own, room) && JOIN(TAKE, _plain)(world, own, room);
#else
    const bool is_bad = TAKE(&world, own, room);
#endif
    end_flushing(mode);
    /* Without this, PoCL 3.1 lets the first work-item take the next branch for them all. */
    if (!PTX && GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE);
    if (earlier ? own.number == 0 && get_local_id(0) == 0 : is_bad)
        words[!side] = earlier ? earlier : 2 * (ulong)(time + row->addend + 1) + side;
}

KERNEL void ADVANCE(ADVANCE_PARAMETERS)
{
    local ROOM room;
#if SYNCS
    local crew note;
    const crew own = crew_join(board, spins, &note);
    bool goes_on = own.size;
    for (uint round = 0; goes_on; round++) {
        const uint done = round * ROUND_STEPS, odd = round % 2;
        for (uint n = own.rank; n < tasks; n += own.size) {
            const task all = {odd ? out : in, odd ? in : out,
                              scratch + own.rank * (ulong)SCRATCH_NUMBERS, n,
                              min(steps - done, (uint)ROUND_STEPS)};
            DO_TASK(all, constants, table, members, faults, time + done, side ^ odd, &room);
            if (GROUP > 1) barrier(CLK_LOCAL_MEM_FENCE);
        }
        goes_on = crew_meet(board, spins, round, steps - done <= ROUND_STEPS, &note);
    }
#else
    task all = {in, out, scratch + get_group_id(0) * SCRATCH_NUMBERS, get_group_id(0), steps};
#if SCRATCH_NUMBERS
    for (; all.number < tasks; all.number += get_num_groups(0))
#endif
        DO_TASK(all, constants, table, members, faults, time, side, &room);
#endif
}

#undef ADVANCE
#undef COLUMN
#undef TAKE
#undef ROOM
#undef TASKS_EACH
#undef ROUND_STEPS
