/* The tile pool: a launch group's cells on the unbounded plane, as the tiles of
 * kernels/common/sparse.cl. It allocates them, and copies them to and from the host. */
#ifndef SPARSE_POOL_H
#define SPARSE_POOL_H

#include <kernels/shared/tile_pool.h>

#include "backends/dense/layout.h"
#include "backends/dense/partial_stats.h"
#include "core/tiles.h"
#include "planner/windows.h"
#include "runtime/stepper.h"

/* A place in the list of changes, which tile_changes.h explains. */
typedef struct {
    uint32_t round;   /* 0 for none */
    uint64_t entries; /* the value of sparse_changes.entries when it was set */
} sparse_bookmark;

typedef struct {
    /* Bookmark 0 is for counting the cells, and bookmark n for rounds of n steps. */
    sparse_bookmark bookmarks[1 + PLANNER_MAX_ROUND_STEPS];
    uint64_t passes,
        entries;        /* the passes over the list so far, and the sum of its lengths in them */
    bool is_incomplete; /* a failure may have lost some of its entries */
} sparse_changes;

typedef struct {
    const dense_config *config;
    runtime_ops ops;
    runtime_stepper stepper; /* holds the cells */
    device_buffer counter_buffer, tiles, numbers, slots;
    uint32_t capacity;        /* in tiles */
    sparse_counters counters; /* as it was last read or written */
    sparse_changes changes;
} sparse_pool;

#define SPARSE_POOL_ARGUMENTS(pool)                                                                \
    DEVICE_BUFFER((pool)->counter_buffer), DEVICE_BUFFER((pool)->tiles),                           \
        DEVICE_BUFFER((pool)->numbers), DEVICE_BUFFER((pool)->slots),                              \
        DEVICE_U32((pool)->capacity), DEVICE_U32((pool)->slots.bytes / sizeof(uint32_t) - 1)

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

/* Counts the cells of each tile that is not empty. There are counters.found results, which the
 * caller frees. */
bool sparse_pool_find_all(sparse_pool *pool, sparse_tile_stats **results, gridstep_error *err);

/* These two download each member's tiles, or one member's tiles that meet a box. The core_tiles
 * start empty, and the caller frees them even after a failure. The cost of the second grows with
 * the box. */
bool sparse_pool_download(sparse_pool *pool, core_tiles *members, gridstep_error *err);
bool sparse_pool_download_box(sparse_pool *pool, uint32_t member, core_box box, core_tiles *tiles,
                              gridstep_error *err);

/* Both wait for the queue. */
bool sparse_pool_read_counters(sparse_pool *pool, gridstep_error *err);
bool sparse_pool_write_counters(sparse_pool *pool, gridstep_error *err);

/* Enqueues a kernel of kernels/ops/tile_pool.cl that loops over `tiles` tiles. */
bool sparse_pool_launch(sparse_pool *pool, const char *kernel, uint64_t tiles,
                        const device_argument *arguments, gridstep_error *err);

/* Call this when cells change other than by a step, since the list of changes will not record that.
 */
void sparse_pool_drop_bookmarks(sparse_pool *pool);

/* Frees the empty tiles that are not awake for `round`. The host's counters must be current. */
bool sparse_pool_collect(sparse_pool *pool, uint32_t round, gridstep_error *err);

/* Enlarges the pool, after which no tile is awake. The host's counters must be current. On failure
 * nothing has changed. */
bool sparse_pool_grow(sparse_pool *pool, gridstep_error *err);

#endif
