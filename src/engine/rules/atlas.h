/* A cohort's cells on the unbounded plane, as the tiles of kernels/common/sparse.cl: where they are
 * kept, and how they get there and back. */
#ifndef ENGINE_ATLAS_H
#define ENGINE_ATLAS_H

#include "engine/core/stepper.h"
#include "engine/rules/arena.h"
#include "engine/rules/tally.h"
#include "families/windows.h"
#include "model/tiles.h"

/* `ledger` in sparse.cl. */
typedef struct {
    uint64_t visits;
    uint32_t counts[3];
    uint32_t spare, taken, stalled_at, found, changed, unused[2];
} engine_ledger;

/* `finding` in kernels/ops/atlas.cl. */
typedef struct {
    engine_tally sum;
    uint32_t number, member;
} engine_finding;

/* A place in the list of changes, which tile_changes.h explains. */
typedef struct {
    uint32_t round;   /* 0 for none */
    uint64_t entries; /* of engine_changes, when it was set */
} engine_bookmark;

typedef struct {
    /* The first is for counting the cells, and number n for rounds of n steps. */
    engine_bookmark bookmarks[1 + FAMILIES_MAX_ROUND_STEPS];
    uint64_t passes, entries; /* over the list so far, and the sum of its lengths at those */
    bool is_incomplete;       /* a failure may have lost some of its entries */
} engine_changes;

typedef struct {
    const engine_lineup *lineup;
    engine_ops ops;
    engine_stepper stepper; /* has the cells */
    device_buffer book, tiles, numbers, slots;
    uint32_t capacity;    /* in tiles */
    bool is_cramped;      /* starts with no room to spare, for tests */
    engine_ledger ledger; /* as it was last read or written */
    engine_changes changes;
} engine_atlas;

#define ENGINE_ATLAS_ARGUMENTS(atlas)                                                              \
    DEVICE_BUFFER((atlas)->book), DEVICE_BUFFER((atlas)->tiles), DEVICE_BUFFER((atlas)->numbers),  \
        DEVICE_BUFFER((atlas)->slots), DEVICE_U32((atlas)->capacity),                              \
        DEVICE_U32((atlas)->slots.bytes / sizeof(uint32_t) - 1)

/* The latest cells, and the number of their planes. */
#define ENGINE_ATLAS_CELLS(atlas)                                                                  \
    DEVICE_BUFFER((atlas)->stepper.buffers[(atlas)->stepper.current]),                             \
        DEVICE_U32(model_planes_for((atlas)->lineup->rules[0]->states))

/* Borrows the lineup and its device. It holds no cells until it is loaded. */
engine_atlas engine_atlas_of(const engine_lineup *lineup, size_t group_size);

/* Gives up the cells and their memory, but keeps the program. */
void engine_atlas_empty(engine_atlas *atlas);
void engine_atlas_close(engine_atlas *atlas);

/* Replaces the cells with each member's tiles. None is awake. On failure nothing has changed. */
bool engine_atlas_load(engine_atlas *atlas, const model_tiles *members, gridstep_error *err);

/* Counts each tile that is not empty. The caller frees *findings, which are as many as the ledger
 * has found. */
bool engine_atlas_find_all(engine_atlas *atlas, engine_finding **findings, gridstep_error *err);

/* These two fill the tiles of each member, and those of one that meet a box. The tiles start empty,
 * and the caller frees them even after a failure. The second costs as much as the box is large. */
bool engine_atlas_download(engine_atlas *atlas, model_tiles *members, gridstep_error *err);
bool engine_atlas_download_box(engine_atlas *atlas, uint32_t member, model_box box,
                               model_tiles *tiles, gridstep_error *err);

/* Both wait for the queue. */
bool engine_atlas_read_ledger(engine_atlas *atlas, gridstep_error *err);
bool engine_atlas_write_ledger(engine_atlas *atlas, gridstep_error *err);

/* Enqueues a kernel of kernels/ops/atlas.cl that goes over so many tiles. */
bool engine_atlas_launch(engine_atlas *atlas, const char *kernel, uint64_t tiles,
                         const device_argument *arguments, gridstep_error *err);

/* Call when cells change other than by a step, since the list of changes will not have those. */
void engine_atlas_drop_bookmarks(engine_atlas *atlas);

/* These two need the ledger to be current. The first is the kernel of that name. */
bool engine_atlas_collect(engine_atlas *atlas, uint32_t round, gridstep_error *err);

/* Makes room for more tiles, after which none is awake. On failure nothing has changed. */
bool engine_atlas_grow(engine_atlas *atlas, gridstep_error *err);

#endif
