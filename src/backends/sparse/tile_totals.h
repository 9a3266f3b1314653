/* The population, hash and live box of each member of a tile pool, kept on the host so that only
 * the tiles that changed need be counted again. */
#ifndef SPARSE_TILE_TOTALS_H
#define SPARSE_TILE_TOTALS_H

#include "backends/dense/partial_stats.h"

/* Start it as {0}. */
typedef struct {
    struct sparse_tile_entry *tiles; /* by their numbers */
    struct sparse_member_totals *members;
    uint32_t member_count;
} sparse_tile_totals;

/* Makes every tile empty. A tile's number is below `capacity`. */
bool sparse_tile_totals_reset(sparse_tile_totals *totals, uint32_t members, uint32_t capacity,
                              gridstep_error *err);

/* Replaces a tile's share of the totals. The tile must stay with one member until the next reset.
 */
bool sparse_tile_totals_set(sparse_tile_totals *totals, uint32_t number, uint32_t member,
                            const dense_partial_stats *cells, gridstep_error *err);

core_stats sparse_tile_totals_of(const sparse_tile_totals *totals, uint32_t member);

void sparse_tile_totals_free(sparse_tile_totals *totals);

#endif
