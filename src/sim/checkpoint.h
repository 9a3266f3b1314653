/* Ends a rule's run on the exact step at which its stop condition held.
 *
 * The populations are read only after a block of steps, and by then the cells are further on. So
 * the group goes back to a host copy of an earlier step, and takes the steps again without
 * counting. The clock decides how long blocks are and how often copies are made, but never a
 * result. */
#ifndef SIM_CHECKPOINT_H
#define SIM_CHECKPOINT_H

#include "sim/sim.h"

/* Call it before a block that reads the populations. It lowers *steps to what the block may take.
 */
bool sim_checkpoint_begin(sim_group *group, uint64_t *steps, gridstep_error *err);

/* Call it after that block. */
void sim_checkpoint_end(sim_group *group, uint64_t steps, double seconds);

/* A member whose condition held in the last block. Its report is at that step already. */
typedef struct {
    gridstep_sim *sim;
    uint64_t clock; /* the group's, at that step */
} sim_stopped;

/* Gives each of these members the cells of its step, and sorts the list. The others end as they
 * were. `report` gets the work. After a failure the group's cells are unknown. */
bool sim_settle_stopped(sim_group *group, sim_stopped *stopped, size_t count,
                        gridstep_report *report, gridstep_error *err);

#endif
