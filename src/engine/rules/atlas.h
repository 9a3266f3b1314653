/* A cohort's cells on the unbounded plane, as the tiles of kernels/common/sparse.cl: where they are
 * kept, and all that is done to them but stepping. */
#ifndef ENGINE_ATLAS_H
#define ENGINE_ATLAS_H

#include "engine/core/stepper.h"
#include "engine/rules/arena.h"
#include "model/tiles.h"

/* `ledger` in sparse.cl. */
typedef struct {
    uint64_t visits;
    uint32_t counts[3];
    uint32_t spare, taken, stalled_at, found, unused;
} engine_ledger;

typedef struct {
    const engine_lineup *lineup;
    engine_ops ops;
    engine_stepper stepper; /* has the cells */
    device_buffer book, tiles, numbers, slots;
    uint32_t capacity;    /* in tiles */
    bool is_cramped;      /* starts with no room to spare, for tests */
    engine_ledger ledger; /* as it was last read or written */
} engine_atlas;

#define ENGINE_ATLAS_ARGUMENTS(atlas)                                                              \
    DEVICE_BUFFER((atlas)->book), DEVICE_BUFFER((atlas)->tiles), DEVICE_BUFFER((atlas)->numbers),  \
        DEVICE_BUFFER((atlas)->slots), DEVICE_U32((atlas)->capacity),                              \
        DEVICE_U32((atlas)->slots.bytes / sizeof(uint32_t) - 1)

/* Borrows the lineup and its device. It holds no cells until it is loaded. */
engine_atlas engine_atlas_of(const engine_lineup *lineup, size_t group_size);

/* Gives up the cells and their memory, but keeps the program. */
void engine_atlas_empty(engine_atlas *atlas);
void engine_atlas_close(engine_atlas *atlas);

/* Replaces the cells with each member's tiles. None is awake. On failure nothing has changed. */
bool engine_atlas_load(engine_atlas *atlas, const model_tiles *members, gridstep_error *err);

/* These two fill in something for each member. The tiles start empty, and the caller frees them
 * even after a failure. */
bool engine_atlas_census(engine_atlas *atlas, model_census *censuses, gridstep_error *err);
bool engine_atlas_download(engine_atlas *atlas, model_tiles *members, gridstep_error *err);

/* Waits for the queue. */
bool engine_atlas_read_ledger(engine_atlas *atlas, gridstep_error *err);

/* These three need the ledger to be current. The first two are the kernels of kernels/ops/atlas.cl.
 */
bool engine_atlas_collect(engine_atlas *atlas, uint32_t round, gridstep_error *err);
bool engine_atlas_rouse(engine_atlas *atlas, uint32_t reach, uint32_t round, gridstep_error *err);

/* Makes room for more tiles, after which none is awake. On failure nothing has changed. */
bool engine_atlas_grow(engine_atlas *atlas, gridstep_error *err);

#endif
