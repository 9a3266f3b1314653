/* Creating, stepping and measuring the simulation of a rule. */
#include "engine/rules/rule_sim.h"

#include <stdlib.h>
#include <strings.h>

#include "engine/maker.h"
#include "engine/rules/setup.h"
#include "engine/snapshot.h"

static const engine_sim_methods methods;

bool engine_rule_sim_begin(const engine_problem *problem, const engine_choices *choices,
                           gridstep_sim **out, gridstep_error *err)
{
    engine_rule_sim *sim = malloc(sizeof *sim);
    if (!sim) return base_out_of_memory(err);
    *sim = (engine_rule_sim){
        engine_sim_begin(&methods, choices), *problem,
        .rule_name = base_format("%s%s", problem->rule->name,
                                 model_rule_suffix(problem->rule, &problem->domain).text)};
    model_rule_hold(problem->rule);
    *out = &sim->base;
    gridstep_report *report = &sim->base.report;
    report->rule = sim->rule_name;
    report->bit_portable = true;
    report->states = (uint64_t)problem->rule->states;
    report->axes = MODEL_AXES;
    return sim->rule_name || base_out_of_memory(err);
}

bool engine_rule_sim_new(const engine_problem *problem, const engine_choices *choices,
                         gridstep_sim **out, gridstep_error *err)
{
    if (!engine_rule_sim_begin(problem, choices, out, err)) return false;
    engine_rule_sim *sim = engine_as_rule(*out);
    if (!(choices->maker ? choices->maker->grid(problem, choices, &sim->grid, err)
          : engine_wants_reference(choices)
              ? engine_reference_grid(problem, &sim->grid, err)
              : engine_device_grid(problem, choices, &sim->grid, err)))
        return false;
    sim->base.report.device = sim->grid->device_name;
    return true;
}

static bool start(gridstep_sim *sim, engine_setup *setup, gridstep_error *err)
{
    engine_grid *grid = engine_as_rule(sim)->grid;
    model_cells *cells = &setup->pattern.cells;
    sim->report.step = setup->pattern.step;
    if (setup->soup.threshold) return grid->methods->soup(grid, &setup->soup, err);
    return grid->methods->load(grid, model_cells_rows(cells), model_cells_box(cells), err);
}

static double cells_within_reach(const engine_problem *problem, model_box live, uint64_t steps)
{
    const model_box grid = model_domain_extent(&problem->domain, (model_box){0});
    double cells = 1;
    for (int axis = 0; axis < MODEL_AXES; axis++)
        cells *= grid.size[axis]
                     ? (double)grid.size[axis]
                     : (double)live.size[axis] + 2.0 * problem->rule->radius * (double)steps;
    return cells;
}

/* A GPU steps even a few tiles as fast as a CPU, but takes some 60 ms longer to get ready. */
static engine_choices choices_for(const engine_problem *problem, model_box live,
                                  engine_choices choices)
{
    enum { TILE_STEPS_IN_THAT_TIME = 40000 };
    choices.cells_to_come = cells_within_reach(problem, live, choices.steps_to_come);
    double work = (double)choices.steps_to_come;
    for (int axis = 0; axis < MODEL_AXES; axis++)
        work *= (double)live.size[axis] / MODEL_TILE_SIDE + 2;
    if (work > 0 && work < TILE_STEPS_IN_THAT_TIME && problem->rule->kind == MODEL_MAP &&
        !model_domain_has_bounds(&problem->domain) && strcasecmp(choices.device, "auto") == 0)
        choices.device = DEVICE_CPU_FIRST;
    return choices;
}

static bool create_for(const engine_problem *problem, model_box live, const engine_choices *choices,
                       gridstep_sim **out, gridstep_error *err)
{
    const engine_choices fitted = choices_for(problem, live, *choices);
    return engine_rule_sim_new(problem, &fitted, out, err);
}

static bool create_from(engine_setup *setup, const engine_choices *choices, gridstep_sim **out,
                        gridstep_error *err)
{
    const model_box live =
        setup->soup.threshold ? setup->soup.box : model_cells_box(&setup->pattern.cells);
    return create_for(&setup->problem, live, choices, out, err) && start(*out, setup, err);
}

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

/* The input is read before a device is opened, unless it is an array for a grid that no one process
 * may hold. */
bool engine_rule_sim_create(const gridstep_sim_params *params, base_input *in,
                            const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    if (choices->maker && in && base_input_starts_with(in, FORMATS_NPY_MAGIC))
        return stream_array(params, in, choices, out, err);
    engine_setup setup;
    const bool ok =
        engine_setup_read(params, in, &setup, err) && create_from(&setup, choices, out, err);
    engine_setup_free(&setup);
    return ok;
}

bool engine_rule_load_saved(gridstep_sim *sim, archive *a, snapshot_cells *cells,
                            gridstep_error *err)
{
    engine_grid *grid = engine_as_rule(sim)->grid;
    return grid->methods->load(grid, snapshot_cells_rows(cells), snapshot_cells_box(cells), err) &&
           snapshot_check_cells(cells, err) &&
           engine_check_states(engine_as_rule(sim)->problem.rule, a, cells, err);
}

/* The cells go straight from the file to the grid, unless some may have to be dropped. */
static bool resume(engine_setup *setup, archive *a, snapshot_cells *cells,
                   const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    const model_box box = snapshot_cells_box(cells);
    const model_domain *domain = &setup->problem.domain;
    if (!model_box_contains(model_domain_extent(domain, box), box))
        return engine_setup_take_cells(setup, a, cells, choices->warner, err) &&
               create_from(setup, choices, out, err);
    if (!create_for(&setup->problem, box, choices, out, err)) return false;
    (*out)->report.step = setup->pattern.step;
    return engine_rule_load_saved(*out, a, cells, err);
}

bool engine_rule_resume(const gridstep_sim_params *params, archive *a,
                        const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    engine_rule_cache cache = {0};
    engine_setup setup;
    snapshot_cells *cells = NULL;
    const bool ok = engine_setup_resume(params, a, &cache, &setup, err) &&
                    snapshot_open_cells(a, "", &cells, err) &&
                    resume(&setup, a, cells, choices, out, err);
    snapshot_close_cells(cells);
    engine_setup_free(&setup);
    engine_rule_cache_free(&cache);
    return ok;
}

static bool fork_sim(gridstep_sim *sim, const engine_choices *choices, gridstep_sim **out,
                     gridstep_error *err)
{
    model_census census;
    if (!engine_rule_census(sim, &census, err) ||
        !engine_rule_sim_new(&engine_as_rule(sim)->problem, choices, out, err))
        return false;
    engine_grid *grid = engine_as_rule(*out)->grid;
    return grid->methods->load(grid, engine_rule_rows(sim), census.live, err);
}

static bool step(gridstep_sim *sim, engine_run *run, gridstep_error *err)
{
    engine_grid *grid = engine_as_rule(sim)->grid;
    return !run->steps || grid->methods->step(grid, run, err);
}

static bool measure(gridstep_sim *sim, gridstep_state *state, gridstep_error *err)
{
    model_census census;
    if (!engine_rule_census(sim, &census, err)) return false;
    const model_box box = model_domain_extent(&engine_as_rule(sim)->problem.domain, census.live);
    *state = (gridstep_state){
        .extent = engine_region_of(box),
        .population = census.population,
        .hash = census.hash,
    };
    return true;
}

static void destroy(gridstep_sim *sim)
{
    engine_grid *grid = engine_as_rule(sim)->grid;
    if (grid) grid->methods->destroy(grid);
    model_rule_release(engine_as_rule(sim)->problem.rule);
    free(engine_as_rule(sim)->rule_name);
    free(sim);
}

static const engine_sim_methods methods = {
    .step = step,
    .measure = measure,
    .check_save = engine_rule_check_save,
    .save = engine_rule_save,
    .fork = fork_sim,
    .compare = engine_rule_compare,
    .destroy = destroy,
};
