/* What a model's passes keep on the device between launches. */
#ifndef SHARED_PASSES_H
#define SHARED_PASSES_H

#ifndef KERNEL_SOURCE
#include "types.h"
#endif

enum { PASSES_RUNNING, PASSES_STOPPED, PASSES_NOT_FINITE, PASSES_FAILED };

/* Where a member is in its list of passes. It is followed by a 64-bit word for each parameter,
 * one for each of the observer's results, and one spare, since an array cannot be empty. */
typedef struct {
    int64_t time;
    uint64_t steps;   /* that have ended since the host wrote this */
    uint64_t flipped; /* a bit for each slot that has changed buffers */
    uint64_t trace;   /* where the next probe's values go, in the buffer of traces */
    uint32_t pass;    /* the next to run */
    uint32_t status;
    uint32_t is_pending; /* that pass has been over the cells, and its results are to be combined */
    uint32_t turn;       /* which copy of the partial results has them */
    uint64_t is_observed;      /* the step's statistics or digest have been found */
    uint32_t round, time_outs; /* of the gate in kernels/common/pass_groups.cl */
} passes_state;
ASSERT_SIZE(passes_state, 64);

enum { PASSES_MAX_TIME_OUTS = 3 }; /* after which groups no longer wait for each other */

/* What a member's work-groups tell each other. It starts as zeros, with a `round` of 0. */
typedef struct {
    uint32_t not_finite[2]; /* for each turn */
    uint32_t arrivals, gate;
} passes_flags;
ASSERT_SIZE(passes_flags, 16);

/* A reduction of some of the cells; see kernels/common/reductions.cl. */
typedef struct {
    int64_t top;
    int64_t bins[3];
} passes_partial;
ASSERT_SIZE(passes_partial, 32);

#endif
