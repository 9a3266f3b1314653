/* The population, hash and live box of each member of a tile pool, kept on the host so that only
 * the tiles that changed need be counted again. */
#ifndef ENGINE_TILE_TOTALS_H
#define ENGINE_TILE_TOTALS_H

#include "engine/rules/tally.h"

/* Start it as {0}. */
typedef struct {
    struct engine_tile_entry *tiles; /* by their numbers */
    struct engine_member_totals *members;
    uint32_t member_count;
} engine_tile_totals;

/* Makes every tile empty. A tile's number is below `capacity`. */
bool engine_tile_totals_reset(engine_tile_totals *totals, uint32_t members, uint32_t capacity,
                              gridstep_error *err);

/* Replaces what a tile adds. Until the next reset it must stay with the same member. */
bool engine_tile_totals_set(engine_tile_totals *totals, uint32_t number, uint32_t member,
                            const engine_tally *cells, gridstep_error *err);

model_census engine_tile_totals_of(const engine_tile_totals *totals, uint32_t member);

void engine_tile_totals_free(engine_tile_totals *totals);

#endif
