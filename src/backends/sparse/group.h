/* The sparse backend: rules on the unbounded plane, in tiles that sleep while they do not change.
 *
 * A pattern that is busy all over is cheaper in a box. So a group has a dense group too, and moves
 * its cells between the two in mid-run, as policy.h decides. Only the time tells which has them. */
#ifndef SPARSE_GROUP_H
#define SPARSE_GROUP_H

#include "backends/dense/group.h"
#include "backends/sparse/policy.h"
#include "backends/sparse/tiles.h"

typedef struct sparse_group sparse_group;

/* What the host has of a member. */
typedef struct {
    sparse_group *group;
    uint32_t member;
} sparse_reader;

struct sparse_group {
    dense_group dense; /* its config and its stats serve the tiles too */
    sparse_tiles sparse;
    bool is_tiled; /* the cells are in the latter */
    sparse_policy policy;
    uint64_t visits_at_stats; /* to tiles, when the stats were last taken */

    core_tiles *tiles; /* of each member, on the host */
    bool tiles_are_current;
    double *cell_updates; /* of each member, in one span of steps */
    sparse_reader *readers;
};

extern const backend_ops sparse_backend;

/* ---- storage.c ---- */

/* Forgets the stats and the host's tiles, since the cells are about to change. */
void sparse_group_touch(sparse_group *group);

/* Brings the host's tiles up to date, while the cells are tiled. */
bool sparse_group_download(sparse_group *group, gridstep_error *err);

/* Brings dense.stats up to date, in full. */
bool sparse_group_reduce(sparse_group *group, gridstep_error *err);

/* Moves the cells from tiles to boxes or back. On failure they stay. */
bool sparse_group_switch(sparse_group *group, gridstep_error *err);

/* ---- The backend's calls in storage.c, steps.c and edit.c ---- */

bool sparse_start(void *group, int array, size_t first, size_t count, const core_start *starts,
                  gridstep_error *err);
bool sparse_step(void *group, runtime_run *run, backend_progress *members, gridstep_error *err);
bool sparse_patch(void *group, const core_patch *patch, gridstep_error *err);

#endif
