/* A launch group's cells on the unbounded plane, as the tiles of kernels/common/sparse.cl: where
 * they are kept, and how they get there and back. */
#ifndef SPARSE_POOL_H
#define SPARSE_POOL_H

#include "backends/dense/layout.h"
#include "backends/dense/partial_stats.h"
#include "core/tiles.h"
#include "planner/windows.h"
#include "runtime/stepper.h"

/* `counters` in sparse.cl. */
typedef struct {
    uint64_t visits;
    uint32_t counts[3];
    uint32_t spare, taken, stalled_at, found, changed, unused[2];
} sparse_counters;

/* `finding` in kernels/ops/atlas.cl. */
typedef struct {
    dense_partial_stats sum;
    uint32_t number, member;
} sparse_finding;

/* A place in the list of changes, which tile_changes.h explains. */
typedef struct {
    uint32_t round;   /* 0 for none */
    uint64_t entries; /* of sparse_changes, when it was set */
} sparse_bookmark;

typedef struct {
    /* The first is for counting the cells, and number n for rounds of n steps. */
    sparse_bookmark bookmarks[1 + PLANNER_MAX_ROUND_STEPS];
    uint64_t passes, entries; /* over the list so far, and the sum of its lengths at those */
    bool is_incomplete;       /* a failure may have lost some of its entries */
} sparse_changes;

typedef struct {
    const dense_config *config;
    runtime_ops ops;
    runtime_stepper stepper; /* has the cells */
    device_buffer book, tiles, numbers, slots;
    uint32_t capacity;        /* in tiles */
    bool is_cramped;          /* starts with no room to spare, for tests */
    sparse_counters counters; /* as it was last read or written */
    sparse_changes changes;
} sparse_pool;

#define SPARSE_POOL_ARGUMENTS(pool)                                                                \
    DEVICE_BUFFER((pool)->book), DEVICE_BUFFER((pool)->tiles), DEVICE_BUFFER((pool)->numbers),     \
        DEVICE_BUFFER((pool)->slots), DEVICE_U32((pool)->capacity),                                \
        DEVICE_U32((pool)->slots.bytes / sizeof(uint32_t) - 1)

/* The latest cells, and the number of their planes. */
#define SPARSE_POOL_CELLS(pool)                                                                    \
    DEVICE_BUFFER((pool)->stepper.buffers[(pool)->stepper.current]),                               \
        DEVICE_U32(core_planes_for((pool)->config->rules[0]->states))

/* Borrows the config and its device. It holds no cells until it is loaded. */
sparse_pool sparse_pool_of(const dense_config *config, size_t group_size);

/* Gives up the cells and their memory, but keeps the program. */
void sparse_pool_empty(sparse_pool *pool);
void sparse_pool_close(sparse_pool *pool);

/* Replaces the cells with each member's tiles. None is awake. On failure nothing has changed. */
bool sparse_pool_load(sparse_pool *pool, const core_tiles *members, gridstep_error *err);

/* Counts each tile that is not empty. The caller frees *findings, which are as many as the counters
 * has found. */
bool sparse_pool_find_all(sparse_pool *pool, sparse_finding **findings, gridstep_error *err);

/* These two fill the tiles of each member, and those of one that meet a box. The tiles start empty,
 * and the caller frees them even after a failure. The second costs as much as the box is large. */
bool sparse_pool_download(sparse_pool *pool, core_tiles *members, gridstep_error *err);
bool sparse_pool_download_box(sparse_pool *pool, uint32_t member, core_box box, core_tiles *tiles,
                              gridstep_error *err);

/* Both wait for the queue. */
bool sparse_pool_read_counters(sparse_pool *pool, gridstep_error *err);
bool sparse_pool_write_counters(sparse_pool *pool, gridstep_error *err);

/* Enqueues a kernel of kernels/ops/atlas.cl that goes over so many tiles. */
bool sparse_pool_launch(sparse_pool *pool, const char *kernel, uint64_t tiles,
                        const device_argument *arguments, gridstep_error *err);

/* Call when cells change other than by a step, since the list of changes will not have those. */
void sparse_pool_drop_bookmarks(sparse_pool *pool);

/* These two need the counters to be current. The first is the kernel of that name. */
bool sparse_pool_collect(sparse_pool *pool, uint32_t round, gridstep_error *err);

/* Makes room for more tiles, after which none is awake. On failure nothing has changed. */
bool sparse_pool_grow(sparse_pool *pool, gridstep_error *err);

#endif
