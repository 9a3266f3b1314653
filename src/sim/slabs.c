/* Rank 0's simulation. It is made as any other is, but with its cells spread over the ranks. */
#include "backends/distributed/spread.h"
#include "sim/model_sim.h"
#include "sim/rule_sim.h"

bool slab_create(const gridstep_link *link, const gridstep_sim_params *params,
                 runtime_options options, gridstep_sim **out, gridstep_error *err)
{
    options.maker = &(runtime_maker){slab_spread_grid, slab_spread_fields, link};
    return sim_create_with(params, options, out, err);
}

bool gridstep_slabs_create(const gridstep_link *link, const gridstep_sim_params *params,
                           gridstep_profiler *profiler, gridstep_sim **out, gridstep_error *err)
{
    return slab_create(link, params, (runtime_options){.profiler = profiler}, out, err);
}

gridstep_slab_costs gridstep_slabs_costs(gridstep_sim *sim)
{
    const slab_spread *spread = sim->report.rule ? slab_spread_of_grid(sim_as_rule(sim)->grid)
                                                 : slab_spread_of_fields(sim_as_model(sim)->fields);
    return spread->chief.slab->costs;
}
