/* Counts a tile pool's cells, and wakes tiles when the rounds change their length, at a cost that
 * grows only with the tiles that have changed.
 *
 * The device lists each tile that changes, with the last round in which it did. Each of the two
 * jobs has a bookmark: the first round whose changes it has not seen. Without one it visits all the
 * tiles. That happens after they are collected or edited, which costs as much itself. */
#ifndef SPARSE_TILE_CHANGES_H
#define SPARSE_TILE_CHANGES_H

#include "backends/sparse/pool.h"
#include "backends/sparse/tile_totals.h"

/* These functions need the host's counters to be current. `round` is the number of the next round.
 */

/* Fills in each member's statistics. Pass the same `totals` to each call. */
bool sparse_tiles_count(sparse_pool *pool, sparse_tile_totals *totals, uint32_t round,
                        core_stats *member_stats, gridstep_error *err);

/* Wakes exactly the tiles that a round of `steps` may change. */
bool sparse_tiles_wake(sparse_pool *pool, uint32_t steps, uint32_t round, gridstep_error *err);

/* Records that the last round had `steps` steps. */
void sparse_tiles_stepped(sparse_pool *pool, uint32_t steps, uint32_t round);

#endif
