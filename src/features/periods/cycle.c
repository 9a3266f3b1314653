/* Looking at every step would cost far more than stepping. So a round hashes a run of steps, and
 * then looks only once in as many steps: if the cells are in their cycle, some look must land on a
 * step of that run (baby steps and giant steps). Each round starts twice as late and looks twice as
 * far. The cycle's first step is then found by bisection. */
#include "features/periods/cycle.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "sim/cycle_start.h"

/* A run hashes at most so many steps, and so many cells in all. */
enum { MAX_RUN = 1 << 14, MAX_RUN_CELLS = 1 << 24 };

/* Without a limit of the caller's, a pattern that keeps growing is given up after this. */
#define DEFAULT_WORK 0x1p32

static bool relay_progress(void *context, uint64_t done)
{
    const periods_stepper *stepper = context;
    return !stepper->on_progress || stepper->on_progress(stepper->user, stepper->steps + done);
}

bool periods_advance(periods_stepper *stepper, gridstep_sim *sim, uint64_t steps,
                     gridstep_error *err)
{
    if (!relay_progress(stepper, 0)) return base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
    const bool ok = gridstep_sim_step(sim, steps, relay_progress, stepper, err) == GRIDSTEP_OK;
    stepper->steps += steps;
    return ok;
}

/* ---- Rounds ---- */

typedef struct {
    uint64_t population, hash, step;
} sighting;

typedef struct {
    periods_stepper *stepper;
    periods_cycle *cycle;
    gridstep_sim *sim;
    uint64_t population; /* of `sim`, as last counted */
    periods_shape shapes[2];
    sighting *run;
    size_t run_length;
    double work_left;       /* live cells times steps */
    uint64_t step_in_cycle; /* once there is a period */
} search;

static bool count(gridstep_sim *sim, uint64_t *population, gridstep_error *err)
{
    core_stats stats;
    if (!sim_reduce(sim, 0, BACKEND_BOUNDS, &stats, err)) return false;
    *population = stats.population;
    return true;
}

static bool is_over(const search *s)
{
    return s->cycle->period || s->population > PERIODS_MAX_POPULATION || s->work_left < 0;
}

static bool step_and_count(search *s, uint64_t steps, gridstep_error *err)
{
    s->work_left -= (double)s->population * (double)steps;
    return periods_advance(s->stepper, s->sim, steps, err) && count(s->sim, &s->population, err);
}

/* The shorter way round a torus. */
static int64_t distance(int64_t from, int64_t to, int64_t side)
{
    if (!side) return to - from;
    const int64_t forward = (to - from + side) % side;
    return 2 * forward > side ? forward - side : forward;
}

/* Takes so many steps, and keeps that as the period if every cell has come back. */
static bool try_period(search *s, uint64_t steps, bool *repeats, gridstep_error *err)
{
    periods_shape *before = &s->shapes[0], *after = &s->shapes[1];
    *repeats = false;
    if (!periods_shape_read(s->sim, before, err) || !step_and_count(s, steps, err)) return false;
    if (s->population != before->count) return true;
    if (!periods_shape_read(s->sim, after, err)) return false;
    *repeats = periods_shapes_equal(before, after);
    for (int axis = 0; *repeats && axis < CORE_AXES; axis++)
        s->cycle->displacement[axis] =
            distance(before->origin[axis], after->origin[axis], s->sim->job.domain.axes[axis].size);
    if (*repeats) s->cycle->period = steps;
    return true;
}

/* Compares the present step with the run, and then adds it to that if `is_kept`. */
static bool look(search *s, bool is_kept, gridstep_error *err)
{
    bool is_worth_hashing = is_kept;
    for (size_t i = 0; !is_worth_hashing && i < s->run_length; i++)
        is_worth_hashing = s->run[i].population == s->population;
    if (!is_worth_hashing || is_over(s)) return true;
    if (!periods_shape_read(s->sim, &s->shapes[0], err)) return false;
    const sighting now = {s->population, s->shapes[0].hash, s->sim->report.step};
    for (size_t i = s->run_length; i--;) {
        if (s->run[i].hash != now.hash) continue;
        s->step_in_cycle = now.step;
        return try_period(s, now.step - s->run[i].step, &(bool){0}, err);
    }
    if (is_kept) s->run[s->run_length++] = now;
    return true;
}

/* Finds any period up to `span` of a cycle that the cells are in at step `from`. */
static bool search_round(search *s, uint64_t from, uint64_t span, gridstep_error *err)
{
    /* In strides, so that an explosion is noticed before it fills the memory. */
    const uint64_t stride = (uint64_t)sqrt((double)span) + 1;
    while (!is_over(s) && s->sim->report.step < from)
        if (!step_and_count(s, BASE_MIN(stride, from - s->sim->report.step), err)) return false;
    const uint64_t length =
        BASE_CLAMP(BASE_MIN(stride, MAX_RUN_CELLS / (s->population + 1)), 1, MAX_RUN);
    s->run_length = 0;
    if (!look(s, true, err)) return false;
    while (!is_over(s) && s->run_length < length)
        if (!step_and_count(s, 1, err) || !look(s, true, err)) return false;
    for (uint64_t done = 0; !is_over(s) && done < span; done += length)
        if (!step_and_count(s, length, err) || !look(s, false, err)) return false;
    return true;
}

/* A run that began before the cycle did can give a multiple of the period. */
static bool shorten_period(search *s, gridstep_error *err)
{
    for (uint64_t rest = s->cycle->period, prime = 2; rest > 1; prime++) {
        if (prime > rest / prime) prime = rest;
        for (bool repeats = true; rest % prime == 0; rest /= prime)
            if (repeats && !try_period(s, s->cycle->period / prime, &repeats, err)) return false;
    }
    return true;
}

/* ---- The first step ---- */

static bool advance(void *context, gridstep_sim *clone, uint64_t steps, gridstep_error *err)
{
    const search *s = context;
    return periods_advance(s->stepper, clone, steps, err);
}

static bool have_one_shape(void *context, gridstep_sim *first, gridstep_sim *second, bool *repeats,
                           gridstep_error *err)
{
    periods_shape *shapes = ((search *)context)->shapes;
    uint64_t counts[2];
    if (!count(first, &counts[0], err) || !count(second, &counts[1], err)) return false;
    *repeats = false;
    if (counts[0] != counts[1] || counts[0] > PERIODS_MAX_POPULATION) return true;
    if (!periods_shape_read(first, &shapes[0], err) || !periods_shape_read(second, &shapes[1], err))
        return false;
    *repeats = periods_shapes_equal(&shapes[0], &shapes[1]);
    return true;
}

static bool find_first_step(search *s, gridstep_sim *start, gridstep_error *err)
{
    assert(s->sim);
    const sim_cycle_ops ops = {s->sim->group->context, s, advance, have_one_shape};
    const sim_candidate known = {s->cycle->period, start->report.step, s->step_in_cycle};
    gridstep_sim *repeat;
    const bool ok =
        sim_find_cycle_start(&ops, start, known, &repeat, err) &&
        (repeat || base_fail(err, GRIDSTEP_DEVICE, "the same steps gave different cells")) &&
        sim_clone_endless(repeat, GRIDSTEP_SIM_PARAMS(.context = ops.context), &s->cycle->repeat,
                          err);
    gridstep_sim_destroy(repeat);
    return ok;
}

bool periods_find_cycle(periods_stepper *stepper, gridstep_sim *sim, uint64_t limit,
                        periods_cycle *cycle, gridstep_error *err)
{
    *cycle = (periods_cycle){0};
    search s = {stepper, cycle, .run = malloc(MAX_RUN * sizeof *s.run),
                .work_left = limit ? INFINITY : DEFAULT_WORK};
    if (!limit) limit = GRIDSTEP_IDENTIFY_STEPS;
    bool ok = (s.run || base_out_of_memory(err)) && count(sim, &s.population, err) &&
              (is_over(&s) || sim_clone_endless(sim, GRIDSTEP_SIM_PARAMS(), &s.sim, err));
    for (int shift = 63 - __builtin_clzll(limit); ok && !is_over(&s) && shift >= 0; shift--) {
        ok = search_round(&s, sim->report.step + (limit >> shift), limit >> shift, err);
        if (!is_over(&s)) cycle->searched = limit >> shift;
    }
    ok = ok && (!cycle->period || (shorten_period(&s, err) && find_first_step(&s, sim, err)));
    if (ok && cycle->period && cycle->repeat->report.step - sim->report.step > limit)
        *cycle = (periods_cycle){.searched = limit, .repeat = cycle->repeat};
    gridstep_sim_destroy(s.sim);
    periods_shape_free(&s.shapes[0]);
    periods_shape_free(&s.shapes[1]);
    free(s.run);
    return ok;
}
