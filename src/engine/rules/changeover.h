/* Decides between boxes and tiles, from a model of their costs and never from a clock, so that a
 * run goes the same way each time.
 *
 * It adds up what the present store has cost beyond the other, and changes over once that is as
 * much as changing costs. A box cannot tell how much of it would sleep, so now and then tiles get a
 * try. */
#ifndef ENGINE_CHANGEOVER_H
#define ENGINE_CHANGEOVER_H

#include "families/windows.h"

/* Start it as {0}. */
typedef struct {
    double regret; /* in seconds */
    int returns;   /* to boxes; each makes the next try wait twice as long */
} engine_changeover;

/* Of a whole cohort. */
typedef struct {
    uint32_t members;
    double box_cells;
    double awake_tiles; /* or, in boxes, a bound on them */
} engine_load;

/* For a start with this many occupied tiles. */
bool engine_starts_in_boxes(const families_window *window, engine_load load);

/* Counts `steps` that were just taken, and returns whether to change over now. */
bool engine_should_change(engine_changeover *state, const families_window *window, bool is_sparse,
                          engine_load load, uint64_t steps);

/* After a change, or a failed one, from this store. */
void engine_note_change(engine_changeover *state, bool was_sparse);

#endif
