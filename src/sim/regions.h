/* Reads and writes regions of a rule's cells or of a model's arrays. */
#ifndef SIM_REGIONS_H
#define SIM_REGIONS_H

#include "sim/sim.h"

/* An empty patch for a rule's grid. */
core_patch sim_patch_for(const gridstep_sim *sim);

/* Changes some of a rule's cells, where they lie if the backend can. */
bool sim_patch(gridstep_sim *sim, const core_patch *patch, gridstep_error *err);

#endif
