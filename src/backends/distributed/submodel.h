/* Some of a model's rows as a model of their own, in whose code coordinates and sizes are still
 * those of the whole grid. So the kernels need to know nothing of slabs. */
#ifndef DISTRIBUTED_SUBMODEL_H
#define DISTRIBUTED_SUBMODEL_H

#include "backends/distributed/partition.h"
#include "core/model.h"

/* What a model's code reads across rows. */
typedef struct {
    int update, inits[CORE_MAX_ARRAYS]; /* the farthest, in rows */
    bool wraps;
} slab_reach;

/* Fails if the model cannot be cut. */
bool slab_reach_of(const core_model *model, slab_reach *reach, gridstep_error *err);

/* The caller frees *out, even after a failure. */
bool slab_submodel(const core_model *model, const slab_rows *rows, core_model **out,
                   gridstep_error *err);

/* A model as bytes for another rank, which the caller frees; NULL if memory ran out. */
void *slab_pack_model(const core_model *model, size_t *size);

/* Makes such bytes a model again, without its text and its files. The caller frees *out, even after
 * a failure. */
bool slab_unpack_model(const void *bytes, core_model **out, gridstep_error *err);

#endif
