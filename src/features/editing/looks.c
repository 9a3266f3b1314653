/* Small facts about a simulation. */
#include <math.h>

#include "features/editing/live.h"
#include "sim/cell_pictures.h"

bool edit_live_is_rule(const gridstep_sim *sim, gridstep_error *err)
{
    return sim->report.rule ? sim_has_cells(sim, err)
                            : base_invalid(err, "a model has fields, not cells");
}

bool edit_live_field(gridstep_sim *sim, const char *name, int *field, gridstep_error *err)
{
    return sim_has_fields(sim, err) && sim_find_field(sim_as_model(sim)->model, name, field, err);
}

bool edit_live_count(gridstep_sim *sim, core_stats *stats, gridstep_error *err)
{
    backend_grid *grid = sim_as_rule(sim)->grid;
    return (grid->methods->count ? grid->methods->count : grid->methods->stats)(grid, stats, err);
}

core_box edit_live_grid(gridstep_sim *sim)
{
    return core_domain_extent(&sim_as_rule(sim)->problem.domain, CORE_REACH);
}

gridstep_shape gridstep_sim_shape(gridstep_sim *sim)
{
    gridstep_shape shape = {.is_bounded = {true, true}};
    if (sim->report.model) {
        for (int axis = 0; axis < CORE_MAX_AXES; axis++)
            shape.grid.size[axis] = (uint64_t)sim_as_model(sim)->model->size[axis];
        return shape;
    }
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    shape.grid = sim_region_of(edit_live_grid(sim));
    shape.has_colours = problem->rule->has_colours;
    for (int axis = 0; axis < CORE_AXES; axis++)
        shape.is_bounded[axis] = problem->domain.axes[axis].size != 0;
    return shape;
}

/* ---- Glances ---- */

static bool glance_at_cells(gridstep_sim *sim, gridstep_glance *glance, gridstep_error *err)
{
    core_stats stats;
    if (!sim_has_cells(sim, err) || !edit_live_count(sim, &stats, err)) return false;
    const core_domain *domain = &sim_as_rule(sim)->problem.domain;
    glance->extent = sim_region_of(core_domain_extent(domain, stats.live));
    glance->live = sim_region_of(stats.live);
    glance->population = stats.population;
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

/* It is a picture of one cell, in colours whose red is the state. Reading it instead would bring
 * all the plane's tiles to the host. */
static bool state_at(gridstep_sim *sim, const int64_t cell[3], double *value, gridstep_error *err)
{
    int64_t edges[CORE_AXES][2] = {{cell[0], cell[0] + 1}, {cell[1], cell[1] + 1}};
    const core_sampling sampling = {{1, 1}, {edges[CORE_X], edges[CORE_Y]}};
    core_colours colours = {0};
    for (core_pixel state = 0; state < CORE_MAX_STATES; state++) colours.states[state] = state;
    colours.shades[CORE_DENSITIES] = sim->report.states == 2 ? 1 : CORE_FULL_STRENGTH;
    core_pixel pixel;
    if (!sim_has_cells(sim, err) || !sim_render_cells(sim, &sampling, &colours, true, &pixel, err))
        return false;
    *value = core_pixel_part(pixel, 0);
    return true;
}

bool gridstep_sim_value(gridstep_sim *sim, const char *field, const int64_t cell[3], double *value,
                        gridstep_error *err)
{
    const gridstep_region grid = gridstep_sim_shape(sim).grid;
    *value = NAN;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        if ((uint64_t)cell[axis] - (uint64_t)grid.origin[axis] >= grid.size[axis]) return true;
    if (sim->report.rule) return state_at(sim, cell, value, err);
    const core_model *model = sim_as_model(sim)->model;
    const int64_t place = (cell[2] * model->size[1] + cell[1]) * model->size[0] + cell[0];
    int index;
    core_bits bits = 0;
    if (!edit_live_field(sim, field, &index, err) ||
        !backend_fields_read(sim_as_model(sim)->fields, index, place, 1, &bits, err))
        return false;
    *value = core_value_of(model->type, bits);
    return true;
}
