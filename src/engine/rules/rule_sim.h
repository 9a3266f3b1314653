/* The simulation of a rule. */
#ifndef ENGINE_RULE_SIM_H
#define ENGINE_RULE_SIM_H

#include "engine/rules/grid.h"
#include "engine/sim.h"

typedef struct {
    gridstep_sim base;
    engine_problem problem;
    engine_grid *grid;
    char *rule_name;
} engine_rule_sim;

static inline engine_rule_sim *engine_as_rule(gridstep_sim *sim)
{
    return (engine_rule_sim *)sim;
}

static inline model_rows engine_rule_rows(gridstep_sim *sim)
{
    engine_grid *grid = engine_as_rule(sim)->grid;
    return grid->methods->rows(grid);
}

static inline bool engine_rule_census(gridstep_sim *sim, model_census *census, gridstep_error *err)
{
    engine_grid *grid = engine_as_rule(sim)->grid;
    return grid->methods->census(grid, census, err);
}

/* For a region that gridstep_check_region accepts. */
static inline model_box engine_box_of(const gridstep_region *region)
{
    return (model_box){{region->origin[0], region->origin[1]},
                       {(int64_t)region->size[0], (int64_t)region->size[1]}};
}

static inline gridstep_region engine_region_of(model_box box)
{
    return (gridstep_region){{box.origin[MODEL_X], box.origin[MODEL_Y]},
                             {(uint64_t)box.size[MODEL_X], (uint64_t)box.size[MODEL_Y], 1}};
}

/* engine_rule_rows for a caller that wants only this box. If that is a small part of a pattern,
 * they do not lend its tiles, which would bring all of them to the host. In rule_exchange.c. */
model_rows engine_rule_rows_within(gridstep_sim *sim, const model_census *census, model_box box);

/* A simulation that has no grid yet. The caller destroys *out after a failure. */
bool engine_rule_sim_begin(const engine_problem *problem, const engine_choices *choices,
                           gridstep_sim **out, gridstep_error *err);

/* The same for one whose grid has no cells yet. */
bool engine_rule_sim_new(const engine_problem *problem, const engine_choices *choices,
                         gridstep_sim **out, gridstep_error *err);

/* The methods in rule_exchange.c. */
bool engine_rule_check_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                            gridstep_error *err);
bool engine_rule_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                      gridstep_error *err);
bool engine_rule_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                         gridstep_error *err);

#endif
