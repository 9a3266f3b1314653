/* Decides which constants, as of a snapshot, still hold once the caller has changed parameters or
 * replaced arrays. One that came from its `init` is computed again if anything that it reads has
 * changed. One that was loaded or edited is kept. */
#ifndef SIM_SAVED_CONSTANTS_H
#define SIM_SAVED_CONSTANTS_H

#include "formats/snapshot.h"

/* Sets a bit of *stale for each constant that must be computed again, now that the model differs
 * from `as_saved` in its parameters, its boundary or the files that it names. */
bool sim_find_stale_constants(core_model *model, base_logger logger, const core_model *as_saved,
                              bool has_new_boundary, archive *a, uint64_t *stale,
                              gridstep_error *err);

/* Sets a bit of *readers for each constant whose `init` reads this array, however indirectly. One
 * that the user has given a file reads nothing. */
bool sim_find_readers(const core_model *model, int array, uint64_t *readers, gridstep_error *err);

#endif
