/* Finds the cycle that a rule's cells fall into, up to translation. */
#ifndef PERIODS_CYCLE_H
#define PERIODS_CYCLE_H

#include "features/periods/shape.h"

/* What a search steps its clones with. */
typedef struct {
    gridstep_progress_fn *on_progress; /* or NULL */
    void *user;
    uint64_t steps; /* that all clones have taken */
} periods_stepper;

bool periods_advance(periods_stepper *stepper, gridstep_sim *sim, uint64_t steps,
                     gridstep_error *err);

typedef struct {
    uint64_t period; /* 0 if none was found */
    int64_t displacement[CORE_AXES];
    uint64_t searched; /* without a period: start and period together take more steps than this */
    gridstep_sim *repeat; /* a clone at the first repeat, which the caller destroys */
} periods_cycle;

/* Looks for a first repeat within `limit` steps from the simulation's, which stays as it is. A
 * limit of 0 is the default. */
bool periods_find_cycle(periods_stepper *stepper, gridstep_sim *sim, uint64_t limit,
                        periods_cycle *cycle, gridstep_error *err);

#endif
