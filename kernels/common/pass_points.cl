/* pass_points.cl: the function for an injection or a probe, as src/core/passes.h defines them. A
 * program includes it once for each.
 *
 * Generated:
 *   PASS          the function's name
 *   PASS_POINTS   the first of the parameters that give the points' start and number
 *   PASS_NUMBER, PASS_WEIGHT   the parameters that it sets for PASS_CELLS
 *   PASS_SUM      for a probe, the parameter that adds up
 *   PASS_CELLS    a block that computes the first of the cells `at` */

/* Points may share cells, so one work-item injects them all. Returns whether it made a value that
 * is not finite. */
NOINLINE bool PASS(const task_context *given, pass_task job, passes_partial *partials)
{
    task_context own = *given, *const world = &own;
    const long count = world->params[PASS_POINTS + 1], item = job.group * GROUP + get_local_id(0);
    const bool careful = true;
    bool is_not_finite = false;
#ifdef PASS_SUM
    const long share = GROUP == 1 ? CEIL_DIV(count, job.groups) : 1;
    const long end = GROUP == 1 ? min(count, share * (item + 1)) : count;
    for (long i = share * item; i < end; i += GROUP == 1 ? 1 : job.groups * GROUP) {
        world->params[PASS_SUM] = 0;
#else
    for (long i = 0; i < (item ? 0 : count); i++) {
#endif
        global const cell *point =
            world->constants + world->tables + world->params[PASS_POINTS] + i * AXES;
        world->params[PASS_NUMBER] = i;
        ROLLED
        for (int corner = 0; corner < 1 << AXES; corner++) {
            int place[3] = {0};
            const REAL weight = weight_of(point, corner, place);
            if (weight < 0x1p-100f) continue;
            world->params[PASS_WEIGHT] = WORD_OF(weight);
            const int x = place[0], y = place[1], z = place[2];
            const places at = {ALL(int, x), ALL(int, y), ALL(int, z)};
            PASS_CELLS
        }
#ifdef PASS_SUM
        job.trace[i] = JOIN(BITS_, REAL)(world->params[PASS_SUM]);
#endif
    }
    return is_not_finite;
}

#undef PASS
#undef PASS_POINTS
#undef PASS_NUMBER
#undef PASS_WEIGHT
#undef PASS_SUM
#undef PASS_CELLS
