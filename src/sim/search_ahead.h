/* Looks for the first repeat of each member of a group that runs until it is stable.
 *
 * A search steps a second set of cells, ahead of the members' own, with a hash of each step. It may
 * overshoot, and may notice a repeat late. The members then take only steps that it has cleared, so
 * their rows and frames end exactly at the repeat. */
#ifndef SIM_SEARCH_AHEAD_H
#define SIM_SEARCH_AHEAD_H

#include "sim/sim.h"

/* Takes the search a block of steps further, for the members whose `repeat` has no candidate. It
 * starts from their origins if the group has none. `report` gets the work. */
bool sim_search_on(sim_group *group, gridstep_report *report, gridstep_error *err);

/* Leaves with each member what a search in another group needs to go on from here. */
bool sim_search_suspend(sim_group *group, gridstep_error *err);

#endif
