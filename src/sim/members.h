/* The simulations of a batch, and the launch groups that step them. */
#ifndef SIM_MEMBERS_H
#define SIM_MEMBERS_H

#include "sim/inputs.h"
#include "sim/sim.h"

/* Start it as {0}, and free it even after a failure. */
typedef struct {
    gridstep_sim **sims; /* in the order of the members */
    size_t count;
    sim_group **groups;
    size_t group_count;        /* 0 while the members are parked */
    gridstep_context *context; /* held */
    backend_options options;
    sim_inputs compiled;  /* only the models: members share launches only if they share the code */
    uint64_t limit;       /* of `bytes`; 0 is the default */
    uint64_t bytes;       /* that their cells take */
    const char *strategy; /* as a report names it */
    uint64_t failed;      /* after a failure: the member at fault, or UINT64_MAX */
} sim_members;

/* Destroys the groups, and leaves the simulations with none. */
void sim_members_disband(sim_members *members);

/* With its groups. */
void sim_members_free(sim_members *members);

#endif
