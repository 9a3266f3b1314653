/* passes.cl: the kernel for a model with passes. The host does not know which pass comes next,
 * since a loop may end at any round. So it enqueues this one kernel again and again, and each
 * member's passes_state says what a launch is to do. A launch after the end does nothing.
 *
 * A launch first ends the pass before it. Each work-group merges all the partial results, and sets
 * the scalars, so all come to the same state without a barrier between them. It then follows the
 * jumps to the next pass over the cells, and runs its share of that. A member that has a single
 * work-group needs no launch between its passes, and takes up to `max_passes`.
 *
 * Generated:
 *   REDUCTIONS   the most in any pass, and at least 1
 *   PASS_COUNT
 *   LOCAL_NUMBERS, SCRATCH_NUMBERS  for the tiles of convolutions, in a work-group and in a member
 *   CELL_PASSES  CASE(pass, function, reductions, slots that flip) for each pass over the cells
 *   RESULTS      `case` labels that put a pass's `totals` into its parameters
 *   SCALARS      `case` labels that do the rest of each pass, with SET, CHECK_SCALAR and FIRST_LANE
 */

typedef struct {
    passes_state state;
    ulong params[PARAMS + 1];
} control;

enum { MAX_SCALAR_PASSES = 256 }; /* in a row, so that a launch is short whatever the loops are */

#define CHECK_SCALAR(value)                                                                        \
    if (!(fabs(FIRST_LANE(value)) < (REAL)INFINITY)) state->status = PASSES_NOT_FINITE

/* -1 for a pass that does not visit the cells. */
INLINE int reductions_of(uint pass)
{
#define COUNT_CASE(number, function, reductions, flips)                                            \
    case number: return reductions;
    switch (pass) {
        CELL_PASSES(COUNT_CASE)
    }
    return -1;
}

/* The part of a pass that visits no cell. */
INLINE void end_pass(task_context *world, passes_state *state)
{
    const uint pass = state->pass++;
    switch (pass) {
        SCALARS
    }
    if (state->status > PASSES_STOPPED) state->pass = pass;
    if (state->pass < PASS_COUNT) return;
    state->pass = 0;
    state->steps++;
}

/* Ends any pending pass, and goes on to the next that visits the cells. False if there is none yet.
 */
NOINLINE bool find_cell_pass(task_context *world, passes_state *state, const passes_partial *totals,
                             bool is_not_finite, ulong goal)
{
    if (state->is_pending) {
#define FLIP_CASE(number, function, reductions, flips)                                             \
    case number: state->flipped ^= flips; break;
        switch (state->pass) {
            CELL_PASSES(FLIP_CASE)
        }
        switch (state->pass) {
            RESULTS
        }
        if (is_not_finite) state->status = PASSES_NOT_FINITE;
    }
    for (int i = 0; i < MAX_SCALAR_PASSES; i++) {
        if (!state->is_pending && (state->status || state->steps >= goal)) break;
        if (!state->is_pending && reductions_of(state->pass) >= 0) return true;
        state->is_pending = false;
        end_pass(world, state);
    }
    return false;
}

INLINE bool run_cell_pass(WORLD, uint pass, pass_task job, passes_partial *partials)
{
#define RUN_CASE(number, function, reductions, flips)                                              \
    case number: return function(world, job, partials);
    switch (pass) {
        CELL_PASSES(RUN_CASE)
    }
    return false;
}

/* A member has two copies of its partial results and of its NaN flag, since one work-group may be
 * writing while another still reads. For the same reason the states go from `before` to `after`. */
KERNEL void advance(global cell *first, global cell *second, global const cell *constants,
                    global const member *table, global const control *before, global control *after,
                    global passes_partial *partials, global uint *nan_flags, global cell *traces,
                    global number *scratch, ulong goal, uint max_passes)
{
    local passes_partial shared[GROUP];
#if LOCAL_NUMBERS
    local complexes tile[LOCAL_NUMBERS / 2];
#else
    local number *tile = 0;
#endif
    const uint owner = get_group_id(1), group = get_group_id(0), groups = get_num_groups(0);
    task_context world;
    enter(table + owner, constants, &world);
    passes_state state = before[owner].state;
    EACH (i, PARAMS) world.params[i] = before[owner].params[i];
    world.time = state.time;
    partials += (ulong)owner * 2 * REDUCTIONS * groups;
    nan_flags += 2 * owner;
    const uint mode = begin_flushing();

    for (uint n = 0; n < max_passes && !state.status && state.steps < goal; n++) {
        passes_partial results[REDUCTIONS];
        const int pending = state.is_pending ? reductions_of(state.pass) : 0;
        for (int r = 0; r < pending; r++) {
            passes_partial own = NO_CELLS;
            for (uint i = get_local_id(0); i < groups; i += GROUP)
                own = merge(own, partials[(state.turn * REDUCTIONS + r) * groups + i]);
            results[r] = merge_group(own, shared);
        }
        state.is_pending = find_cell_pass(&world, &state, results, nan_flags[state.turn], goal);
        state.turn ^= 1;

        const pass_task job = {first,
                               second,
                               state.flipped,
                               group,
                               groups,
                               traces + state.trace,
                               scratch + (ulong)owner * SCRATCH_NUMBERS,
                               (local number *)tile};
        if (state.is_pending && run_cell_pass(&world, state.pass, job, results))
            nan_flags[state.turn] = 1;
        barrier(CLK_LOCAL_MEM_FENCE); /* or PoCL 3.1 lets one work-item take that branch for all */
        const int made = state.is_pending ? reductions_of(state.pass) : 0;
        for (int r = 0; r < made; r++) {
            const passes_partial own = merge_group(results[r], shared);
            if (get_local_id(0) == 0)
                partials[(state.turn * REDUCTIONS + r) * groups + group] = own;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }

    end_flushing(mode);
    if (group || get_local_id(0)) return;
    state.time = world.time;
    after[owner].state = state;
    EACH (i, PARAMS) after[owner].params[i] = world.params[i];
}
