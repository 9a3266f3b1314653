/* A launch group cannot gain members, and its buffers stay until it goes. So before a batch's
 * members change, those that stay are parked: they are read from host copies, and their groups are
 * destroyed. build.h then starts new groups from the copies, and the runs go on where they were. */
#ifndef SIM_PARK_H
#define SIM_PARK_H

#include "sim/members.h"

/* Destroys the members that `removes` marks, if it is not NULL, and parks the rest at the front.
 * After a failure nothing has changed. */
bool sim_park(sim_members *members, const bool *removes, gridstep_error *err);

/* Makes a parked member's job start where the member is. It then has no group. */
bool sim_prepare_parked(gridstep_sim *sim, gridstep_error *err);

/* Call the first once the member has its cells in a new group, and the second if that failed. */
void sim_unpark(gridstep_sim *sim);
void sim_park_again(gridstep_sim *sim);

#endif
