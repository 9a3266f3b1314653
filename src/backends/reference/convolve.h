/* Convolutions, as core/convolution.h cuts them up. */
#ifndef REFERENCE_CONVOLVE_H
#define REFERENCE_CONVOLVE_H

#include "backends/reference/evaluate.h"

/* Computes the coefficients that follow a table's weights in `values`. */
bool reference_prepare_weights(const core_model *model, int weights, void *values,
                               gridstep_error *err);

/* Runs a CORE_PASS_CONVOLVE. */
bool reference_convolve(const reference_state *state, const core_pass *pass, gridstep_error *err);

#endif
