/* Batches: what their files share, and what tests need. */
#ifndef SIM_BATCH_H
#define SIM_BATCH_H

#include "sim/roster.h"

/* gridstep_batch_create with a say in which kernels run. */
bool sim_batch_create(const gridstep_batch_params *params, runtime_tuning tuning,
                      gridstep_batch **out, gridstep_error *err);

/* sim_open_input, but what is on the shelf is not read again. With no input it does nothing. */
bool sim_shelf_open(gridstep_shelf *shelf, const gridstep_sim_params *params, base_input *in,
                    bool *is_model, gridstep_error *err);

/* A roster of ordinary simulations of either kind, each a launch group of its own. Borrows
 * `choices`. */
bool sim_lone_roster(const runtime_options *options, sim_roster **out, gridstep_error *err);

#endif
