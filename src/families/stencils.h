/* The families that step a user's model. They share one layout, that of codegen_stencil, and one
 * list of arguments, ADVANCE_PARAMETERS in kernels/common/stencil.cl. The size is compiled in. */
#ifndef FAMILIES_STENCILS_H
#define FAMILIES_STENCILS_H

#include "codegen/stencil.h"
#include "families/families.h"

typedef struct {
    families_target target;
    const codegen_stencil *stencil;
    bool blocked; /* a launch may take several steps */
    /* For tests, which want many small tiles and a depth that does not pay. 0 leaves it open. */
    uint32_t strips, depth;
} families_stencil_job;

typedef struct {
    const char *kernel;
    size_t groups, group_size;
} families_launch;

typedef struct {
    uint32_t depth;       /* the steps that `full` takes */
    families_launch full; /* for when that many are left */
    families_launch rest; /* for fewer */
    bool rest_takes_many; /* otherwise it takes one step */
    uint64_t scratch_bytes;
    base_text source; /* the caller frees it */
} families_stencil_plan;

typedef struct families_stencil_entry {
    const char *name;
    bool (*suits)(const families_target *target);
    /* False, with *plan untouched, if the model is beyond this family or would gain nothing. */
    bool (*plan)(const families_stencil_job *job, families_stencil_plan *plan);
} families_stencil_entry;

/* In order of preference; NULL past the last, which takes every model on every device. */
const families_stencil_entry *families_stencil_at(size_t index);
families_stencil_plan families_stencil_choose(const families_stencil_job *job);

/* For the kernels whose work-items need no particular shape. */
size_t families_stencil_group_size(const families_target *target);

/* The source of kernels/ops/init.cl and survey.cl. */
void families_stencil_ops_source(const codegen_stencil *stencil, size_t group_size,
                                 base_text *source);

#endif
