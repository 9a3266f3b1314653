/* Settles what a rule's simulation is, from its parameters and its input, before any device is
 * used. */
#ifndef SIM_SETUP_H
#define SIM_SETUP_H

#include "backends/grid.h"
#include "base/input.h"
#include "formats/npy_cells.h"
#include "formats/snapshot.h"
#include "sim/rule_cache.h"

typedef struct {
    backend_problem problem;
    core_pattern pattern; /* placed on the grid */
    core_soup soup;       /* the start instead of the pattern, unless its threshold is 0 */
    bool may_crop;        /* live cells off the grid are dropped, and not refused */
} sim_setup;

/* `in` is NULL if there is no input. The caller frees *setup, even after a failure. The
 * problem's strategy and tuning are left to the caller. */
bool sim_setup_read(const gridstep_sim_params *params, base_input *in, sim_setup *setup,
                    gridstep_error *err);

/* The same for one of many, which share their rules through `cache`. */
bool sim_setup_read_cached(const gridstep_sim_params *params, base_input *in, sim_rule_cache *cache,
                           sim_setup *setup, gridstep_error *err);

/* Settles the rule and the grid from the header of a .npy input, and leaves the cells in it. The
 * caller frees both structs, even after a failure. */
bool sim_setup_array(const gridstep_sim_params *params, base_input *in, sim_setup *setup,
                     npy_cells *cells, gridstep_error *err);

/* Gives those cells to a grid, a band at a time unless some lie off it. */
bool sim_setup_load_array(sim_setup *setup, npy_cells *cells, backend_grid *grid,
                          base_warner warner, gridstep_error *err);

/* Settles the rule, the grid and the step from a snapshot, and leaves the cells in it. */
bool sim_setup_resume(const gridstep_sim_params *params, archive *a, sim_rule_cache *cache,
                      sim_setup *setup, gridstep_error *err);

/* Moves those into the pattern, and refuses or drops any that lie off the grid. */
bool sim_setup_take_cells(sim_setup *setup, archive *a, snapshot_cells *cells, base_warner warner,
                          gridstep_error *err);

/* Whether the cells that have been read from a snapshot are states of this rule. */
bool sim_check_states(const core_rule *rule, const archive *a, const snapshot_cells *cells,
                      gridstep_error *err);

void sim_setup_free(sim_setup *setup);

#endif
