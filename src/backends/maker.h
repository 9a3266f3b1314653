/* Gives a new simulation cells that are neither on one device nor on the reference. */
#ifndef BACKENDS_MAKER_H
#define BACKENDS_MAKER_H

#include "backends/fields.h"
#include "backends/grid.h"

typedef struct runtime_maker {
    bool (*grid)(const backend_problem *problem, const runtime_options *options, backend_grid **out,
                 gridstep_error *err);
    bool (*fields)(const backend_model_problem *problem, const runtime_options *options,
                   backend_fields **out, gridstep_error *err);
    const void *context;
} runtime_maker;

#endif
