/* A copy on the host of as much of a simulation as some outputs show. It stands in for the original
 * while they are written, so every writer serves both. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "core/bitmap.h"
#include "formats/ffmpeg.h"
#include "formats/picture.h"
#include "sim/cell_pictures.h"
#include "sim/model_sim.h"
#include "sim/rule_sim.h"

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
static bool needs_original(const gridstep_output *output, core_box region, double cells)
{
    const int64_t longest = BASE_MAX(region.size[CORE_X], region.size[CORE_Y]);
    return is_picture(output->path) &&
           sim_is_worth_shooting(cells,
                                 ffmpeg_suits(output->path) || longest > PICTURE_LONGEST_SIDE);
}

/* ---- Rules ---- */

typedef struct {
    backend_grid base;
    core_stats stats;
    core_bitmap bitmap; /* of a bounded grid */
    core_tiles tiles;   /* of any other */
} frozen_grid;

static bool grid_census(backend_grid *grid, core_stats *stats, gridstep_error *err)
{
    (void)err;
    *stats = ((frozen_grid *)grid)->stats;
    return true;
}

static core_rows grid_rows(backend_grid *grid)
{
    frozen_grid *own = (frozen_grid *)grid;
    return own->bitmap.words ? core_bitmap_rows(&own->bitmap) : core_tiles_rows(&own->tiles);
}

static void destroy_grid(backend_grid *grid)
{
    core_bitmap_free(&((frozen_grid *)grid)->bitmap);
    core_tiles_free(&((frozen_grid *)grid)->tiles);
    free(grid);
}

static core_box box_shown(core_box grid, const gridstep_output *outputs, size_t count)
{
    core_box box = {0};
    for (const gridstep_output *o = outputs; o < outputs + count; o++) {
        if (!o->params->region || !(is_picture(o->path) || base_has_extension(o->path, ".npy")))
            return grid;
        box = core_box_union(box, core_box_intersect(grid, sim_box_of(o->params->region)));
    }
    return box;
}

/* No fewer than the tiles in the box take. */
static double tile_bytes(core_box box, uint64_t population, int planes)
{
    const double columns = (double)box.size[CORE_X] / CORE_TILE_SIDE + 2;
    const double rows = (double)box.size[CORE_Y] / CORE_TILE_SIDE + 2;
    return BASE_MIN(columns * rows, (double)population) * planes * CORE_TILE_SIDE * 8;
}

static bool freeze_rule(gridstep_sim *sim, const gridstep_output *outputs, size_t count,
                        const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    static const backend_grid_methods methods = {
        .stats = grid_census, .rows = grid_rows, .destroy = destroy_grid};
    const backend_problem *problem = &sim_as_rule(sim)->problem;
    core_stats stats;
    if (!sim_rule_stats(sim, &stats, err)) return false;
    const bool is_finite = core_domain_is_finite(&problem->domain);
    const core_box extent = core_domain_extent(&problem->domain, stats.live);
    for (const gridstep_output *o = outputs; o < outputs + count; o++) {
        const core_box region = o->params->region ? sim_box_of(o->params->region) : extent;
        if (needs_original(o, region, sim_cells_within(&stats, region))) return true;
    }
    const core_box box = box_shown(extent, outputs, count);
    const core_rows cells = sim_rule_rows_within(sim, &stats, box);
    const core_box gathered = cells.lend ? stats.live : core_box_intersect(box, stats.live);
    if (!is_affordable(is_finite ? core_bitmap_bytes(box, cells.planes)
                                 : tile_bytes(gathered, stats.population, cells.planes)))
        return true;
    if (!sim_rule_sim_begin(problem, options, out, err)) return false;
    frozen_grid *grid = malloc(sizeof *grid);
    if (!grid) return base_out_of_memory(err);
    *grid = (frozen_grid){{&methods}, stats, .tiles.planes = cells.planes};
    sim_as_rule(*out)->grid = &grid->base;
    return is_finite ? core_bitmap_copy(&grid->bitmap, cells, box, err)
                     : core_tiles_gather(&grid->tiles, cells, gathered, err);
}

/* ---- Models ---- */

/* The values of an array from `first` up to `end`, in C order. */
typedef struct {
    int64_t first, end;
    char *values;
    core_field_stats stats; /* for a snapshot */
} part;

typedef struct {
    backend_fields base;
    size_t item_size;
    part parts[CORE_MAX_ARRAYS];
} frozen_fields;

static bool read_part(backend_fields *fields, int array, int64_t first, int64_t count, void *values,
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

static bool field_census(backend_fields *fields, int field, core_field_stats *stats,
                         gridstep_error *err)
{
    (void)err;
    *stats = ((frozen_fields *)fields)->parts[field].stats;
    return true;
}

static void destroy_fields(backend_fields *fields)
{
    for (int i = 0; i < CORE_MAX_ARRAYS; i++) free(((frozen_fields *)fields)->parts[i].values);
    free(fields);
}

static void widen_parts(const formats_view *view, const char *path, part *parts)
{
    const core_block block = is_picture(path) ? formats_plane_of(view) : view->region;
    int64_t first = 0, last = 0;
    for (int axis = CORE_MAX_AXES; axis--;) {
        first = first * view->size[axis] + block.origin[axis];
        last = last * view->size[axis] + block.origin[axis] + block.size[axis] - 1;
    }
    const int fields = base_has_extension(path, ".vti") ? view->field_count : 1;
    for (part *p = parts + view->first_field; p < parts + view->first_field + fields; p++)
        *p = (part){p->end ? BASE_MIN(p->first, first) : first, BASE_MAX(p->end, last + 1)};
}

static bool copy_parts(sim_model_sim *sim, frozen_fields *to, bool is_whole, gridstep_error *err)
{
    backend_fields *from = sim->fields;
    for (int i = 0; i < sim->model->array_count; i++) {
        part *p = &to->parts[i];
        if (!p->end) continue;
        p->values = malloc((size_t)(p->end - p->first) * to->item_size);
        if (!p->values) return base_out_of_memory(err);
        if (!from->methods->read(from, i, p->first, p->end - p->first, p->values, err) ||
            (is_whole && i < sim->model->field_count &&
             !from->methods->stats(from, i, &p->stats, err)))
            return false;
    }
    return true;
}

static bool freeze_model(gridstep_sim *base, const gridstep_output *outputs, size_t count,
                         const runtime_options *options, gridstep_sim **out, gridstep_error *err)
{
    static const backend_fields_methods methods = {
        .read = read_part, .stats = field_census, .destroy = destroy_fields};
    sim_model_sim *sim = sim_as_model(base);
    frozen_fields plan = {{&methods}, core_type_size(sim->model->type)};
    bool is_whole = false;
    for (size_t i = 0; i < count; i++) {
        is_whole |= gridstep_is_snapshot(outputs[i].path);
        formats_view view;
        if (!sim_model_view(sim, outputs[i].params, &view, err)) return false;
        const core_box shown = formats_plane_box(&view);
        if (needs_original(&outputs[i], shown, core_box_area(shown))) return true;
        widen_parts(&view, outputs[i].path, plan.parts);
    }
    double bytes = 0;
    for (int i = 0; i < sim->model->array_count; i++) {
        if (is_whole) plan.parts[i] = (part){0, core_array_cells(sim->model, i)};
        bytes += (double)(plan.parts[i].end - plan.parts[i].first) * (double)plan.item_size;
    }
    if (!is_affordable(bytes)) return true;
    if (!sim_model_is_finite(sim, err) || !sim_model_sim_new(options, out, err)) return false;
    sim_model_sim *copy = sim_as_model(*out);
    copy->model = core_model_variant(sim->model);
    copy->problem = (backend_model_problem){copy->model, sim->problem.seed};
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
    const runtime_options options = {"reference", .warner = sim->warner};
    gridstep_error cause = {0};
    if (sim_has_cells(sim, &cause) && (sim->report.rule ? freeze_rule : freeze_model)(
                                          sim, outputs, count, &options, out, &cause)) {
        if (*out) (*out)->report = sim->report;
        return true;
    }
    gridstep_sim_destroy(*out);
    *out = NULL;
    if (cause.status == GRIDSTEP_NO_MEMORY) gridstep_error_clear(&cause);
    return base_outcome(!cause.status, &cause, err) == GRIDSTEP_OK;
}
