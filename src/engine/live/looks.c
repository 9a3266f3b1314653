/* Small facts about a simulation. */
#include <math.h>

#include "engine/live/live.h"
#include "engine/rules/cell_pictures.h"

bool engine_live_is_rule(const gridstep_sim *sim, gridstep_error *err)
{
    return sim->report.rule ? engine_sim_has_cells(sim, err)
                            : base_invalid(err, "a model has fields, not cells");
}

bool engine_live_field(gridstep_sim *sim, const char *name, int *field, gridstep_error *err)
{
    return engine_sim_has_fields(sim, err) &&
           engine_find_field(engine_as_model(sim)->model, name, field, err);
}

bool engine_live_count(gridstep_sim *sim, model_census *census, gridstep_error *err)
{
    engine_grid *grid = engine_as_rule(sim)->grid;
    return (grid->methods->count ? grid->methods->count : grid->methods->census)(grid, census, err);
}

model_box engine_live_grid(gridstep_sim *sim)
{
    return model_domain_extent(&engine_as_rule(sim)->problem.domain, MODEL_REACH);
}

gridstep_shape gridstep_sim_shape(gridstep_sim *sim)
{
    gridstep_shape shape = {.is_bounded = {true, true}};
    if (sim->report.model) {
        for (int axis = 0; axis < MODEL_MOST_AXES; axis++)
            shape.grid.size[axis] = (uint64_t)engine_as_model(sim)->model->size[axis];
        return shape;
    }
    const engine_problem *problem = &engine_as_rule(sim)->problem;
    shape.grid = engine_region_of(engine_live_grid(sim));
    shape.has_colours = problem->rule->has_colours;
    for (int axis = 0; axis < MODEL_AXES; axis++)
        shape.is_bounded[axis] = problem->domain.axes[axis].size != 0;
    return shape;
}

/* ---- Glances ---- */

static bool glance_at_cells(gridstep_sim *sim, gridstep_glance *glance, gridstep_error *err)
{
    model_census census;
    if (!engine_sim_has_cells(sim, err) || !engine_live_count(sim, &census, err)) return false;
    const model_domain *domain = &engine_as_rule(sim)->problem.domain;
    glance->extent = engine_region_of(model_domain_extent(domain, census.live));
    glance->live = engine_region_of(census.live);
    glance->population = census.population;
    return true;
}

bool gridstep_sim_glance(gridstep_sim *sim, const char *field, gridstep_glance *glance,
                         gridstep_error *err)
{
    const gridstep_shape shape = gridstep_sim_shape(sim);
    *glance = (gridstep_glance){shape.grid, {shape.is_bounded[0], shape.is_bounded[1]}};
    if (sim->report.rule) return glance_at_cells(sim, glance, err);
    gridstep_field facts = {sizeof facts};
    if (gridstep_sim_measure_field(sim, field, &facts, err) != GRIDSTEP_OK) return false;
    glance->min = facts.min;
    glance->max = facts.max;
    glance->mean = facts.mean;
    return true;
}

/* It is a picture of one cell, in inks whose red is the state. Reading it instead would bring all
 * the plane's tiles to the host. */
static bool state_at(gridstep_sim *sim, const int64_t cell[3], double *value, gridstep_error *err)
{
    int64_t edges[MODEL_AXES][2] = {{cell[0], cell[0] + 1}, {cell[1], cell[1] + 1}};
    const model_lens lens = {{1, 1}, {edges[MODEL_X], edges[MODEL_Y]}};
    model_inks inks = {0};
    for (model_pixel state = 0; state < MODEL_MOST_STATES; state++) inks.states[state] = state;
    inks.shades[MODEL_DENSITIES] = sim->report.states == 2 ? 1 : MODEL_FULL_STRENGTH;
    model_pixel pixel;
    if (!engine_sim_has_cells(sim, err) ||
        !engine_shoot_cells(sim, &lens, &inks, true, &pixel, err))
        return false;
    *value = model_pixel_part(pixel, 0);
    return true;
}

bool gridstep_sim_value(gridstep_sim *sim, const char *field, const int64_t cell[3], double *value,
                        gridstep_error *err)
{
    const gridstep_region grid = gridstep_sim_shape(sim).grid;
    *value = NAN;
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++)
        if ((uint64_t)cell[axis] - (uint64_t)grid.origin[axis] >= grid.size[axis]) return true;
    if (sim->report.rule) return state_at(sim, cell, value, err);
    const model_stencil *model = engine_as_model(sim)->model;
    const int64_t place = (cell[2] * model->size[1] + cell[1]) * model->size[0] + cell[0];
    int index;
    model_bits bits = 0;
    if (!engine_live_field(sim, field, &index, err) ||
        !engine_fields_read(engine_as_model(sim)->fields, index, place, 1, &bits, err))
        return false;
    *value = model_value_of(model->type, bits);
    return true;
}
