/* A simulation that goes on from another, under a new rule or model. */
#include <string.h>

#include "features/editing/live.h"
#include "sim/setup.h"

/* Gives the highest state to every cell that is past it. */
static void lower_states(core_tiles *tiles, unsigned highest)
{
    for (size_t n = 0; n < tiles->count * CORE_TILE_SIDE; n++) {
        uint64_t *row =
            tiles->words + tiles->tiles[n / CORE_TILE_SIDE].first_word + n % CORE_TILE_SIDE;
        uint64_t past = 0;
        for (size_t p = 0; p < (size_t)tiles->planes; p++)
            past =
                highest >> p & 1 ? past & row[p * CORE_TILE_SIDE] : past | row[p * CORE_TILE_SIDE];
        for (size_t p = 0; p < (size_t)tiles->planes; p++, row += CORE_TILE_SIDE)
            *row = highest >> p & 1 ? *row | past : *row & ~past;
    }
}

static bool inherit_cells(gridstep_sim *heir, gridstep_sim *old, bool may_crop, gridstep_error *err)
{
    core_stats stats;
    if (!edit_live_count(old, &stats, err)) return false;
    const core_rows cells = sim_rule_rows(old);
    const core_box grid = core_domain_extent(&sim_as_rule(heir)->problem.domain, stats.live);
    if (!may_crop && !core_box_contains(grid, stats.live))
        return base_invalid(err, "live cells would be off that grid; erase them first, or start "
                                 "with --crop");
    heir->report.step = old->report.step;
    if (heir->report.states >= old->report.states && core_box_contains(grid, stats.live))
        return edit_live_load(heir, cells, stats.live, err);
    core_tiles tiles = {cells.planes};
    core_box live = core_box_intersect(grid, stats.live);
    bool ok = core_tiles_gather(&tiles, cells, live, err);
    core_tiles_clip(&tiles, grid);
    if (heir->report.states < old->report.states)
        lower_states(&tiles, (unsigned)heir->report.states - 1);
    core_tiles_measure(&tiles, &live);
    ok = ok && edit_live_load(heir, core_tiles_rows(&tiles), live, err);
    core_tiles_free(&tiles);
    return ok;
}

static bool succeed_rule(gridstep_sim *sim, const gridstep_sim_params *params,
                         const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    if (!params->rule) return base_invalid(err, "a rule is required");
    sim_setup setup;
    backend_problem *problem = &setup.problem;
    bool ok =
        sim_setup_read(GRIDSTEP_SIM_PARAMS(.rule = params->rule, .rules_dir = params->rules_dir),
                       NULL, &setup, err);
    if (!strchr(params->rule, ':')) problem->domain = sim_as_rule(sim)->problem.domain;
    ok = ok && core_rule_check_domain(problem->rule, &problem->domain, err) &&
         sim_rule_sim_new(problem, options, out, err) &&
         inherit_cells(*out, sim, params->crop != 0, err);
    sim_setup_free(&setup);
    return ok;
}

static bool succeed_model(gridstep_sim *sim, const gridstep_sim_params *params,
                          const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    if (!sim_has_input(params)) return base_invalid(err, "a model is required");
    base_input in;
    if (!sim_open_input(params, &in, err)) return false;
    const bool ok = sim_model_sim_create(params, &in, options, out, err) &&
                    edit_inherit_fields(sim_as_model(*out), sim_as_model(sim), err);
    base_input_close(&in);
    return ok;
}

/* NULL for the reference. */
static device_context *device_of(gridstep_sim *sim)
{
    if (sim->report.rule) return sim_as_rule(sim)->grid->device;
    backend_fields *fields = sim_as_model(sim)->fields;
    return fields->methods->locate ? fields->methods->locate(fields, 0).ops->device : NULL;
}

bool gridstep_sim_succeed(gridstep_sim *sim, const gridstep_sim_params *params, gridstep_sim **out,
                          gridstep_error *err)
{
    *out = NULL;
    runtime_options options = {.tuning.device = device_of(sim), .warner = sim->warner};
    const bool ok =
        sim_has_cells(sim, err) &&
        runtime_choose(options.tuning.device ? "auto" : "reference", params->strategy, &options,
                       err) &&
        (sim->report.rule ? succeed_rule : succeed_model)(sim, params, &options, out, err);
    return sim_keep_if(ok, out);
}
