/* Rank 0's simulation. It is made as any other is, but with its cells spread over the ranks. */
#include "engine/models/model_sim.h"
#include "engine/rules/rule_sim.h"
#include "engine/rules/setup.h"
#include "engine/slabs/spread.h"

/* A lone process reads all of an array before it opens a device. */
static bool stream_array(const gridstep_sim_params *params, base_input *in,
                         const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    engine_setup setup;
    npy_cells cells;
    const bool ok =
        engine_setup_array(params, in, &setup, &cells, err) &&
        engine_rule_sim_new(&setup.problem, choices, out, err) &&
        engine_setup_load_array(&setup, &cells, engine_as_rule(*out)->grid, choices->warner, err);
    npy_cells_free(&cells);
    engine_setup_free(&setup);
    return ok;
}

static bool read_input(const gridstep_sim_params *params, const engine_choices *choices,
                       gridstep_sim **out, gridstep_error *err)
{
    base_input in;
    if (!engine_open_input(params, &in, err)) return false;
    const bool is_array = base_input_starts_with(&in, FORMATS_NPY_MAGIC);
    const bool ok = (is_array ? stream_array : engine_sim_of_input)(params, &in, choices, out, err);
    base_input_close(&in);
    return ok;
}

bool slab_create(const gridstep_link *link, const gridstep_sim_params *params,
                 engine_choices choices, gridstep_sim **out, gridstep_error *err)
{
    *out = NULL;
    choices.maker = &(engine_maker){slab_spread_grid, slab_spread_fields, link};
    choices.warner = (base_warner){params->on_warning, params->user};
    if (engine_choose(params->device, params->strategy, &choices, err) &&
        (engine_has_input(params) ? read_input(params, &choices, out, err)
                                  : engine_rule_sim_create(params, NULL, &choices, out, err)))
        return true;
    gridstep_sim_destroy(*out);
    *out = NULL;
    return false;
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
