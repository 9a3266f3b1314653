/* What the kernels for models are told about each member of a launch group, and what they find in a
 * field. */
#ifndef SHARED_MODEL_H
#define SHARED_MODEL_H

#ifndef KERNEL_SOURCE
#include "types.h"
#endif

/* The start of a row of the members' table. It is followed by a 64-bit word for each array, which
 * is its start in its buffer, and then one for each parameter. */
typedef struct {
    uint64_t offset, stride; /* of its slots, in cells */
    uint64_t tables;         /* where the values of its tables start among the constants */
    uint64_t seed;
    int64_t addend;         /* to the launch's time; for `reduce`, the shift of the sum's terms */
    uint32_t first_task[2]; /* for each of the plan's two kernels */
    int32_t size[4];        /* along x, y and z; the last is padding */
} stencil_entry;
ASSERT_SIZE(stencil_entry, 64);

/* One work-group's result in kernels/ops/reduce.cl. */
typedef struct {
    int64_t min, max; /* as integers that sort as the values do */
    uint64_t hash;
    uint64_t first_fault;      /* the first cell that is not finite, or all ones */
    int64_t high_sum, low_sum; /* of the top and bottom 32 bits of each term */
} stencil_partial_stats;
ASSERT_SIZE(stencil_partial_stats, 48);

#endif
