/* Rank 0's simulation. It is made as any other is, but with its cells spread over the ranks. */
#include "engine/models/model_sim.h"
#include "engine/rules/rule_sim.h"
#include "engine/slabs/spread.h"

bool slab_create(const gridstep_link *link, const gridstep_sim_params *params,
                 engine_choices choices, gridstep_sim **out, gridstep_error *err)
{
    choices.maker = &(engine_maker){slab_spread_grid, slab_spread_fields, link};
    return engine_sim_create_with(params, choices, out, err);
}

bool gridstep_slabs_create(const gridstep_link *link, const gridstep_sim_params *params,
                           gridstep_profiler *profiler, gridstep_sim **out, gridstep_error *err)
{
    return slab_create(link, params, (engine_choices){.profiler = profiler}, out, err);
}

gridstep_slab_costs gridstep_slabs_costs(gridstep_sim *sim)
{
    const slab_spread *spread = sim->report.rule
                                    ? slab_spread_of_grid(engine_as_rule(sim)->grid)
                                    : slab_spread_of_fields(engine_as_model(sim)->fields);
    return spread->chief.slab->costs;
}
