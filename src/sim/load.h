/* Fills the cells and arrays of simulations: from memory, from files and from snapshots. A failure
 * leaves the cells lost. */
#ifndef SIM_LOAD_H
#define SIM_LOAD_H

#include "formats/snapshot.h"
#include "sim/sim.h"

/* Replaces all of a rule's cells. `start->states` is filled in here. */
bool sim_load_cells(gridstep_sim *sim, core_start start, gridstep_error *err);

/* Replaces `count` values of a model's array, from its value `first` on. The caller then calls
 * sim_find_nonfinite. */
bool sim_write_values(gridstep_sim *sim, int array, int64_t first, int64_t count,
                      const void *values, gridstep_error *err);

/* Computes an array from its `init`, in each member of the group that has no file for it. */
bool sim_compute_array(sim_group *group, int array, gridstep_error *err);

/* Simulations whose array is to get the same values, from one reading of them. */
typedef struct {
    gridstep_sim *const *sims;
    size_t count;
    int array;
} sim_targets;

/* From the array `source` of a state, which has the same shape but may have another real type. */
bool sim_load_array(sim_targets to, const core_state *from, int source, gridstep_error *err);

/* From that array of a state in a snapshot, whose model is `saved`. */
bool sim_load_saved_array(sim_targets to, archive *a, const char *prefix, const core_model *saved,
                          int source, gridstep_error *err);

/* Opens the file that an array names. The caller closes file->in, even after a failure. */
bool sim_open_array_file(const core_model *model, int array, formats_array_file *file,
                         gridstep_error *err);

/* From that file, which is opened first unless it is open, and is closed afterwards. */
bool sim_load_array_file(sim_targets to, formats_array_file *file, gridstep_error *err);

#endif
