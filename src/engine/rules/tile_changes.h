/* Work on a tile pool that follows the tiles that changed, and not all that it holds: counting the
 * cells, and waking tiles when the rounds change their length.
 *
 * The device lists each tile that changes, with the last round in which it did. Each of these jobs
 * has a bookmark, which says from which round on it has yet to look. Without one it goes over all
 * the tiles. That is so after they are collected or edited, which costs as much itself. */
#ifndef ENGINE_TILE_CHANGES_H
#define ENGINE_TILE_CHANGES_H

#include "engine/rules/atlas.h"
#include "engine/rules/tile_totals.h"

/* All of these need the ledger to be current. `round` is the number of the next round. */

/* Fills in a census for each member. `totals` is the same at each call. */
bool engine_tiles_count(engine_atlas *atlas, engine_tile_totals *totals, uint32_t round,
                        model_census *censuses, gridstep_error *err);

/* Wakes the tiles that a round of so many steps may change, and no longer any others. */
bool engine_tiles_wake(engine_atlas *atlas, uint32_t steps, uint32_t round, gridstep_error *err);

/* Call when the last round was of so many steps. */
void engine_tiles_stepped(engine_atlas *atlas, uint32_t steps, uint32_t round);

#endif
