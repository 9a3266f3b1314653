/* The records of the plane's tile pool, which kernels/common/sparse.cl describes. */
#ifndef SHARED_TILE_POOL_H
#define SHARED_TILE_POOL_H

#ifndef KERNEL_SOURCE
#include "grid.h"
#endif

typedef struct {
    int64_t x, y;        /* in tiles */
    uint64_t rows[2];    /* a bit for each row that is not empty, in each buffer */
    uint32_t member;     /* of the launch group */
    uint32_t woken_for;  /* the last round on whose list it was put */
    uint32_t changed_in; /* the last round that changed it, if it is on the list of changes; or 0 */
    uint32_t disturbed;  /* a bit for each neighbour that those changes can reach in a round */
} sparse_tile;
ASSERT_SIZE(sparse_tile, 48);

/* The pool's lists of tile numbers share a buffer, in this order. Each has room for every tile. */
enum {
    SPARSE_FREE_LIST,
    SPARSE_AWAKE_LISTS, /* two: for even rounds, and for odd ones */
    SPARSE_CHANGED_LIST = SPARSE_AWAKE_LISTS + 2,
    SPARSE_LISTS
};

typedef struct {
    uint64_t visits;     /* the awake tiles of all rounds so far */
    uint32_t counts[3];  /* the awake tiles of this round and the next two, by round % 3 */
    uint32_t free_count; /* the length of the free list */
    uint32_t taken;      /* the tiles that were asked of it, which may be more */
    uint32_t stalled_at; /* if not 0, the round whose list lacks tiles because none were free */
    uint32_t found;      /* the results that count_tiles has written */
    uint32_t changed;    /* the length of the list of changes */
    uint32_t unused[2];
} sparse_counters;
ASSERT_SIZE(sparse_counters, 48);

typedef struct {
    dense_partial_stats sum;
    uint32_t number, member; /* of the tile */
} sparse_tile_stats;
ASSERT_SIZE(sparse_tile_stats, 56);

#endif
