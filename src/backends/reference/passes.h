/* Runs a model's passes. */
#ifndef REFERENCE_PASSES_H
#define REFERENCE_PASSES_H

#include "backends/backend.h"
#include "backends/reference/fields.h"

/* Takes one step, or as much of it as comes before a failure. It updates the scalars of `model`,
 * which is the one that the fields have, and sets all of *member but its counts. */
bool reference_passes_step(reference_fields *fields, core_model *model, backend_progress *member,
                           gridstep_error *err);

#endif
