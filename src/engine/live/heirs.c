/* A simulation that goes on from another, under a new rule or model. */
#include <string.h>

#include "engine/live/live.h"
#include "engine/rules/setup.h"

/* Gives the highest state to every cell that is past it. */
static void lower_states(model_tiles *tiles, unsigned highest)
{
    for (size_t n = 0; n < tiles->count * MODEL_TILE_SIDE; n++) {
        uint64_t *row =
            tiles->words + tiles->tiles[n / MODEL_TILE_SIDE].first_word + n % MODEL_TILE_SIDE;
        uint64_t past = 0;
        for (size_t p = 0; p < (size_t)tiles->planes; p++)
            past = highest >> p & 1 ? past & row[p * MODEL_TILE_SIDE]
                                    : past | row[p * MODEL_TILE_SIDE];
        for (size_t p = 0; p < (size_t)tiles->planes; p++, row += MODEL_TILE_SIDE)
            *row = highest >> p & 1 ? *row | past : *row & ~past;
    }
}

static bool inherit_cells(gridstep_sim *heir, gridstep_sim *old, bool may_crop, gridstep_error *err)
{
    model_census census;
    if (!engine_live_count(old, &census, err)) return false;
    const model_rows cells = engine_rule_rows(old);
    const model_box grid = model_domain_extent(&engine_as_rule(heir)->problem.domain, census.live);
    if (!may_crop && !model_box_contains(grid, census.live))
        return base_invalid(err, "live cells would be off that grid; erase them first, or start "
                                 "with --crop");
    heir->report.step = old->report.step;
    if (heir->report.states >= old->report.states && model_box_contains(grid, census.live))
        return engine_live_load(heir, cells, census.live, err);
    model_tiles tiles = {cells.planes};
    model_box live = model_box_intersect(grid, census.live);
    bool ok = model_tiles_gather(&tiles, cells, live, err);
    model_tiles_clip(&tiles, grid);
    if (heir->report.states < old->report.states)
        lower_states(&tiles, (unsigned)heir->report.states - 1);
    model_tiles_measure(&tiles, &live);
    ok = ok && engine_live_load(heir, model_tiles_rows(&tiles), live, err);
    model_tiles_free(&tiles);
    return ok;
}

static bool succeed_rule(gridstep_sim *sim, const gridstep_sim_params *params,
                         const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    if (!params->rule) return base_invalid(err, "a rule is required");
    engine_setup setup;
    engine_problem *problem = &setup.problem;
    bool ok =
        engine_setup_read(GRIDSTEP_SIM_PARAMS(.rule = params->rule, .rules_dir = params->rules_dir),
                          NULL, &setup, err);
    if (!strchr(params->rule, ':')) problem->domain = engine_as_rule(sim)->problem.domain;
    ok = ok && model_rule_check_domain(problem->rule, &problem->domain, err) &&
         engine_rule_sim_new(problem, choices, out, err) &&
         inherit_cells(*out, sim, params->crop != 0, err);
    engine_setup_free(&setup);
    return ok;
}

static bool succeed_model(gridstep_sim *sim, const gridstep_sim_params *params,
                          const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    if (!engine_has_input(params)) return base_invalid(err, "a model is required");
    base_input in;
    if (!engine_open_input(params, &in, err)) return false;
    const bool ok = engine_model_sim_create(params, &in, choices, out, err) &&
                    engine_inherit_fields(engine_as_model(*out), engine_as_model(sim), err);
    base_input_close(&in);
    return ok;
}

/* NULL for the reference. */
static device_context *device_of(gridstep_sim *sim)
{
    if (sim->report.rule) return engine_as_rule(sim)->grid->device;
    engine_fields *fields = engine_as_model(sim)->fields;
    return fields->methods->locate ? fields->methods->locate(fields, 0).ops->device : NULL;
}

bool gridstep_sim_succeed(gridstep_sim *sim, const gridstep_sim_params *params, gridstep_sim **out,
                          gridstep_error *err)
{
    *out = NULL;
    engine_choices choices = {.tuning.device = device_of(sim), .warner = sim->warner};
    const bool ok =
        engine_sim_has_cells(sim, err) &&
        engine_choose(choices.tuning.device ? "auto" : "reference", params->strategy, &choices,
                      err) &&
        (sim->report.rule ? succeed_rule : succeed_model)(sim, params, &choices, out, err);
    return engine_keep_if(ok, out);
}
