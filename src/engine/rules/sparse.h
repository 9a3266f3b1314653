/* Steps the tiles of an atlas. The device wakes and adds tiles by itself, so launches are queued
 * blindly for a stretch of some milliseconds. Only then does the host look, and make room. */
#ifndef ENGINE_SPARSE_H
#define ENGINE_SPARSE_H

#include "engine/rules/atlas.h"
#include "engine/rules/kernels.h"
#include "engine/rules/tile_totals.h"

typedef struct {
    engine_atlas atlas;
    families_window window;
    engine_kernels kernels;
    device_buffer table, scratch;
    device_buffer member_visits; /* in a stretch; {0} if there is only one member */
    engine_tile_totals totals;
    uint32_t round;              /* the number of the next */
    uint32_t round_steps;        /* for which tiles are awake; 0 if all must be roused */
    uint64_t stretch;            /* the rounds to queue next */
    uint64_t awake;              /* tiles, for the next round */
    uint64_t visits;             /* to tiles, in all rounds so far */
    bool freed_after_waking_all; /* the last time that tiles were freed */
} engine_sparse;

/* False if the rules cannot be stepped as tiles. Borrows the lineup. Close it either way. */
bool engine_sparse_plan(engine_sparse *sparse, const engine_lineup *lineup);
void engine_sparse_close(engine_sparse *sparse);

/* engine_atlas_load. */
bool engine_sparse_load(engine_sparse *sparse, const model_tiles *members, gridstep_error *err);

/* Fills in a census for each member. */
bool engine_sparse_census(engine_sparse *sparse, model_census *censuses, gridstep_error *err);

/* Does what should not be timed. */
bool engine_sparse_begin(engine_sparse *sparse, gridstep_error *err);

/* Takes some of the run's steps, perhaps none, and waits for them. The cells of the tiles that it
 * steps are added to the run's report, and to each member's `cell_updates`. */
bool engine_sparse_stretch(engine_sparse *sparse, engine_run *run, double *cell_updates,
                           gridstep_error *err);

#endif
