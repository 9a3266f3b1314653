/* Some of a model's rows as a model of their own, in whose code coordinates and sizes are still
 * those of the whole grid. So the kernels need to know nothing of slabs. */
#ifndef DISTRIBUTED_SUBMODEL_H
#define DISTRIBUTED_SUBMODEL_H

#include "backends/distributed/partition.h"
#include "backends/distributed/reach.h"

/* It has no passes yet. The caller frees *out, even after a failure. */
bool slab_submodel(const core_model *model, const slab_rows *rows, core_model **out,
                   gridstep_error *err);

/* Makes the update of a model that has no passes into one. The model must be no variant. */
bool slab_ensure_passes(core_model *model, gridstep_error *err);

/* Gives a submodel the passes of a model that has been through slab_keep_own_points. The rows that
 * are not its `own` are its halo, which no reduction and no check for NaN sees. */
bool slab_add_passes(const core_model *model, const slab_pass_reach *reach, const slab_rows *rows,
                     slab_span own, core_model *submodel, gridstep_error *err);

#endif
