/* The state of kernels/common/grid_barrier.cl. The host clears it before a launch, and reads it
 * afterwards. */
#ifndef SHARED_BARRIER_H
#define SHARED_BARRIER_H

#ifndef KERNEL_SOURCE
#include "types.h"
#endif

typedef struct {
    uint32_t joined;      /* the work-groups that have asked to take part, and JOINING_CLOSED */
    uint32_t group_count; /* the work-groups that do take part; 0 until that is known */
    uint32_t timed_out;   /* a wait has reached its limit */
    uint32_t gave_up;     /* a work-group has left, so the others need not wait for it */
    uint32_t padding[28]; /* gives `arrivals` a cache line of its own */
    uint32_t arrivals;    /* one for each round that each work-group has finished */
} runtime_barrier_state;
ASSERT_SIZE(runtime_barrier_state, 132);

#endif
