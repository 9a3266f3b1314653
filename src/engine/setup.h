/* Settles what a simulation is, from its parameters and its input, before any device is used. */
#ifndef ENGINE_SETUP_H
#define ENGINE_SETUP_H

#include "engine/grid.h"

typedef struct {
    engine_problem problem;
    model_pattern pattern; /* placed on the grid */
    model_soup soup;       /* the start instead of the pattern, unless its threshold is 0 */
} engine_setup;

/* The caller frees setup->pattern, even after a failure. */
bool engine_setup_read(const gridstep_sim_params *params, engine_setup *setup, gridstep_error *err);

const char *engine_strategy_name(engine_strategy strategy);

#endif
