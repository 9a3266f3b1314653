/* Decides whether the plane is stored as boxes or as tiles. It estimates their costs and never
 * reads a clock, so a run goes the same way each time.
 *
 * It adds up how much more the present storage has cost than the other would have, and switches
 * once that is as much as a switch costs. A box cannot tell how many of its tiles would sleep, so
 * tiles are also tried now and then. */
#ifndef SPARSE_POLICY_H
#define SPARSE_POLICY_H

#include "planner/windows.h"

/* Start it as {0}. */
typedef struct {
    double excess_seconds;
    int returns; /* from tiles to boxes; each doubles the wait before tiles are tried again */
} sparse_policy;

/* The size of a whole launch group. */
typedef struct {
    uint32_t members;
    double box_cells;
    double awake_tiles; /* in boxes, an upper bound */
} sparse_workload;

/* Chooses the first storage. load.awake_tiles is the number of occupied tiles. */
bool sparse_starts_in_boxes(const planner_window *window, sparse_workload load);

/* Counts `steps` that were just taken, and returns whether to switch now. */
bool sparse_should_change(sparse_policy *state, const planner_window *window, bool is_sparse,
                          sparse_workload load, uint64_t steps);

/* Call this after a switch, even one that failed. `was_sparse` is the storage before it. */
void sparse_note_change(sparse_policy *state, bool was_sparse);

#endif
