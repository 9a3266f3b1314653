/* Gives a new simulation cells that are neither on one device nor on the reference. */
#ifndef ENGINE_MAKER_H
#define ENGINE_MAKER_H

#include "engine/models/fields.h"
#include "engine/rules/grid.h"

typedef struct engine_maker {
    bool (*grid)(const engine_problem *problem, const engine_choices *choices, engine_grid **out,
                 gridstep_error *err);
    bool (*fields)(const engine_model_problem *problem, const engine_choices *choices,
                   engine_fields **out, gridstep_error *err);
    const void *context;
} engine_maker;

#endif
