/* The one builder of simulations and batches. It reads each member's job, asks the table for its
 * backend, lets the backends sort their jobs into launch groups, and starts those. A lone
 * simulation is built as a batch of one. */
#ifndef SIM_BUILD_H
#define SIM_BUILD_H

#include "sim/sim.h"

/* Start it as {0}, and free it even after a failure. */
typedef struct {
    gridstep_sim **sims; /* in the order of the members */
    size_t count;
    sim_group **groups; /* which own the simulations */
    size_t group_count;
    uint64_t bytes;       /* that their cells take */
    const char *strategy; /* as a report names it */
    uint64_t failed;      /* after a failure: the member at fault, or UINT64_MAX */
} sim_members;

/* Takes as many members as fit, and always the first. */
bool sim_build_batch(const gridstep_batch_params *params, runtime_overrides tuning,
                     sim_members *out, gridstep_error *err);

/* With its groups. */
void sim_members_free(sim_members *members);

/* gridstep_sim_create, with a say in which kernels run. */
bool sim_create(const gridstep_sim_params *params, runtime_overrides tuning, gridstep_sim **out,
                gridstep_error *err);

/* A lone simulation whose cells the caller is to load. It takes over the job, even on failure. Of
 * the parameters, the context, the device, the strategy and the warnings count. */
bool sim_create_empty(core_job *job, const gridstep_sim_params *params, gridstep_sim **out,
                      gridstep_error *err);

#endif
