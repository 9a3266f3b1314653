/* Batches: what their files share, and what tests need. */
#ifndef ENGINE_BATCH_H
#define ENGINE_BATCH_H

#include "engine/roster.h"

/* gridstep_batch_create with a say in which kernels run. */
bool engine_batch_create(const gridstep_batch_params *params, engine_tuning tuning,
                         gridstep_batch **out, gridstep_error *err);

/* engine_open_input, but what is on the shelf is not read again. With no input it does nothing. */
bool engine_shelf_open(gridstep_shelf *shelf, const gridstep_sim_params *params, base_input *in,
                       bool *is_model, gridstep_error *err);

/* A roster of ordinary simulations of either kind, each a cohort of its own. Borrows `choices`. */
bool engine_lone_roster(const engine_choices *choices, engine_roster **out, gridstep_error *err);

#endif
