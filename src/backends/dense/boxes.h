/* A launch group's cells as a box for each member, which on a bounded grid is all there is to it.
 *
 * Along an unbounded axis the device holds the live cells and a margin of dead ones. Life spreads
 * by the rule's radius in a step at most, so as many steps as the margin allows can be queued
 * blindly. Then the live boxes are read back, and the stored ones move if they have to. */
#ifndef DENSE_BOXES_H
#define DENSE_BOXES_H

#include "backends/dense/buffers.h"

/* The box that the device holds for these live cells. */
core_box dense_box_around(const dense_member *member, core_box live);

/* Replaces the cells of `count` members, from `first` on. */
bool dense_boxes_start(dense_buffers *bits, uint32_t first, uint32_t count,
                       const dense_start *starts, gridstep_error *err);

/* Is given a fresh census of each member. Gives the steps that may now be queued, which are 0 only
 * if no cell is alive. */
bool dense_boxes_follow(dense_buffers *bits, const core_stats *member_stats, uint64_t *safe_steps,
                        gridstep_error *err);

#endif
