/* Moving a rule's cells: to and from a caller's array, into a file, and past another's. */
#include <inttypes.h>

#include "core/compare.h"
#include "sim/cell_pictures.h"
#include "sim/rule_sim.h"

static bool box_of_region(const gridstep_region *region, core_box *box, gridstep_error *err)
{
    if (region->origin[2] != 0 || region->size[2] > 1)
        return base_invalid(err, "a rule's grid has two dimensions, not three");
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const int64_t origin = region->origin[axis];
        if (origin < -2 * CORE_MAX_COORDINATE || origin > 2 * CORE_MAX_COORDINATE)
            return base_invalid(err, "a region must start within 2 * 10^18 of 0");
        if (region->size[axis] > 4 * CORE_MAX_COORDINATE)
            return base_invalid(err, "a region's side is limited to 4 * 10^18 cells");
        box->origin[axis] = origin;
        box->size[axis] = (int64_t)region->size[axis];
    }
    return true;
}

bool gridstep_check_region(const gridstep_region *region, gridstep_error *err)
{
    core_box box;
    return box_of_region(region, &box, err);
}

/* Reading the box costs each tile in it, empty or not, and a transfer for each row of them. */
core_rows sim_rule_rows_within(gridstep_sim *sim, const core_stats *stats, core_box box)
{
    enum { TILES_PER_TRANSFER = 64, MAX_COST = 1 << 15 };
    const core_box shown = core_box_intersect(box, stats->live);
    const double cost = ((double)shown.size[CORE_X] / CORE_TILE_SIDE + TILES_PER_TRANSFER) *
                        ((double)shown.size[CORE_Y] / CORE_TILE_SIDE + 1);
    core_rows rows = sim_rule_rows(sim);
    if (!core_box_contains(box, stats->live) &&
        cost <= (double)BASE_MIN(stats->population, MAX_COST))
        rows.lend = NULL;
    return rows;
}

static bool is_bounded(gridstep_sim *sim)
{
    return !core_box_is_empty(core_domain_extent(&sim_as_rule(sim)->problem.domain, (core_box){0}));
}

static bool box_of_extent(gridstep_sim *sim, core_box *box, gridstep_error *err)
{
    core_stats stats = {0};
    if (!is_bounded(sim) && !sim_rule_stats(sim, &stats, err)) return false;
    *box = core_domain_extent(&sim_as_rule(sim)->problem.domain, stats.live);
    return true;
}

static bool box_of_array(gridstep_sim *sim, const gridstep_region *region, size_t bytes,
                         core_box *box, gridstep_error *err)
{
    if (!(region ? box_of_region(region, box, err) : box_of_extent(sim, box, err))) return false;
    const uint64_t cells =
        base_saturating_mul((uint64_t)box->size[CORE_X], (uint64_t)box->size[CORE_Y]);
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
    core_box box;
    const bool ok = is_rule(sim, &inner) && sim_has_cells(sim, &inner) &&
                    box_of_array(sim, region, bytes, &box, &inner) &&
                    core_array_fill(cells, box, sim_rule_rows(sim), &inner);
    return base_outcome(ok, &inner, err);
}

static bool set_cells(sim_rule_sim *sim, core_array *array, size_t bytes, gridstep_error *err)
{
    if (!core_box_contains(core_domain_extent(&sim->problem.domain, array->box), array->box))
        return base_invalid(err, "the region does not lie on the grid");
    const int states = sim->problem.rule->states;
    for (size_t i = 0; i < bytes; i++)
        if (array->cells[i] >= states)
            return base_invalid(err, "cell %zu is %d, but the rule's states are 0 %s %d", i,
                                array->cells[i], states == 2 ? "and" : "to", states - 1);
    array->planes = core_planes_for(states);
    const core_box box = bytes ? array->box : (core_box){0};
    const bool ok = sim->grid->methods->load(sim->grid, core_array_rows(array), box, err);
    sim->base.lost = !ok;
    return ok;
}

gridstep_status gridstep_sim_set_cells(gridstep_sim *sim, const gridstep_region *region,
                                       const uint8_t *cells, size_t bytes, gridstep_error *err)
{
    gridstep_error inner = {0};
    core_array array = {.cells = cells};
    const bool ok = is_rule(sim, &inner) &&
                    (region || is_bounded(sim) ||
                     base_invalid(&inner, "on an unbounded grid, cells need a region")) &&
                    box_of_array(sim, region, bytes, &array.box, &inner) &&
                    set_cells(sim_as_rule(sim), &array, bytes, &inner);
    return base_outcome(ok, &inner, err);
}

bool sim_rule_check_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                         gridstep_error *err)
{
    const bool has_range = params->range[0] != 0 || params->range[1] != 0;
    const char *option = params->field ? "--field" : params->slice ? "--slice" : "--range";
    if (params->field || params->slice || has_range)
        return base_invalid(err, "%s is for a model's fields, and a rule has only cells", option);
    return formats_find_palette(params->palette, &(const formats_palette *){NULL}, err) &&
           (!params->region || gridstep_check_region(params->region, err)) &&
           (!path || formats_suits_cells(path, sim_as_rule(sim)->problem.rule, err));
}

bool sim_rule_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                   gridstep_error *err)
{
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    core_stats stats;
    if (!sim_rule_check_save(sim, path, params, err) || !sim_rule_stats(sim, &stats, err))
        return false;
    formats_frame frame = {
        .cells = sim_rule_rows(sim),
        .live = stats.live,
        .region = core_domain_extent(&problem->domain, stats.live),
        .rule = problem->rule,
        .domain = problem->domain,
        .step = sim->report.step,
        .scale = BASE_MAX(params->scale, 1),
        .warner = sim->warner,
    };
    return (!params->region || box_of_region(params->region, &frame.region, err)) &&
           formats_find_palette(params->palette, &frame.palette, err) &&
           (base_has_extension(path, ".png") ? sim_save_cells_picture(sim, path, &frame, err)
                                             : formats_save(path, &frame, err));
}

bool sim_rule_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                      gridstep_error *err)
{
    core_stats first, second;
    core_difference found;
    if (!sim_rule_stats(a, &first, err) || !sim_rule_stats(b, &second, err) ||
        !core_compare((core_rows[]){sim_rule_rows(a), sim_rule_rows(b)},
                      (core_box[]){first.live, second.live}, &found, err))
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
