/* A cohort's cells as a box for each member, which on a bounded grid is all there is to it.
 *
 * Along an unbounded axis the device holds the live cells and a margin of dead ones. Life spreads
 * by the rule's radius in a step at most, so as many steps as the margin allows can be queued
 * blindly. Then the live boxes are read back, and the stored ones move if they have to. */
#ifndef ENGINE_BOXES_H
#define ENGINE_BOXES_H

#include "engine/rules/bits.h"

/* The box that the device holds for these live cells. */
model_box engine_box_around(const engine_member *member, model_box live);

/* Replaces the cells of `count` members, from `first` on. */
bool engine_boxes_start(engine_bits *bits, uint32_t first, uint32_t count,
                        const engine_start *starts, gridstep_error *err);

/* Is given a fresh census of each member. Gives the steps that may now be queued, which are 0 only
 * if no cell is alive. */
bool engine_boxes_follow(engine_bits *bits, const model_census *censuses, uint64_t *safe_steps,
                         gridstep_error *err);

#endif
