#include "sim/cycle_start.h"

/* Host copies that are a period apart. */
typedef struct {
    gridstep_sim *first, *second;
    bool repeats;
} pair;

bool sim_clone_endless(gridstep_sim *sim, const gridstep_sim_params *params, gridstep_sim **out,
                       gridstep_error *err)
{
    if (gridstep_sim_clone(sim, params, out, err) != GRIDSTEP_OK) return false;
    sim_stop_release((*out)->stop);
    (*out)->stop = NULL;
    (*out)->report.until_stable = false;
    return true;
}

/* Only one clone is on the device at a time. */
static bool copy_ahead(const sim_cycle_ops *ops, gridstep_sim *from, uint64_t steps,
                       gridstep_sim **copy, gridstep_error *err)
{
    gridstep_sim *clone = NULL;
    const bool ok =
        (!steps ||
         (sim_clone_endless(from, GRIDSTEP_SIM_PARAMS(.context = ops->context), &clone, err) &&
          ops->advance(ops->user, clone, steps, err))) &&
        gridstep_sim_copy(clone ? clone : from, NULL, 0, copy, err) == GRIDSTEP_OK;
    gridstep_sim_destroy(clone);
    return ok;
}

static bool compare(const sim_cycle_ops *ops, pair *p, gridstep_error *err)
{
    return ops->is_repeat(ops->user, p->first, p->second, &p->repeats, err);
}

static void replace(pair *own, pair other)
{
    gridstep_sim_destroy(own->first);
    gridstep_sim_destroy(own->second);
    *own = other;
}

bool sim_find_cycle_start(const sim_cycle_ops *ops, gridstep_sim *from, sim_candidate cycle,
                          gridstep_sim **repeat, gridstep_error *err)
{
    pair low = {0}, high = {0};
    bool ok = copy_ahead(ops, from, cycle.low - from->report.step, &low.first, err) &&
              copy_ahead(ops, low.first, cycle.period, &low.second, err) && compare(ops, &low, err);
    /* The steps after `low` at which the cycle may start, and which have not been tried. */
    for (uint64_t open = cycle.high - cycle.low; ok && !low.repeats && open;) {
        const uint64_t steps = (open + 1) / 2;
        pair middle = {0};
        ok = copy_ahead(ops, low.first, steps, &middle.first, err) &&
             copy_ahead(ops, low.second, steps, &middle.second, err) && compare(ops, &middle, err);
        replace(middle.repeats ? &high : &low, middle);
        open = middle.repeats ? steps - 1 : open - steps;
    }
    pair *start = low.repeats ? &low : &high;
    *repeat = ok ? start->second : NULL;
    if (ok) start->second = NULL;
    replace(&low, (pair){0});
    replace(&high, (pair){0});
    return ok;
}
