/* Moving a rule's cells: to and from a caller's array, into a file, and past another's. */
#include <inttypes.h>
#include <stdlib.h>

#include "engine/rule_sim.h"
#include "formats/formats.h"

static bool box_of_region(const gridstep_region *region, model_box *box, gridstep_error *err)
{
    if (!region) return base_invalid(err, "a region is required");
    if (region->origin[2] != 0 || region->size[2] > 1)
        return base_invalid(err, "a rule's grid has two dimensions, not three");
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const int64_t origin = region->origin[axis];
        if (origin < -2 * MODEL_MAX_COORDINATE || origin > 2 * MODEL_MAX_COORDINATE)
            return base_invalid(err, "a region must start within 2 * 10^18 of 0");
        if (region->size[axis] > FAMILIES_MAX_SIDE)
            return base_invalid(err, "a region's side is limited to %" PRId64 " cells",
                                FAMILIES_MAX_SIDE);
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

static bool box_of_array(const gridstep_region *region, size_t bytes, model_box *box,
                         gridstep_error *err)
{
    if (!box_of_region(region, box, err)) return false;
    const uint64_t cells = region->size[MODEL_X] * region->size[MODEL_Y];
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
                    box_of_array(region, bytes, &box, &inner) &&
                    model_array_fill(cells, box, engine_rule_rows(sim), &inner);
    return base_outcome(ok, &inner, err);
}

static bool set_cells(engine_rule_sim *sim, model_array *array, size_t bytes, gridstep_error *err)
{
    if (!model_box_contains(model_domain_extent(&sim->problem.domain, array->box), array->box))
        return base_invalid(err, "the region does not lie on the grid");
    for (size_t i = 0; i < bytes; i++)
        if (array->cells[i] > 1)
            return base_invalid(err, "cell %zu is %d, but the rule's states are 0 and 1", i,
                                array->cells[i]);
    array->planes = model_planes_for(sim->problem.rule->states);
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
    const bool ok = is_rule(sim, &inner) && box_of_array(region, bytes, &array.box, &inner) &&
                    set_cells(engine_as_rule(sim), &array, bytes, &inner);
    return base_outcome(ok, &inner, err);
}

bool engine_rule_check_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                            gridstep_error *err)
{
    (void)sim;
    const bool has_range = params->range[0] != 0 || params->range[1] != 0;
    const char *option = params->field ? "--field" : params->slice ? "--slice" : "--range";
    if (params->field || params->slice || has_range)
        return base_invalid(err, "%s is for a model's fields, and a rule has only cells", option);
    return (!params->region || gridstep_check_region(params->region, err)) &&
           (!path || formats_suits_cells(path, err));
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
           formats_save(path, &frame, err);
}

typedef struct {
    model_rows other;
    gridstep_difference *difference;
} comparison;

static bool compare_band(void *context, model_box band, const uint64_t *rows, gridstep_error *err)
{
    const comparison *c = context;
    gridstep_difference *difference = c->difference;
    const size_t row_words = model_row_words(band), words = row_words * (size_t)band.size[MODEL_Y];
    uint64_t *others = calloc(words, sizeof *others);
    if (!others) return base_out_of_memory(err);
    const bool ok = c->other.read(c->other.holder, band, others, err);
    for (size_t i = 0; ok && i < words; i++) {
        const uint64_t differing = rows[i] ^ others[i];
        if (differing && !difference->cells) {
            const int bit = __builtin_ctzll(differing);
            difference->x = band.origin[MODEL_X] + (int64_t)(i % row_words) * 64 + bit;
            difference->y = band.origin[MODEL_Y] + (int64_t)(i / row_words);
            snprintf(difference->place, sizeof difference->place, "(%" PRId64 ", %" PRId64 ")",
                     difference->x, difference->y);
            difference->values[0][0] = rows[i] >> bit & 1 ? '1' : '0';
            difference->values[1][0] = others[i] >> bit & 1 ? '1' : '0';
        }
        difference->cells += (uint64_t)__builtin_popcountll(differing);
    }
    free(others);
    return ok;
}

bool engine_rule_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                         gridstep_error *err)
{
    model_census first, second;
    return engine_rule_census(a, &first, err) && engine_rule_census(b, &second, err) &&
           model_each_band(engine_rule_rows(a), model_box_union(first.live, second.live),
                           compare_band, &(comparison){engine_rule_rows(b), difference}, err);
}
