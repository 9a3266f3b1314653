/* Decides between boxes and tiles, from a model of their costs and never from a clock, so that a
 * run goes the same way each time.
 *
 * It adds up what the present store has cost beyond the other, and changes over once that is as
 * much as changing costs. A box cannot tell how much of it would sleep, so now and then tiles get a
 * try. */
#ifndef SPARSE_POLICY_H
#define SPARSE_POLICY_H

#include "planner/windows.h"

/* Start it as {0}. */
typedef struct {
    double regret; /* in seconds */
    int returns;   /* to boxes; each makes the next try wait twice as long */
} sparse_policy;

/* Of a whole launch group. */
typedef struct {
    uint32_t members;
    double box_cells;
    double awake_tiles; /* or, in boxes, a bound on them */
} sparse_workload;

/* For a start with this many occupied tiles. */
bool sparse_starts_in_boxes(const planner_window *window, sparse_workload load);

/* Counts `steps` that were just taken, and returns whether to change over now. */
bool sparse_should_change(sparse_policy *state, const planner_window *window, bool is_sparse,
                          sparse_workload load, uint64_t steps);

/* After a change, or a failed one, from this store. */
void sparse_note_change(sparse_policy *state, bool was_sparse);

#endif
