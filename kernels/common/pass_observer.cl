/* pass_observer.cl: the statistics or the digest of each step, which the host reads in blocks. They
 * are found in the pass that advances the time, which otherwise visits no cell.
 *
 * The terms of a field's sum are scaled to suit its largest value, which is not known until they
 * have been added up. So the scale is that of the step before, and the pass is run again if that
 * turns out to be wrong. Each field's shift follows the parameters in the state.
 *
 * Generated:
 *   OBSERVED         the partial results that it makes: one for each field, or one for a digest
 *   DIGESTS          1 for digests
 *   OBSERVED_FIELDS  CASE(number, buffer, array, type) for each field
 *   TICK_PASS
 *   FUSED_PASS       the pass that also finds the statistics as it stores the fields, or -1
 *   FIRST_SCALAR, SCALAR_COUNT   among the parameters */

/* A row has the merged results, and then a word for each scalar. The members' rows alternate. */
#define ROW_WORDS (4 * OBSERVED + SCALAR_COUNT)

INLINE passes_partial observe_stats(global const cell *values, int type, portion cells, int shift)
{
    accumulator fast = EMPTY_ACCUMULATOR;
    if (WIDTH > 1 && type == MODEL_TYPE && is_fast_shift(shift))
        for (; cells.start + WIDTH <= cells.end; cells.start += WIDTH)
            add_stats(&fast, load_numbers(values, (array){0}, cells.start, 1), ALL(int, TRUTH),
                      shift);
    long highest = LONG_MIN, lowest = LONG_MAX, high = 0, low = 0;
    for (ulong n = cells.start; n < cells.end; n += GROUP) {
        const ulong bits = bits_at(values, n, type);
        const long rank = rank_of(bits, type), term = term_of(bits, type, shift);
        highest = rank > highest ? rank : highest;
        lowest = rank < lowest ? rank : lowest;
        high += term >> 32;
        low += term & UINT_MAX;
    }
    const passes_partial rest = stats_from(highest, lowest, high, 32, low);
    return WIDTH > 1 && type == MODEL_TYPE ? merge(rest, PARTIAL_STATS(fast), STATS) : rest;
}

PASS_FUNCTION bool observe(WORLD, pass_task job, passes_partial *partials)
{
    const ulong share = ROUND_UP(CEIL_DIV(CELLS, job.groups), 64L);
    const portion cells = {share * job.group + job.item,
                           min(share * (job.group + 1), (ulong)CELLS)};
#if DIGESTS
    *partials = NO_STATS;
#define OBSERVE(number, buffer, a, type)                                                           \
    partials->bins[2] = (ulong)partials->bins[2] +                                                 \
                        digest_of(buffer + a.start, type, cells, number * (ulong)CELLS);
#else
#define OBSERVE(number, buffer, a, type)                                                           \
    partials[number] = observe_stats(buffer + a.start, type, cells, SHIFT_OF(number));
#endif
    OBSERVED_FIELDS(OBSERVE)
    return false;
}

/* Returns whether the sums had the right scale, which they will have next time in any case. */
INLINE bool check_shifts(task_context *world, const passes_partial *totals, bool is_fused)
{
    bool are_right = true;
#if !DIGESTS
#define CHECK_SHIFT(number, buffer, a, type)                                                       \
    {                                                                                              \
        const int shift = mean_shift(totals[number].top, ~totals[number].bins[0], type);           \
        are_right &= shift == SHIFT_OF(number) && (!is_fused || is_fast_shift(shift));             \
        world->params[PARAMS + number] = shift;                                                    \
    }
    OBSERVED_FIELDS(CHECK_SHIFT)
#endif
    return are_right;
}

INLINE bool is_observed_step(const passes_state *state, observer o)
{
    return o.every == 1 || (state->steps + 1) % o.every == 0;
}

INLINE global ulong *row_of(const passes_state *state, observer o)
{
    const ulong row = o.every == 1 ? state->steps : state->steps / o.every;
    return o.rows + row * o.members * ROW_WORDS;
}

/* `totals` are those of the pass that has just been over the cells. */
INLINE void take_observations(task_context *world, passes_state *state,
                              const passes_partial *totals, observer o)
{
    if (!is_observed_step(state, o)) return;
    state->is_observed = check_shifts(world, totals, state->pass != TICK_PASS);
    if (state->pass == TICK_PASS) state->is_pending = state->is_observed;
    for (int i = 0; o.writes && i < OBSERVED; i++)
        ((global passes_partial *)row_of(state, o))[i] = totals[i];
}

INLINE void end_observations(WORLD, passes_state *state, observer o)
{
    if (o.writes && state->is_observed)
        EACH (i, SCALAR_COUNT) row_of(state, o)[4 * OBSERVED + i] = world->params[FIRST_SCALAR + i];
    state->is_observed = false;
}
