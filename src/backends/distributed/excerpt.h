/* Some of a model's rows as a model of their own, in whose code coordinates and sizes are still
 * those of the whole grid. So the kernels need to know nothing of slabs. */
#ifndef DISTRIBUTED_EXCERPT_H
#define DISTRIBUTED_EXCERPT_H

#include "backends/distributed/cut.h"
#include "core/model.h"

/* The values in a row of an array; 0 for a constant along another axis, which is not cut. */
int64_t slab_row_values(const core_model *model, int array);

/* What a model's code reads across rows. */
typedef struct {
    int update, inits[CORE_MAX_ARRAYS]; /* the farthest, in rows */
    bool wraps;
} slab_reach;

/* Fails if the model cannot be cut. */
bool slab_reach_of(const core_model *model, slab_reach *reach, gridstep_error *err);

/* The caller frees *out, even after a failure. */
bool slab_excerpt(const core_model *model, const slab_rows *rows, core_model **out,
                  gridstep_error *err);

/* A model as bytes for another rank, which the caller frees; NULL if memory ran out. */
void *slab_pack_model(const core_model *model, size_t *size);

/* Makes those bytes a model again, in place. It serves only for the calls above. */
const core_model *slab_unpack_model(void *bytes);

#endif
