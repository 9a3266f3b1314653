/* For `gridstep bench`: many simulations on one open device, and the search for the best plan.
 * Private, as gridstep_private.h is. */
#ifndef GRIDSTEP_RIG_H
#define GRIDSTEP_RIG_H

#include "gridstep.h"

typedef struct gridstep_rig gridstep_rig;

/* The caller closes *out, even after a failure. */
bool gridstep_rig_open(const char *device, gridstep_warning_fn *on_warning, gridstep_rig **out,
                       gridstep_error *err);

/* Accepts NULL. */
void gridstep_rig_close(gridstep_rig *rig);

const char *gridstep_rig_device(const gridstep_rig *rig);

/* gridstep_sim_create, without opening the device again. All such simulations together may be used
 * by one thread at a time. */
bool gridstep_rig_create(gridstep_rig *rig, const gridstep_sim_params *params, gridstep_sim **out,
                         gridstep_error *err);

typedef struct {
    char plan[96]; /* in words */
    double rate;   /* cell updates a second */
    double gain;   /* over the usual plan */
} gridstep_plan_result;

typedef struct {
    double seconds; /* in one sample */
    /* Hears of each plan that was timed, and of none (NULL) many times a second. Returns false to
     * stop, and then nothing is kept. */
    bool (*on_plan)(void *user, const gridstep_plan_result *result);
    void *user;
} gridstep_tune_params;

/* Searches the plans for a bounded grid, and keeps the best in the cache for strategy "auto". */
bool gridstep_rig_tune(gridstep_rig *rig, const gridstep_sim_params *params,
                       const gridstep_tune_params *how, gridstep_plan_result *best,
                       gridstep_error *err);

#endif
