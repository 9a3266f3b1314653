/* Moves the boxes of a launch group's members so that they follow their patterns.
 *
 * Along an unbounded axis the device holds the live cells and a margin of dead ones. A pattern
 * spreads by at most the rule's radius in a step, so as many steps as the margin allows can be
 * enqueued without a check. Then the live cells' bounds are read back, and the boxes move if they
 * have to. */
#ifndef DENSE_BOXES_H
#define DENSE_BOXES_H

#include "backends/dense/buffers.h"

/* The box that the device holds for these live cells. */
core_box dense_box_around(const dense_member *member, core_box live);

/* Replaces the cells of `count` members, from `first` on. */
bool dense_boxes_start(dense_buffers *buffers, uint32_t first, uint32_t count,
                       const core_start *starts, gridstep_error *err);

/* Takes each member's current statistics, and moves the boxes if needed. *safe_steps gets the steps
 * that may now be enqueued, which is 0 only if no cell is alive. */
bool dense_boxes_follow(dense_buffers *buffers, const core_stats *member_stats,
                        uint64_t *safe_steps, gridstep_error *err);

#endif
