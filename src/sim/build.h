/* The one builder of simulations and batches. It reads each member's job, asks the table for its
 * backend, lets the backends sort their jobs into launch groups, and starts those. A lone
 * simulation is built as a batch of one. */
#ifndef SIM_BUILD_H
#define SIM_BUILD_H

#include "sim/members.h"

/* Takes as many members as fit, and always the first. */
bool sim_build_batch(const gridstep_batch_params *params, runtime_overrides tuning,
                     sim_members *out, gridstep_error *err);

/* Starts the parked members again, with as many of these as fit beside them. After a failure it has
 * only the parked ones, as before. */
bool sim_add_to_batch(sim_members *members, const gridstep_sim_params *const *more, size_t count,
                      gridstep_error *err);

/* gridstep_sim_create, with a say in which kernels run. */
bool sim_create(const gridstep_sim_params *params, runtime_overrides tuning, gridstep_sim **out,
                gridstep_error *err);

/* A lone simulation whose cells the caller is to load. It takes over the job, even on failure. Of
 * the parameters, the context, the device, the strategy and the warnings count. */
bool sim_create_empty(core_job *job, const gridstep_sim_params *params, gridstep_sim **out,
                      gridstep_error *err);

#endif
