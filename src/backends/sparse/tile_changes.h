/* Work on a tile pool that follows the tiles that changed, and not all that it holds: counting the
 * cells, and waking tiles when the rounds change their length.
 *
 * The device lists each tile that changes, with the last round in which it did. Each of these jobs
 * has a bookmark, which says from which round on it has yet to look. Without one it goes over all
 * the tiles. That is so after they are collected or edited, which costs as much itself. */
#ifndef SPARSE_TILE_CHANGES_H
#define SPARSE_TILE_CHANGES_H

#include "backends/sparse/pool.h"
#include "backends/sparse/tile_totals.h"

/* All of these need the counters to be current. `round` is the number of the next round. */

/* Fills in a census for each member. `totals` is the same at each call. */
bool sparse_tiles_count(sparse_pool *pool, sparse_tile_totals *totals, uint32_t round,
                        core_stats *member_stats, gridstep_error *err);

/* Wakes the tiles that a round of so many steps may change, and no longer any others. */
bool sparse_tiles_wake(sparse_pool *pool, uint32_t steps, uint32_t round, gridstep_error *err);

/* Call when the last round was of so many steps. */
void sparse_tiles_stepped(sparse_pool *pool, uint32_t steps, uint32_t round);

#endif
