/* Steps the tiles of an tile pool. The device wakes and adds tiles by itself, so launches are
 * queued blindly for a stretch of some milliseconds. Only then does the host look, and make room.
 */
#ifndef SPARSE_TILES_H
#define SPARSE_TILES_H

#include "backends/dense/kernels.h"
#include "backends/sparse/pool.h"
#include "backends/sparse/tile_totals.h"

typedef struct {
    sparse_pool pool;
    planner_window window;
    dense_kernels kernels;
    device_buffer table, scratch;
    device_buffer member_visits; /* in a stretch; {0} if there is only one member */
    sparse_tile_totals totals;
    uint32_t round;              /* the number of the next */
    uint32_t round_steps;        /* for which tiles are awake; 0 if all must be roused */
    uint64_t stretch;            /* the rounds to queue next */
    uint64_t awake;              /* tiles, for the next round */
    uint64_t visits;             /* to tiles, in all rounds so far */
    bool freed_after_waking_all; /* the last time that tiles were freed */
} sparse_tiles;

/* False if the rules cannot be stepped as tiles. Borrows the config. Close it either way. */
bool sparse_plan(sparse_tiles *sparse, const dense_config *config);
void sparse_close(sparse_tiles *sparse);

/* sparse_pool_load. */
bool sparse_load(sparse_tiles *sparse, const core_tiles *members, gridstep_error *err);

/* Fills in a census for each member. */
bool sparse_tiles_stats(sparse_tiles *sparse, core_stats *member_stats, gridstep_error *err);

/* Does what should not be timed. */
bool sparse_begin(sparse_tiles *sparse, gridstep_error *err);

/* Takes some of the run's steps, perhaps none, and waits for them. The cells of the tiles that it
 * steps are added to the run's report, and to each member's `cell_updates`. */
bool sparse_stretch(sparse_tiles *sparse, runtime_run *run, double *cell_updates,
                    gridstep_error *err);

#endif
