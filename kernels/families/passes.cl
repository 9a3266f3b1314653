/* passes.cl: the kernel for a model with passes. The host does not know which pass comes next,
 * since a loop may end at any round. So it enqueues this one kernel again and again, and each
 * member's passes_state says what a launch is to do. A launch after the end does nothing.
 *
 * To end a pass is to merge the work-groups' partial results, set the scalars, and follow the jumps
 * to the next pass over the cells. In the plainest form every group does that at the start of the
 * next launch, so all come to the same state without meeting. With LAST_GROUP_ENDS, the last group
 * to finish does it at once, and also runs any small passes that follow. With SYNCS too, the others
 * wait for it, and all go on to the next pass. A member that has a single group needs none of this.
 *
 * Generated:
 *   REDUCTIONS   the most partial results of any pass, and at least 1
 *   PASS_COUNT, LAST_GROUP_ENDS, SYNCS
 *   LOCAL_NUMBERS, SCRATCH_NUMBERS  for the tiles of convolutions, in a work-group and in a member
 *   CELL_PASSES  for each pass over the cells, CASE(pass, function, slots that flip, whether
 *                it is small, reductions, partial results, bits for the sums)
 *   RESULTS      `case` labels that put a pass's `totals` into its parameters
 *   SCALARS      `case` labels that do the rest of each pass, with SET, CHECK_SCALAR and FIRST_LANE
 */

typedef struct {
    passes_state state;
    ulong params[PARAMS + OBSERVED + 1];
} control;

/* A launch is short whatever the loops are. */
enum { MAX_SCALAR_PASSES = 256, MAX_SMALL_PASSES = 512 };

#define CHECK_SCALAR(value)                                                                        \
    if (!(fabs(FIRST_LANE(value)) < (REAL)INFINITY)) state->status = PASSES_NOT_FINITE

typedef struct {
    bool has_cells, is_small;
    partial_kinds kinds;
} pass_facts;

INLINE pass_facts facts_of(uint pass)
{
#define FACTS_CASE(number, function, flips, is_small, reductions, partials, sums)                  \
    case number: return (pass_facts){true, is_small, {partials, reductions, sums}};
    switch (pass) {
        CELL_PASSES(FACTS_CASE)
    }
    return (pass_facts){0};
}

/* The part of a pass that visits no cell. */
INLINE void end_pass(task_context *world, passes_state *state, observer o)
{
    const uint pass = state->pass++;
#if OBSERVED
    if (pass == TICK_PASS) end_observations(world, state, o);
#endif
    switch (pass) {
        SCALARS
    }
    if (state->status > PASSES_STOPPED) state->pass = pass;
    if (state->pass < PASS_COUNT) return;
    state->pass = 0;
    state->steps++;
}

INLINE void take_results(task_context *world, passes_state *state, const passes_partial *totals,
                         observer o)
{
#define FLIP_CASE(number, function, flips, is_small, reductions, partials, sums)                   \
    case number: state->flipped ^= flips; break;
    switch (state->pass) {
        CELL_PASSES(FLIP_CASE)
    }
    switch (state->pass) {
        RESULTS
    }
#if OBSERVED
    if (state->pass == TICK_PASS || (int)state->pass == FUSED_PASS)
        take_observations(world, state, totals + facts_of(state->pass).kinds.reductions, o);
#endif
}

INLINE bool visits_cells(const passes_state *state, observer o)
{
#if OBSERVED
    if (state->pass == TICK_PASS) return !state->is_observed && is_observed_step(state, o);
#endif
    return facts_of(state->pass).has_cells;
}

/* Ends any pending pass, and goes on to the next that visits the cells. False if there is none yet.
 */
PASS_FUNCTION bool find_cell_pass(task_context *world, passes_state *state,
                                  const passes_partial *totals, bool is_not_finite, ulong goal,
                                  observer o)
{
    if (state->is_pending) {
        take_results(world, state, totals, o);
        if (is_not_finite) state->status = PASSES_NOT_FINITE;
    }
    for (int i = 0; i < MAX_SCALAR_PASSES; i++) {
        if (!state->is_pending && (state->status || state->steps >= goal)) break;
        if (!state->is_pending && visits_cells(state, o)) return true;
        state->is_pending = false;
        end_pass(world, state, o);
    }
    return false;
}

INLINE bool run_cell_pass(task_context *world, uint pass, pass_task job, passes_partial *results)
{
#define RUN_CASE(number, function, flips, is_small, reductions, partials, sums)                    \
    case number: return function(world, job, results);
    switch (pass) {
        CELL_PASSES(RUN_CASE)
    }
    return false;
}

INLINE void load_state(global const COHERENT control *from, task_context *world,
                       passes_state *state)
{
    *state = from->state;
    EACH (i, PARAMS + OBSERVED) world->params[i] = from->params[i];
    world->time = state->time;
}

INLINE void save_state(global control *to, WORLD, passes_state state)
{
    state.time = world->time;
    to->state = state;
    EACH (i, PARAMS + OBSERVED) to->params[i] = world->params[i];
}

/* A member has two copies of its partial results and of its NaN flag, since one work-group may be
 * writing while another still reads. For the same reason the states go from `before` to `after`. */
KERNEL void advance(global cell *first, global cell *second, global cell *singles,
                    global const cell *constants, global const member *table,
                    global const control *before, global control *after,
                    global passes_partial *partials, SHARED_FLAGS, global cell *traces,
                    global number *scratch, global ulong *rows, ulong every, ulong goal,
                    uint max_passes, ulong spins)
{
    local passes_partial shared[SHARED_PARTIALS];
    local uint word;
#if LOCAL_NUMBERS
    local complexes tile[LOCAL_NUMBERS / 2];
#else
    local number *tile = 0;
#endif
    const uint owner = get_group_id(1), groups = get_num_groups(0);
    const bool is_first_item = get_local_id(0) == 0;
    task_context world;
    passes_state state;
    enter(table + owner, constants, &world);
    world.singles = singles;
    load_state(before + owner, &world, &state);
    partials += (ulong)owner * 2 * REDUCTIONS * groups;
    flags += owner;
    const uint mode = begin_flushing();

    bool is_last = false;              /* this group has ended a pass, and goes on alone */
    bool saves = get_group_id(0) == 0; /* the state, and the observer's rows */
    bool goes_on = !state.status && state.steps < goal;
    for (uint shared_passes = 0, small_passes = 0; goes_on;) {
        passes_partial results[REDUCTIONS];
        const bool is_not_finite = state.is_pending && flags->not_finite[state.turn];
        gather_partials(partials + state.turn * REDUCTIONS * groups,
                        facts_of(state.is_pending ? state.pass : PASS_COUNT).kinds, results,
                        shared);
        const observer o = {rows + (ulong)owner * ROW_WORDS, get_num_groups(1), every,
                            saves && is_first_item};
        bool runs = find_cell_pass(&world, &state, results, is_not_finite, goal, o);

        const bool is_alone =
            is_last && runs && facts_of(state.pass).is_small && small_passes++ < MAX_SMALL_PASSES;
        const bool hands_over = is_last && !is_alone;
        bool opens = false;
        if (SYNCS && hands_over) {
            const uint round = state.round++;
            opens = runs && shared_passes < max_passes && state.time_outs < PASSES_MAX_TIME_OUTS;
            if (is_first_item) {
                save_state(after + owner, &world, state);
                if (move_gate(flags, round, opens)) {
                    opens = false;
                    after[owner].state.time_outs = state.time_outs + 1;
                }
            }
            saves = false;
        }
        if (SYNCS) opens = broadcast(opens, &word);
        if (hands_over) runs = opens;
        is_last = is_alone;

        state.is_pending = runs;
        state.turn ^= runs;
        const pass_task job = {first,
                               second,
                               state.flipped,
                               get_local_id(0),
                               is_alone ? 0 : get_group_id(0),
                               is_alone ? 1 : groups,
                               traces + state.trace,
                               scratch + (ulong)owner * SCRATCH_NUMBERS,
                               (local number *)tile};
        if (runs && run_cell_pass(&world, state.pass, job, results))
            flags->not_finite[state.turn] = 1;
        barrier(CLK_LOCAL_MEM_FENCE); /* or PoCL 3.1 lets one work-item take that branch for all */
        publish_partials(results, facts_of(runs ? state.pass : PASS_COUNT).kinds,
                         partials + state.turn * REDUCTIONS * groups, job.group, shared);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        shared_passes += !is_alone;
#if LAST_GROUP_ENDS
        const bool meets = runs && !is_alone;
        is_last |= broadcast(meets && is_first_item && arrives_last(flags), &word);
        if (meets) saves = is_last;
        goes_on = is_last;
#if SYNCS
        const bool waits = meets && !is_last && state.time_outs < PASSES_MAX_TIME_OUTS;
        goes_on |=
            broadcast(waits && is_first_item && passes_gate(flags, state.round, spins), &word);
        if (goes_on && !is_last) load_state(after + owner, &world, &state);
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
#else
        goes_on = shared_passes < max_passes && !state.status && state.steps < goal;
#endif
    }

    end_flushing(mode);
    if (saves && is_first_item) save_state(after + owner, &world, state);
}
