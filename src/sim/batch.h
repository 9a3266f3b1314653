/* A batch: launch groups that take turns, so that they all stay at about the same step. */
#ifndef SIM_BATCH_H
#define SIM_BATCH_H

#include "runtime/options.h"

/* gridstep_batch_create, with a say in which kernels run. */
bool sim_batch_create(const gridstep_batch_params *params, runtime_overrides tuning,
                      gridstep_batch **out, gridstep_error *err);

#endif
