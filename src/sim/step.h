/* Steps a launch group. A run is cut into blocks where rows of statistics, traces or a rule's stop
 * condition need the host. */
#ifndef SIM_STEP_H
#define SIM_STEP_H

#include "sim/sim.h"

/* Steps every member, and brings their reports up to date. run->report gets the work of all. */
bool sim_group_step(sim_group *group, runtime_run *run, gridstep_error *err);

#endif
