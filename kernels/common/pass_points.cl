/* pass_points.cl: the function for an injection or a probe, as src/core/passes.h defines them. A
 * program includes it once for each.
 *
 * Generated:
 *   PASS          the function's name
 *   PASS_POINTS   the first of the parameters that give the points' start and number
 *   PASS_NUMBER, PASS_WEIGHT   the parameters that it sets for PASS_CELLS
 *   PASS_SUM      for a probe, the parameter that adds up
 *   PASS_BY_CELLS 1 for an injection whose cells are shared out between the work-items
 *   PASS_CELLS    a block that computes the first of the cells `at` */

#undef LOOK
#define LOOK READ_AT_POINT
#define POINT(i) (world->constants + world->tables + world->params[PASS_POINTS] + (i)*AXES)

/* Returns whether it made a value that is not finite, as the next function does. */
INLINE bool JOIN(PASS, _corner)(task_context *world, pass_task job, long i, int corner)
{
    const bool careful = true;
    bool is_not_finite = false;
    int place[3] = {0};
    const REAL weight = weight_of(POINT(i), corner, place);
#if PTX && defined(PASS_SUM)
    /* A corner that does not count is computed too, so that all the loads can be made at once. */
    const ulong before = world->params[PASS_SUM];
    EACH (axis, AXES)
        place[axis] = min(place[axis], (int)(axis ? axis == 1 ? SIZE_Y : SIZE_Z : SIZE_X) - 1);
#else
    if (weight < MIN_WEIGHT) return false;
#endif
    world->params[PASS_NUMBER] = i;
    world->params[PASS_WEIGHT] = WORD_OF(weight);
    const int x = place[0], y = place[1], z = place[2];
    const places at = {ALL(int, x), ALL(int, y), ALL(int, z)};
    PASS_CELLS
#if PTX && defined(PASS_SUM)
    if (weight < MIN_WEIGHT) world->params[PASS_SUM] = before;
#endif
    return is_not_finite;
}

PASS_FUNCTION bool PASS(const task_context *given, pass_task job, passes_partial *partials)
{
    task_context own = *given, *const world = &own;
    const long count = world->params[PASS_POINTS + 1], item = job.group * GROUP + job.item;
    bool is_not_finite = false;
#ifdef PASS_SUM
    const long share = GROUP == 1 ? CEIL_DIV(count, job.groups) : 1;
    const long end = GROUP == 1 ? min(count, share * (item + 1)) : count;
    for (long i = share * item; i < end; i += GROUP == 1 ? 1 : job.groups * GROUP) {
        world->params[PASS_SUM] = 0;
#if PTX || GROUP == 1
        UNROLLED
#else
        ROLLED
#endif
        for (int corner = 0; corner < 1 << AXES; corner++)
            JOIN(PASS, _corner)(world, job, i, corner);
        job.trace[i] = JOIN(BITS_, REAL)(world->params[PASS_SUM]);
    }
#elif PASS_BY_CELLS
    /* A cell belongs to the first point that has a corner there, which adds for them all. */
    for (long n = item; n < count << AXES; n += job.groups * GROUP) {
        int place[3] = {0};
        weight_of(POINT(n >> AXES), n % (1 << AXES), place);
        for (long i = 0; i < count; i++) {
            const int corner = corner_at(POINT(i), place);
            if (corner >= 0 && i < n >> AXES) break;
            if (corner >= 0) is_not_finite |= JOIN(PASS, _corner)(world, job, i, corner);
        }
    }
#else
    ROLLED
    for (long n = 0; !item && n < count << AXES; n++)
        is_not_finite |= JOIN(PASS, _corner)(world, job, n >> AXES, n % (1 << AXES));
#endif
    return is_not_finite;
}

#undef LOOK
#define LOOK READ_CELLS
#undef POINT
#undef PASS
#undef PASS_POINTS
#undef PASS_NUMBER
#undef PASS_WEIGHT
#undef PASS_SUM
#undef PASS_BY_CELLS
#undef PASS_CELLS
