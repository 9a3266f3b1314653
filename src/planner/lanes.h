/* The host's side of kernels/common/lanes.cl. */
#ifndef PLANNER_LANES_H
#define PLANNER_LANES_H

#include "planner/families.h"

/* How many neighbouring work-items can be expected to shuffle words between them; 0 if none. */
uint32_t planner_shuffle_lanes(const planner_target *target);

/* LANES: that many, or else the whole group, which must be a power of two and no smaller. */
uint32_t planner_team_lanes(const planner_target *target, size_t group_size);

/* Adds lanes.cl and its constants, after share.cl. */
void planner_add_lanes(const planner_target *target, size_t group_size, base_text *source);

#endif
