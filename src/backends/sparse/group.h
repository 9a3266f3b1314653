/* Grids of rules that step in the same launches. A lone simulation is a launch group of one.
 *
 * The cells are in boxes or, on the unbounded plane, in tiles. Whichever is cheaper is used, and
 * the launch group changes over in mid-run; nothing outside can tell but by the time. */
#ifndef SPARSE_GROUP_H
#define SPARSE_GROUP_H

#include "backends/dense/boxes.h"
#include "backends/grid.h"
#include "backends/sparse/policy.h"
#include "backends/sparse/tiles.h"

typedef struct {
    dense_config config;
    uint32_t count;
    runtime_plane plane; /* RUNTIME_BOXES if it can have no tiles */
    dense_buffers bits;
    sparse_tiles sparse;
    bool is_sparse; /* the cells are in the latter */
    sparse_policy policy;
    uint64_t safe_steps; /* that boxes may still take before the next look */

    core_stats *member_stats; /* the latest */
    bool stats_are_current;
    uint64_t visits_at_stats;
    core_tiles *tiles; /* on the host, of each member */
    bool tiles_are_current;
    double *cell_updates; /* of each member */
} sparse_group;

/* Borrows the device. Close it even if this fails. It has no cells until all are started. */
bool sparse_group_open(sparse_group *group, const dense_member *members, uint32_t count,
                       device_context *device, const runtime_options *options, gridstep_error *err);
void sparse_group_close(sparse_group *group);

/* Replaces the cells of `count` members, from `first` on. Soups only if that is all of them. */
bool sparse_group_start(sparse_group *group, uint32_t first, uint32_t count,
                        const dense_start *starts, gridstep_error *err);
bool sparse_group_step(sparse_group *group, runtime_run *run, gridstep_error *err);
bool sparse_group_stats(sparse_group *group, gridstep_error *err);

/* Fills `rows` as core_rows does. */
bool sparse_group_read(sparse_group *group, uint32_t member, core_box box, uint64_t *rows,
                       gridstep_error *err);

/* A member's tiles, until the next step or start; NULL while its cells are in a box. */
bool sparse_group_tiles(sparse_group *group, uint32_t member, const core_tiles **tiles,
                        gridstep_error *err);

/* For rule_steps.c: moves the cells to the other store. On failure they stay. */
bool sparse_group_change(sparse_group *group, gridstep_error *err);

/* Forgets the census and the tiles on the host. */
void sparse_group_touch(sparse_group *group);

/* One member as a grid, which borrows the launch group. In device_grid.c. */
bool sparse_member_grid(sparse_group *group, uint32_t member, backend_grid **out,
                        gridstep_error *err);

#endif
