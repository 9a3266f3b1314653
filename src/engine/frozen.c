/* A copy on the host of as much of a simulation as some outputs show. It stands in for the original
 * while they are written, so every writer serves both. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/models/model_sim.h"
#include "engine/rules/cell_pictures.h"
#include "engine/rules/rule_sim.h"
#include "formats/ffmpeg.h"
#include "formats/picture.h"
#include "model/bitmap.h"

#define LARGEST_COPY 0x1p29

static bool is_affordable(double bytes)
{
    return bytes <= LARGEST_COPY && base_memory_has(8 * bytes);
}

static bool is_picture(const char *path)
{
    return base_has_extension(path, ".png") || ffmpeg_suits(path);
}

/* Whether this is a picture that the device should shrink, which a copy would stand in the way of.
 */
static bool needs_original(const gridstep_output *output, model_box region, double cells)
{
    const int64_t longest = BASE_MAX(region.size[MODEL_X], region.size[MODEL_Y]);
    return is_picture(output->path) &&
           engine_is_worth_shooting(cells,
                                    ffmpeg_suits(output->path) || longest > PICTURE_LONGEST_SIDE);
}

/* ---- Rules ---- */

typedef struct {
    engine_grid base;
    model_census census;
    model_bitmap bitmap; /* of a bounded grid */
    model_tiles tiles;   /* of any other */
} frozen_grid;

static bool grid_census(engine_grid *grid, model_census *census, gridstep_error *err)
{
    (void)err;
    *census = ((frozen_grid *)grid)->census;
    return true;
}

static model_rows grid_rows(engine_grid *grid)
{
    frozen_grid *own = (frozen_grid *)grid;
    return own->bitmap.words ? model_bitmap_rows(&own->bitmap) : model_tiles_rows(&own->tiles);
}

static void destroy_grid(engine_grid *grid)
{
    model_bitmap_free(&((frozen_grid *)grid)->bitmap);
    model_tiles_free(&((frozen_grid *)grid)->tiles);
    free(grid);
}

static model_box box_shown(model_box grid, const gridstep_output *outputs, size_t count)
{
    model_box box = {0};
    for (const gridstep_output *o = outputs; o < outputs + count; o++) {
        if (!o->params->region || !(is_picture(o->path) || base_has_extension(o->path, ".npy")))
            return grid;
        box = model_box_union(box, model_box_intersect(grid, engine_box_of(o->params->region)));
    }
    return box;
}

/* No fewer than the tiles in the box take. */
static double tile_bytes(model_box box, uint64_t population, int planes)
{
    const double columns = (double)box.size[MODEL_X] / MODEL_TILE_SIDE + 2;
    const double rows = (double)box.size[MODEL_Y] / MODEL_TILE_SIDE + 2;
    return BASE_MIN(columns * rows, (double)population) * planes * MODEL_TILE_SIDE * 8;
}

static bool freeze_rule(gridstep_sim *sim, const gridstep_output *outputs, size_t count,
                        const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    static const engine_grid_methods methods = {
        .census = grid_census, .rows = grid_rows, .destroy = destroy_grid};
    const engine_problem *problem = &engine_as_rule(sim)->problem;
    model_census census;
    if (!engine_rule_census(sim, &census, err)) return false;
    const bool is_finite = model_domain_is_finite(&problem->domain);
    const model_box extent = model_domain_extent(&problem->domain, census.live);
    for (const gridstep_output *o = outputs; o < outputs + count; o++) {
        const model_box region = o->params->region ? engine_box_of(o->params->region) : extent;
        if (needs_original(o, region, engine_cells_within(&census, region))) return true;
    }
    const model_box box = box_shown(extent, outputs, count);
    const model_rows cells = engine_rule_rows_within(sim, &census, box);
    const model_box gathered = cells.lend ? census.live : model_box_intersect(box, census.live);
    if (!is_affordable(is_finite ? model_bitmap_bytes(box, cells.planes)
                                 : tile_bytes(gathered, census.population, cells.planes)))
        return true;
    if (!engine_rule_sim_begin(problem, choices, out, err)) return false;
    frozen_grid *grid = malloc(sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    *grid = (frozen_grid){{&methods}, census, .tiles.planes = cells.planes};
    engine_as_rule(*out)->grid = &grid->base;
    return is_finite ? model_bitmap_copy(&grid->bitmap, cells, box, err)
                     : model_tiles_gather(&grid->tiles, cells, gathered, err);
}

/* ---- Models ---- */

/* The values of an array from `first` up to `end`, in C order. */
typedef struct {
    int64_t first, end;
    char *values;
    model_field_census census; /* for a snapshot */
} part;

typedef struct {
    engine_fields base;
    size_t item_size;
    part parts[MODEL_MOST_ARRAYS];
} frozen_fields;

static bool read_part(engine_fields *fields, int array, int64_t first, int64_t count, void *values,
                      gridstep_error *err)
{
    const frozen_fields *own = (const frozen_fields *)fields;
    const part *p = &own->parts[array];
    if (first < p->first || first + count > p->end)
        return base_invalid(err, "that part of the simulation was not copied");
    memcpy(values, p->values + (size_t)(first - p->first) * own->item_size,
           (size_t)count * own->item_size);
    return true;
}

static bool field_census(engine_fields *fields, int field, model_field_census *census,
                         gridstep_error *err)
{
    (void)err;
    *census = ((frozen_fields *)fields)->parts[field].census;
    return true;
}

static void destroy_fields(engine_fields *fields)
{
    for (int i = 0; i < MODEL_MOST_ARRAYS; i++) free(((frozen_fields *)fields)->parts[i].values);
    free(fields);
}

static void widen_parts(const formats_view *view, const char *path, part *parts)
{
    const model_block block = is_picture(path) ? formats_plane_of(view) : view->region;
    int64_t first = 0, last = 0;
    for (int axis = MODEL_MOST_AXES; axis--;) {
        first = first * view->size[axis] + block.origin[axis];
        last = last * view->size[axis] + block.origin[axis] + block.size[axis] - 1;
    }
    const int fields = base_has_extension(path, ".vti") ? view->field_count : 1;
    for (part *p = parts + view->first_field; p < parts + view->first_field + fields; p++)
        *p = (part){p->end ? BASE_MIN(p->first, first) : first, BASE_MAX(p->end, last + 1)};
}

static bool copy_parts(engine_model_sim *sim, frozen_fields *to, bool is_whole, gridstep_error *err)
{
    engine_fields *from = sim->fields;
    for (int i = 0; i < sim->model->array_count; i++) {
        part *p = &to->parts[i];
        if (!p->end) continue;
        p->values = malloc((size_t)(p->end - p->first) * to->item_size);
        if (!p->values) return base_out_of_memory(err);
        if (!from->methods->read(from, i, p->first, p->end - p->first, p->values, err) ||
            (is_whole && i < sim->model->field_count &&
             !from->methods->census(from, i, &p->census, err)))
            return false;
    }
    return true;
}

static bool freeze_model(gridstep_sim *base, const gridstep_output *outputs, size_t count,
                         const engine_choices *choices, gridstep_sim **out, gridstep_error *err)
{
    static const engine_fields_methods methods = {
        .read = read_part, .census = field_census, .destroy = destroy_fields};
    engine_model_sim *sim = engine_as_model(base);
    frozen_fields plan = {{&methods}, model_type_size(sim->model->type)};
    bool is_whole = false;
    for (size_t i = 0; i < count; i++) {
        is_whole |= gridstep_is_snapshot(outputs[i].path);
        formats_view view;
        if (!engine_model_view(sim, outputs[i].params, &view, err)) return false;
        const model_box shown = formats_plane_box(&view);
        if (needs_original(&outputs[i], shown, model_box_area(shown))) return true;
        widen_parts(&view, outputs[i].path, plan.parts);
    }
    double bytes = 0;
    for (int i = 0; i < sim->model->array_count; i++) {
        if (is_whole) plan.parts[i] = (part){0, model_array_cells(sim->model, i)};
        bytes += (double)(plan.parts[i].end - plan.parts[i].first) * (double)plan.item_size;
    }
    if (!is_affordable(bytes)) return true;
    if (!engine_model_is_finite(sim, err) || !engine_model_sim_new(choices, out, err)) return false;
    engine_model_sim *copy = engine_as_model(*out);
    copy->model = model_stencil_variant(sim->model);
    copy->problem = (engine_model_problem){copy->model, sim->problem.seed};
    frozen_fields *fields = copy->model ? malloc(sizeof *fields) : NULL;
    if (!fields) return base_out_of_memory(err);
    *fields = plan;
    copy->fields = &fields->base;
    return copy_parts(sim, fields, is_whole, err);
}

/* ---- Both ---- */

bool gridstep_sim_freeze(gridstep_sim *sim, const gridstep_output *outputs, size_t count,
                         gridstep_sim **out, gridstep_error *err)
{
    *out = NULL;
    const engine_choices choices = {"reference", .warner = sim->warner};
    gridstep_error cause = {0};
    if (engine_sim_has_cells(sim, &cause) && (sim->report.rule ? freeze_rule : freeze_model)(
                                                 sim, outputs, count, &choices, out, &cause)) {
        if (*out) (*out)->report = sim->report;
        return true;
    }
    gridstep_sim_destroy(*out);
    *out = NULL;
    if (cause.status == GRIDSTEP_NO_MEMORY) gridstep_error_clear(&cause);
    return base_outcome(!cause.status, &cause, err) == GRIDSTEP_OK;
}
