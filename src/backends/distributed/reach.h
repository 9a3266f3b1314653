/* What a model's code reads across rows, and so what its slabs have to exchange. */
#ifndef DISTRIBUTED_REACH_H
#define DISTRIBUTED_REACH_H

#include "core/model.h"

typedef struct {
    int update, inits[CORE_MAX_ARRAYS];    /* the farthest, in rows; `update` leaves out passes */
    uint64_t init_inputs[CORE_MAX_ARRAYS]; /* a bit for each array that is cut, and that it reads */
    bool wraps;
} slab_reach;

bool slab_reach_of(const core_model *model, slab_reach *reach, gridstep_error *err);

/* Fails if the array's `init` needs more than a rank has. */
bool slab_can_compute(const core_model *model, const slab_reach *reach, int array,
                      gridstep_error *err);

/* The farthest row in which a cell needs any value of model->stages; INT_MAX if memory ran out. */
int slab_reach_of_stages(const core_model *model);

/* The sets of arrays have a bit for each. */
typedef struct {
    int rows;       /* its farthest read, unless it is a convolution */
    uint64_t needs; /* the arrays whose halos it reads */
    uint64_t writes;
    uint64_t sends; /* those that it writes, and whose halos may be read before they change again */
    /* An injection that reads its field in other rows. A point then depends on earlier ones, which
     * may lie in other slabs. */
    bool is_chained;
} slab_pass_reach;

/* Makes one for each pass. The caller frees *out, even after a failure. */
bool slab_reach_of_passes(const core_model *model, slab_pass_reach **out, gridstep_error *err);

#endif
