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
    const bool ok = is_rule(sim, &inner) && box_of_array(region, bytes, &array.box, &inner) &&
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
    return (!params->region || gridstep_check_region(params->region, err)) &&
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
           formats_save(path, &frame, err);
}

typedef struct {
    model_rows sources[2];
    gridstep_difference *difference;
} comparison;

static void note_first(const comparison *c, model_box line, const uint64_t *rows[2], int64_t i)
{
    gridstep_difference *difference = c->difference;
    difference->x = line.origin[MODEL_X] + i;
    difference->y = line.origin[MODEL_Y];
    snprintf(difference->place, sizeof difference->place, "(%" PRId64 ", %" PRId64 ")",
             difference->x, difference->y);
    for (int n = 0; n < 2; n++)
        snprintf(difference->values[n], sizeof difference->values[n], "%u",
                 model_row_state(rows[n], line.size[MODEL_X], c->sources[n].planes, i));
}

/* The two may have different numbers of planes. */
static void compare_row(const comparison *c, model_box line, const uint64_t *rows[2])
{
    const size_t words = model_row_words(line);
    const int planes = BASE_MAX(c->sources[0].planes, c->sources[1].planes);
    for (size_t i = 0; i < words; i++) {
        uint64_t differing = 0;
        for (int p = 0; p < planes; p++) {
            const size_t at = (size_t)p * words + i;
            differing |= (p < c->sources[0].planes ? rows[0][at] : 0) ^
                         (p < c->sources[1].planes ? rows[1][at] : 0);
        }
        if (!differing) continue;
        if (!c->difference->cells)
            note_first(c, line, rows, (int64_t)i * 64 + __builtin_ctzll(differing));
        c->difference->cells += (uint64_t)__builtin_popcountll(differing);
    }
}

static bool compare_band(void *context, model_box band, const uint64_t *rows, gridstep_error *err)
{
    const comparison *c = context;
    const model_rows other = c->sources[1];
    const size_t words = model_row_words(band), height = (size_t)band.size[MODEL_Y];
    uint64_t *others = calloc(words * (size_t)other.planes * height, sizeof *others);
    if (!others) return base_out_of_memory(err);
    const bool ok = other.read(other.holder, band, others, err);
    for (size_t y = 0; ok && y < height; y++, band.origin[MODEL_Y]++)
        compare_row(c, band,
                    (const uint64_t *[]){rows + y * words * (size_t)c->sources[0].planes,
                                         others + y * words * (size_t)other.planes});
    free(others);
    return ok;
}

bool engine_rule_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                         gridstep_error *err)
{
    model_census first, second;
    comparison c = {{engine_rule_rows(a), engine_rule_rows(b)}, difference};
    return engine_rule_census(a, &first, err) && engine_rule_census(b, &second, err) &&
           model_each_band(c.sources[0], model_box_union(first.live, second.live), compare_band, &c,
                           err);
}
