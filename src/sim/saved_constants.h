/* Decides which of a snapshot's constants still hold, once the caller has changed parameters or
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

#endif
