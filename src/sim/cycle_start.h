/* Finds the first step of a cycle whose period is known, by bisection. Two host copies that are a
 * period apart are stepped together, so the period's own steps are taken only once. */
#ifndef SIM_CYCLE_START_H
#define SIM_CYCLE_START_H

#include "sim/sim.h"

/* The caller says how clones are stepped, and what counts as a repeat. */
typedef struct {
    gridstep_context *context; /* of the clones */
    void *user;
    bool (*advance)(void *user, gridstep_sim *clone, uint64_t steps, gridstep_error *err);
    bool (*is_repeat)(void *user, gridstep_sim *first, gridstep_sim *second, bool *repeats,
                      gridstep_error *err);
} sim_cycle_ops;

/* A clone that neither a condition nor a repeat stops. */
bool sim_clone_endless(gridstep_sim *sim, const gridstep_sim_params *params, gridstep_sim **out,
                       gridstep_error *err);

/* `from` is not past step `cycle.low`, and stays as it is. *repeat gets a host copy of the step
 * that is a period after the cycle's start, or NULL if no cycle starts by step `cycle.high`. */
bool sim_find_cycle_start(const sim_cycle_ops *ops, gridstep_sim *from, sim_candidate cycle,
                          gridstep_sim **repeat, gridstep_error *err);

#endif
