/* The host's side of kernels/common/lanes.cl. */
#ifndef PLANNER_LANES_H
#define PLANNER_LANES_H

#include "planner/families.h"

/* How many neighbouring work-items can be expected to shuffle words between them; 0 if none. */
uint32_t planner_shuffle_lanes(const device_profile *target);

/* The value of LANES: planner_shuffle_lanes, or if that is 0 the group size. The group size must be
 * a power of two, and no smaller than the shuffling lanes. */
uint32_t planner_exchange_lanes(const device_profile *target, size_t group_size);

/* Adds lanes.cl and its constants, after prelude.cl. */
void planner_add_lanes(const device_profile *target, size_t group_size, base_text *source);

#endif
