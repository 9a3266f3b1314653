/* Creating, stepping and measuring the simulation of a rule. */
#include "sim/rule_sim.h"

#include <stdlib.h>
#include <strings.h>

#include "backends/maker.h"
#include "sim/setup.h"
#include "sim/snapshot.h"

static const sim_methods methods;

bool sim_rule_sim_begin(const backend_problem *problem, const runtime_options *options,
                        gridstep_sim **out, gridstep_error *err)
{
    sim_rule_sim *sim = malloc(sizeof *sim);
    if (!sim) return base_out_of_memory(err);
    *sim = (sim_rule_sim){sim_begin(&methods, options), *problem,
                          .rule_name =
                              base_format("%s%s", problem->rule->name,
                                          core_rule_suffix(problem->rule, &problem->domain).text)};
    core_rule_hold(problem->rule);
    *out = &sim->base;
    gridstep_report *report = &sim->base.report;
    report->rule = sim->rule_name;
    report->bit_portable = true;
    report->states = (uint64_t)problem->rule->states;
    report->axes = CORE_AXES;
    return sim->rule_name || base_out_of_memory(err);
}

bool sim_rule_sim_new(const backend_problem *problem, const runtime_options *options,
                      gridstep_sim **out, gridstep_error *err)
{
    if (!sim_rule_sim_begin(problem, options, out, err)) return false;
    sim_rule_sim *sim = sim_as_rule(*out);
    if (!(options->maker ? options->maker->grid(problem, options, &sim->grid, err)
          : runtime_wants_reference(options)
              ? backend_reference_grid(problem, &sim->grid, err)
              : backend_device_grid(problem, options, &sim->grid, err)))
        return false;
    sim->base.report.device = sim->grid->device_name;
    return true;
}

static bool start(gridstep_sim *sim, sim_setup *setup, gridstep_error *err)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    core_cells *cells = &setup->pattern.cells;
    sim->report.step = setup->pattern.step;
    if (setup->soup.threshold) return grid->methods->soup(grid, &setup->soup, err);
    return grid->methods->load(grid, core_cells_rows(cells), core_cells_box(cells), err);
}

static double cells_within_reach(const backend_problem *problem, core_box live, uint64_t steps)
{
    const core_box grid = core_domain_extent(&problem->domain, (core_box){0});
    double cells = 1;
    for (int axis = 0; axis < CORE_AXES; axis++)
        cells *= grid.size[axis]
                     ? (double)grid.size[axis]
                     : (double)live.size[axis] + 2.0 * problem->rule->radius * (double)steps;
    return cells;
}

/* A GPU steps even a few tiles as fast as a CPU, but takes some 60 ms longer to get ready. */
static runtime_options choices_for(const backend_problem *problem, core_box live,
                                   runtime_options options)
{
    enum { TILE_STEPS_IN_THAT_TIME = 40000 };
    options.cells_to_come = cells_within_reach(problem, live, options.steps_to_come);
    double work = (double)options.steps_to_come;
    for (int axis = 0; axis < CORE_AXES; axis++)
        work *= (double)live.size[axis] / CORE_TILE_SIDE + 2;
    if (work > 0 && work < TILE_STEPS_IN_THAT_TIME && problem->rule->kind == CORE_MAP &&
        !core_domain_has_bounds(&problem->domain) && strcasecmp(options.device, "auto") == 0)
        options.device = DEVICE_CPU_FIRST;
    return options;
}

static bool create_for(const backend_problem *problem, core_box live,
                       const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    const runtime_options fitted = choices_for(problem, live, *options);
    return sim_rule_sim_new(problem, &fitted, out, err);
}

static bool create_from(sim_setup *setup, const runtime_options *options, gridstep_sim **out,
                        gridstep_error *err)
{
    const core_box live =
        setup->soup.threshold ? setup->soup.box : core_cells_box(&setup->pattern.cells);
    return create_for(&setup->problem, live, options, out, err) && start(*out, setup, err);
}

static bool stream_array(const gridstep_sim_params *params, base_input *in,
                         const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    sim_setup setup;
    npy_cells cells;
    const bool ok =
        sim_setup_array(params, in, &setup, &cells, err) &&
        sim_rule_sim_new(&setup.problem, options, out, err) &&
        sim_setup_load_array(&setup, &cells, sim_as_rule(*out)->grid, options->warner, err);
    npy_cells_free(&cells);
    sim_setup_free(&setup);
    return ok;
}

/* The input is read before a device is opened, unless it is an array for a grid that no one process
 * may hold. */
bool sim_rule_sim_create(const gridstep_sim_params *params, base_input *in,
                         const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    if (options->maker && in && base_input_starts_with(in, FORMATS_NPY_MAGIC))
        return stream_array(params, in, options, out, err);
    sim_setup setup;
    const bool ok =
        sim_setup_read(params, in, &setup, err) && create_from(&setup, options, out, err);
    sim_setup_free(&setup);
    return ok;
}

bool sim_rule_load_saved(gridstep_sim *sim, archive *a, snapshot_cells *cells, gridstep_error *err)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    return grid->methods->load(grid, snapshot_cells_rows(cells), snapshot_cells_box(cells), err) &&
           snapshot_check_cells(cells, err) &&
           sim_check_states(sim_as_rule(sim)->problem.rule, a, cells, err);
}

/* The cells go straight from the file to the grid, unless some may have to be dropped. */
static bool resume(sim_setup *setup, archive *a, snapshot_cells *cells,
                   const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    const core_box box = snapshot_cells_box(cells);
    const core_domain *domain = &setup->problem.domain;
    if (!core_box_contains(core_domain_extent(domain, box), box))
        return sim_setup_take_cells(setup, a, cells, options->warner, err) &&
               create_from(setup, options, out, err);
    if (!create_for(&setup->problem, box, options, out, err)) return false;
    (*out)->report.step = setup->pattern.step;
    return sim_rule_load_saved(*out, a, cells, err);
}

bool sim_rule_resume(const gridstep_sim_params *params, archive *a, const runtime_options *options,
                     gridstep_sim **out, gridstep_error *err)
{
    sim_rule_cache cache = {0};
    sim_setup setup;
    snapshot_cells *cells = NULL;
    const bool ok = sim_setup_resume(params, a, &cache, &setup, err) &&
                    snapshot_open_cells(a, "", &cells, err) &&
                    resume(&setup, a, cells, options, out, err);
    snapshot_close_cells(cells);
    sim_setup_free(&setup);
    sim_rule_cache_free(&cache);
    return ok;
}

static bool fork_sim(gridstep_sim *sim, const runtime_options *options, gridstep_sim **out,
                     gridstep_error *err)
{
    core_stats stats;
    if (!sim_rule_stats(sim, &stats, err) ||
        !sim_rule_sim_new(&sim_as_rule(sim)->problem, options, out, err))
        return false;
    backend_grid *grid = sim_as_rule(*out)->grid;
    return grid->methods->load(grid, sim_rule_rows(sim), stats.live, err);
}

static bool step(gridstep_sim *sim, runtime_run *run, gridstep_error *err)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    return !run->steps || grid->methods->step(grid, run, err);
}

static bool measure(gridstep_sim *sim, gridstep_state *state, gridstep_error *err)
{
    core_stats stats;
    if (!sim_rule_stats(sim, &stats, err)) return false;
    const core_box box = core_domain_extent(&sim_as_rule(sim)->problem.domain, stats.live);
    *state = (gridstep_state){
        .extent = sim_region_of(box),
        .population = stats.population,
        .hash = stats.hash,
    };
    return true;
}

static void destroy(gridstep_sim *sim)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    if (grid) grid->methods->destroy(grid);
    core_rule_release(sim_as_rule(sim)->problem.rule);
    free(sim_as_rule(sim)->rule_name);
    free(sim);
}

static const sim_methods methods = {
    .step = step,
    .measure = measure,
    .check_save = sim_rule_check_save,
    .save = sim_rule_save,
    .fork = fork_sim,
    .compare = sim_rule_compare,
    .destroy = destroy,
};
