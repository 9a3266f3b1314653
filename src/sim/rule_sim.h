/* The simulation of a rule. */
#ifndef SIM_RULE_SIM_H
#define SIM_RULE_SIM_H

#include "backends/grid.h"
#include "sim/sim.h"

typedef struct {
    gridstep_sim base;
    backend_problem problem;
    backend_grid *grid;
    char *rule_name;
} sim_rule_sim;

static inline sim_rule_sim *sim_as_rule(gridstep_sim *sim)
{
    return (sim_rule_sim *)sim;
}

static inline core_rows sim_rule_rows(gridstep_sim *sim)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    return grid->methods->rows(grid);
}

static inline bool sim_rule_stats(gridstep_sim *sim, core_stats *stats, gridstep_error *err)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    return grid->methods->stats(grid, stats, err);
}

/* For a region that gridstep_check_region accepts. */
static inline core_box sim_box_of(const gridstep_region *region)
{
    return (core_box){{region->origin[0], region->origin[1]},
                      {(int64_t)region->size[0], (int64_t)region->size[1]}};
}

static inline gridstep_region sim_region_of(core_box box)
{
    return (gridstep_region){{box.origin[CORE_X], box.origin[CORE_Y]},
                             {(uint64_t)box.size[CORE_X], (uint64_t)box.size[CORE_Y], 1}};
}

/* sim_rule_rows for a caller that wants only this box. If that is a small part of a pattern,
 * they do not lend its tiles, which would bring all of them to the host. In rule_exchange.c. */
core_rows sim_rule_rows_within(gridstep_sim *sim, const core_stats *stats, core_box box);

/* A simulation that has no grid yet. The caller destroys *out after a failure. */
bool sim_rule_sim_begin(const backend_problem *problem, const runtime_options *options,
                        gridstep_sim **out, gridstep_error *err);

/* The same for one whose grid has no cells yet. */
bool sim_rule_sim_new(const backend_problem *problem, const runtime_options *options,
                      gridstep_sim **out, gridstep_error *err);

/* The methods in rule_exchange.c. */
bool sim_rule_check_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                         gridstep_error *err);
bool sim_rule_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                   gridstep_error *err);
bool sim_rule_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                      gridstep_error *err);

#endif
