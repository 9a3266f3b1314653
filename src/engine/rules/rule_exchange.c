/* Moving a rule's cells: to and from a caller's array, into a file, and past another's. */
#include <inttypes.h>

#include "engine/rules/cell_pictures.h"
#include "engine/rules/rule_sim.h"
#include "model/compare.h"

static bool box_of_region(const gridstep_region *region, model_box *box, gridstep_error *err)
{
    if (region->origin[2] != 0 || region->size[2] > 1)
        return base_invalid(err, "a rule's grid has two dimensions, not three");
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const int64_t origin = region->origin[axis];
        if (origin < -2 * MODEL_MAX_COORDINATE || origin > 2 * MODEL_MAX_COORDINATE)
            return base_invalid(err, "a region must start within 2 * 10^18 of 0");
        if (region->size[axis] > 4 * MODEL_MAX_COORDINATE)
            return base_invalid(err, "a region's side is limited to 4 * 10^18 cells");
        box->origin[axis] = origin;
        box->size[axis] = (int64_t)region->size[axis];
    }
    return true;
}

bool gridstep_check_region(const gridstep_region *region, gridstep_error *err)
{
    model_box box;
    return box_of_region(region, &box, err);
}

/* Reading the box costs each tile in it, empty or not, and a transfer for each row of them. */
model_rows engine_rule_rows_within(gridstep_sim *sim, const model_census *census, model_box box)
{
    enum { TILES_PER_TRANSFER = 64, MAX_COST = 1 << 15 };
    const model_box shown = model_box_intersect(box, census->live);
    const double cost = ((double)shown.size[MODEL_X] / MODEL_TILE_SIDE + TILES_PER_TRANSFER) *
                        ((double)shown.size[MODEL_Y] / MODEL_TILE_SIDE + 1);
    model_rows rows = engine_rule_rows(sim);
    if (!model_box_contains(box, census->live) &&
        cost <= (double)BASE_MIN(census->population, MAX_COST))
        rows.lend = NULL;
    return rows;
}

static bool is_bounded(gridstep_sim *sim)
{
    return !model_box_is_empty(
        model_domain_extent(&engine_as_rule(sim)->problem.domain, (model_box){0}));
}

static bool box_of_extent(gridstep_sim *sim, model_box *box, gridstep_error *err)
{
    model_census census = {0};
    if (!is_bounded(sim) && !engine_rule_census(sim, &census, err)) return false;
    *box = model_domain_extent(&engine_as_rule(sim)->problem.domain, census.live);
    return true;
}

static bool box_of_array(gridstep_sim *sim, const gridstep_region *region, size_t bytes,
                         model_box *box, gridstep_error *err)
{
    if (!(region ? box_of_region(region, box, err) : box_of_extent(sim, box, err))) return false;
    const uint64_t cells =
        base_saturating_mul((uint64_t)box->size[MODEL_X], (uint64_t)box->size[MODEL_Y]);
    return bytes == cells ||
           base_invalid(err, "the region has %" PRIu64 " cells, but the array %zu", cells, bytes);
}

static bool is_rule(const gridstep_sim *sim, gridstep_error *err)
{
    return sim->report.rule ||
           base_invalid(err, "a model has fields, not cells; get and set them by name");
}

gridstep_status gridstep_sim_get_cells(gridstep_sim *sim, const gridstep_region *region,
                                       uint8_t *cells, size_t bytes, gridstep_error *err)
{
    gridstep_error inner = {0};
    model_box box;
    const bool ok = is_rule(sim, &inner) && engine_sim_has_cells(sim, &inner) &&
                    box_of_array(sim, region, bytes, &box, &inner) &&
                    model_array_fill(cells, box, engine_rule_rows(sim), &inner);
    return base_outcome(ok, &inner, err);
}

static bool set_cells(engine_rule_sim *sim, model_array *array, size_t bytes, gridstep_error *err)
{
    if (!model_box_contains(model_domain_extent(&sim->problem.domain, array->box), array->box))
        return base_invalid(err, "the region does not lie on the grid");
    const int states = sim->problem.rule->states;
    for (size_t i = 0; i < bytes; i++)
        if (array->cells[i] >= states)
            return base_invalid(err, "cell %zu is %d, but the rule's states are 0 %s %d", i,
                                array->cells[i], states == 2 ? "and" : "to", states - 1);
    array->planes = model_planes_for(states);
    const model_box box = bytes ? array->box : (model_box){0};
    const bool ok = sim->grid->methods->load(sim->grid, model_array_rows(array), box, err);
    sim->base.lost = !ok;
    return ok;
}

gridstep_status gridstep_sim_set_cells(gridstep_sim *sim, const gridstep_region *region,
                                       const uint8_t *cells, size_t bytes, gridstep_error *err)
{
    gridstep_error inner = {0};
    model_array array = {.cells = cells};
    const bool ok = is_rule(sim, &inner) &&
                    (region || is_bounded(sim) ||
                     base_invalid(&inner, "on an unbounded grid, cells need a region")) &&
                    box_of_array(sim, region, bytes, &array.box, &inner) &&
                    set_cells(engine_as_rule(sim), &array, bytes, &inner);
    return base_outcome(ok, &inner, err);
}

bool engine_rule_check_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                            gridstep_error *err)
{
    const bool has_range = params->range[0] != 0 || params->range[1] != 0;
    const char *option = params->field ? "--field" : params->slice ? "--slice" : "--range";
    if (params->field || params->slice || has_range)
        return base_invalid(err, "%s is for a model's fields, and a rule has only cells", option);
    return formats_find_palette(params->palette, &(const formats_palette *){NULL}, err) &&
           (!params->region || gridstep_check_region(params->region, err)) &&
           (!path || formats_suits_cells(path, engine_as_rule(sim)->problem.rule, err));
}

bool engine_rule_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                      gridstep_error *err)
{
    const engine_problem *problem = &engine_as_rule(sim)->problem;
    model_census census;
    if (!engine_rule_check_save(sim, path, params, err) || !engine_rule_census(sim, &census, err))
        return false;
    formats_frame frame = {
        .cells = engine_rule_rows(sim),
        .live = census.live,
        .region = model_domain_extent(&problem->domain, census.live),
        .rule = problem->rule,
        .domain = problem->domain,
        .step = sim->report.step,
        .scale = BASE_MAX(params->scale, 1),
        .warner = sim->warner,
    };
    return (!params->region || box_of_region(params->region, &frame.region, err)) &&
           formats_find_palette(params->palette, &frame.palette, err) &&
           (base_has_extension(path, ".png") ? engine_save_cells_picture(sim, path, &frame, err)
                                             : formats_save(path, &frame, err));
}

bool engine_rule_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                         gridstep_error *err)
{
    model_census first, second;
    model_difference found;
    if (!engine_rule_census(a, &first, err) || !engine_rule_census(b, &second, err) ||
        !model_compare((model_rows[]){engine_rule_rows(a), engine_rule_rows(b)},
                       (model_box[]){first.live, second.live}, &found, err))
        return false;
    if (!found.cells) return true;
    difference->cells = found.cells;
    difference->x = found.x;
    difference->y = found.y;
    snprintf(difference->place, sizeof difference->place, "(%" PRId64 ", %" PRId64 ")", found.x,
             found.y);
    for (int i = 0; i < 2; i++)
        snprintf(difference->values[i], sizeof difference->values[i], "%u", found.states[i]);
    return true;
}
