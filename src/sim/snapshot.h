/* Saves a simulation whole. formats/snapshot.h says what a snapshot holds. */
#ifndef SIM_SNAPSHOT_H
#define SIM_SNAPSHOT_H

#include "formats/snapshot.h"
#include "sim/sim.h"

/* Adds all that is needed to go on. The cells are read during archive_save, and must not change
 * before then. */
bool sim_snapshot_add(gridstep_sim *sim, archive_writer *w, gridstep_error *err);

/* The least bytes of one state in a snapshot. A recording stores the constants only once. */
uint64_t sim_snapshot_bytes(const core_job *job, bool with_constants);

#endif
