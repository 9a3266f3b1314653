/* Computes a model's derived parameters, its spacing, and the starts of its scalars. */
#ifndef SIM_PARAMS_H
#define SIM_PARAMS_H

#include "core/model.h"

/* It is due whenever a parameter or the size has changed. A scalar is computed only the first time.
 */
bool sim_derive_params(core_model *model, gridstep_error *err);

/* For values from a snapshot, which does not say which were given. A parameter counts as derived if
 * its formula gives its value. */
bool sim_adopt_params(core_model *model, gridstep_error *err);

/* The first scalar that is NaN or infinite, or NULL. */
const core_param *sim_nonfinite_scalar(const core_model *model);

#endif
