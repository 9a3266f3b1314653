/* Creating, stepping and describing a simulation. */
#include "engine/sim.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/setup.h"
#include "gridstep_private.h"

const char *gridstep_version(void)
{
    return GRIDSTEP_VERSION;
}

/* The size of a caller's struct, or 0 if it is not one that this release knows. */
static size_t size_of_struct(const void *given, size_t own_size, gridstep_error *err)
{
    size_t size = 0;
    if (given) memcpy(&size, given, sizeof size);
    if (size > sizeof size && size <= own_size) return size;
    base_set_error(err, GRIDSTEP_INVALID, "%s",
                   size > own_size
                       ? "struct_size is too large; is libgridstep older than its header?"
                       : "set struct_size to the size of its struct");
    return 0;
}

bool engine_take_struct(const void *given, void *own, size_t own_size, gridstep_error *err)
{
    const size_t size = size_of_struct(given, own_size, err);
    if (size) memcpy(own, given, size);
    return size != 0;
}

/* Fills in as much as the caller's struct has room for, and leaves its struct_size alone. */
static bool give_struct(void *given, const void *own, size_t own_size, gridstep_error *err)
{
    const size_t size = size_of_struct(given, own_size, err), skip = sizeof size;
    if (size) memcpy((char *)given + skip, (const char *)own + skip, size - skip);
    return size != 0;
}

/* A simulation whose grid has no cells yet. */
static bool new_sim(const engine_problem *problem, const char *device, base_warner warner,
                    gridstep_sim **out, gridstep_error *err)
{
    gridstep_sim *sim = *out = calloc(1, sizeof *sim);
    if (!sim) return base_out_of_memory(err);
    const bool is_reference = strcasecmp(device, "reference") == 0;
    if (!(is_reference ? engine_reference_grid(problem, &sim->grid, err)
                       : engine_device_grid(problem, device, warner, &sim->grid, err)))
        return false;
    sim->problem = *problem;
    sim->warner = warner;
    sim->rule_name = model_rule_name(problem->rule, &problem->domain);
    sim->report.rule = sim->rule_name.text;
    sim->report.device = sim->grid->device_name;
    sim->report.strategy = is_reference ? "reference" : engine_strategy_name(problem->strategy);
    return true;
}

static bool keep_if(bool ok, gridstep_sim **sim)
{
    if (ok) return true;
    gridstep_sim_destroy(*sim);
    *sim = NULL;
    return false;
}

static bool start(gridstep_sim *sim, engine_setup *setup, gridstep_error *err)
{
    engine_grid *grid = sim->grid;
    model_cells *cells = &setup->pattern.cells;
    sim->report.step = setup->pattern.step;
    if (setup->soup.threshold) return grid->methods->soup(grid, &setup->soup, err);
    return grid->methods->load(grid, model_cells_rows(cells), model_cells_box(cells), err);
}

bool engine_sim_create(const gridstep_sim_params *params, engine_tuning tuning, gridstep_sim **out,
                       gridstep_error *err)
{
    *out = NULL;
    gridstep_sim_params p = {0};
    if (!engine_take_struct(params, &p, sizeof p, err)) return false;
    engine_setup setup;
    bool ok = engine_setup_read(&p, &setup, err);
    setup.problem.tuning = tuning;
    ok = ok &&
         new_sim(&setup.problem, p.device && *p.device ? p.device : "auto",
                 (base_warner){p.on_warning, p.user}, out, err) &&
         start(*out, &setup, err);
    model_pattern_free(&setup.pattern);
    return keep_if(ok, out);
}

gridstep_status gridstep_sim_create(const gridstep_sim_params *params, gridstep_sim **out,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(engine_sim_create(params, (engine_tuning){0}, out, &inner), &inner, err);
}

bool gridstep_sim_fork_reference(gridstep_sim *sim, gridstep_sim **out, gridstep_error *err)
{
    *out = NULL;
    model_census census;
    const bool ok =
        engine_sim_census(sim, &census, err) &&
        new_sim(&sim->problem, "reference", sim->warner, out, err) &&
        (*out)->grid->methods->load((*out)->grid, engine_sim_rows(sim), census.live, err);
    if (ok) (*out)->report.step = sim->report.step;
    return keep_if(ok, out);
}

void gridstep_sim_destroy(gridstep_sim *sim)
{
    if (sim && sim->grid) sim->grid->methods->destroy(sim->grid);
    free(sim);
}

bool engine_sim_has_cells(const gridstep_sim *sim, gridstep_error *err)
{
    return !sim->lost ||
           base_fail(err, GRIDSTEP_DEVICE, "the cells were lost when the device failed");
}

bool engine_run_continues(const engine_run *run, uint64_t finished, gridstep_error *err)
{
    const bool is_wanted = !run->on_progress || run->on_progress(run->user, finished);
    return is_wanted || run->done == run->steps || base_fail(err, GRIDSTEP_CANCELLED, "cancelled");
}

static bool step(gridstep_sim *sim, engine_run *run, gridstep_error *err)
{
    if (!engine_sim_has_cells(sim, err)) return false;
    if (run->steps > MODEL_MAX_STEP - sim->report.step)
        return base_invalid(err, "the step count would pass its limit of 2^63 - 1");
    const bool ok = !run->steps || sim->grid->methods->step(sim->grid, run, err);
    sim->report.step += run->done;
    sim->report.steps += run->done;
    sim->lost = run->lost || (!ok && err->status == GRIDSTEP_DEVICE && run->done);
    if (sim->lost) err->status = GRIDSTEP_DEVICE;
    return ok;
}

gridstep_status gridstep_sim_step(gridstep_sim *sim, uint64_t steps,
                                  gridstep_progress_fn *on_progress, void *user,
                                  gridstep_error *err)
{
    gridstep_error inner = {0};
    engine_run run = {steps, .on_progress = on_progress, .user = user, .report = &sim->report};
    return base_outcome(step(sim, &run, &inner), &inner, err);
}

bool engine_sim_census(gridstep_sim *sim, model_census *census, gridstep_error *err)
{
    return engine_sim_has_cells(sim, err) && sim->grid->methods->census(sim->grid, census, err);
}

static bool measure(gridstep_sim *sim, gridstep_state *given, gridstep_error *err)
{
    model_census census;
    if (!engine_sim_census(sim, &census, err)) return false;
    const model_box box = model_domain_extent(&sim->problem.domain, census.live);
    const gridstep_state state = {
        .extent = {{box.origin[MODEL_X], box.origin[MODEL_Y], 0},
                   {(uint64_t)box.size[MODEL_X], (uint64_t)box.size[MODEL_Y], 1}},
        .population = census.population,
        .hash = census.hash,
    };
    return give_struct(given, &state, sizeof state, err);
}

gridstep_status gridstep_sim_measure(gridstep_sim *sim, gridstep_state *state, gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(measure(sim, state, &inner), &inner, err);
}

gridstep_status gridstep_sim_report(const gridstep_sim *sim, gridstep_report *report,
                                    gridstep_error *err)
{
    gridstep_error inner = {0};
    return base_outcome(give_struct(report, &sim->report, sizeof sim->report, &inner), &inner, err);
}
