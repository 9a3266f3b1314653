#include "sim/view.h"

#include <inttypes.h>
#include <math.h>

#include "formats/picture.h"
#include "sim/variables.h"

enum { MAX_RAYS = 4, DEFAULT_WIDTH = 800, DEFAULT_HEIGHT = 600 };

static bool choose_slice(const char *slice, formats_view *view, gridstep_error *err)
{
    const core_model *model = view->state.job.model;
    view->slice_at = view->region.origin[2] + view->region.size[2] / 2;
    if (!slice || formats_shows_volume(view)) return true;
    if (model->axes < 3)
        return base_invalid(err, "params->slice is for a model with three axes, and this has %d",
                            model->axes);
    const bool has_axis = slice[0] >= 'x' && slice[0] <= 'z' && slice[1] == '=';
    const char *at = has_axis ? slice + 2 : "";
    if (!base_scan_signed(&at, INT64_MAX, &view->slice_at) || *at)
        return base_invalid(err, "params->slice: '%s' is not x=N, y=N or z=N", slice);
    view->slice_axis = slice[0] - 'x';
    const int64_t side = model->size[view->slice_axis];
    return (view->slice_at >= 0 && view->slice_at < side) ||
           base_invalid(err, "params->slice: %s is off the grid, where %c runs from 0 to %" PRId64,
                        slice, slice[0], side - 1);
}

static bool check_range(const double range[2], gridstep_error *err)
{
    return (range[0] == 0 && range[1] == 0) ||
           (isfinite(range[0]) && isfinite(range[1]) && range[0] < range[1]) ||
           base_invalid(err, "a range needs two finite numbers, the lower one first");
}

static bool check_for_model(const gridstep_save_params *params, formats_view *view,
                            gridstep_error *err)
{
    const core_model *model = view->state.job.model;
    view->constant_count = params->field ? 0 : model->array_count - model->field_count;
    return sim_find_array(model, params->field, &view->first_field, err) &&
           sim_block_of_array(params->region, model->size, &view->region, err) &&
           choose_slice(params->slice, view, err) && check_range(params->range, err);
}

static bool check_for_rule(const gridstep_save_params *params, formats_view *view,
                           gridstep_error *err)
{
    const bool has_range = params->range[0] != 0 || params->range[1] != 0;
    const char *member = params->field   ? "params->field"
                         : params->slice ? "params->slice"
                                         : "params->range";
    if (params->field || params->slice || has_range)
        return base_invalid(err, "%s is for a model's fields, and a rule has only cells", member);
    return !params->region || sim_block_of_cells(params->region, &view->region, err);
}

static bool check_number(const char *name, double value, double low, double high,
                         gridstep_error *err)
{
    return value == 0 || (value >= low && value <= high) ||
           base_invalid(err, "a view's %s is from %g to %g, not %g", name, low, high, value);
}

static bool check_numbers(const gridstep_view *v, gridstep_error *err)
{
    if (!isfinite(v->azimuth) || !isfinite(v->elevation) || !isfinite(v->orbit) ||
        (v->has_level && !isfinite(v->level)))
        return base_invalid(err, "a view's angles and level must be finite");
    return check_number("zoom", v->zoom, 0.01, 1000, err) &&
           check_number("opacity", v->opacity, 1e-6, 1e6, err) &&
           check_number("shift", v->shift[0], -1000, 1000, err) &&
           check_number("shift", v->shift[1], -1000, 1000, err) &&
           check_number("count of rays", (double)v->rays, 1, MAX_RAYS, err) &&
           check_number("width", (double)v->size[0], 1, PICTURE_LONGEST_SIDE, err) &&
           check_number("height", (double)v->size[1], 1, PICTURE_LONGEST_SIDE, err);
}

static bool choose_volume(const gridstep_sim *sim, const gridstep_view *given, gridstep_view *own,
                          gridstep_error *err)
{
    if (given && !sim_take_struct(given, own, sizeof *own, err)) return false;
    if (own->kind == GRIDSTEP_VIEW_SLICE) return true;
    if (own->kind != GRIDSTEP_VIEW_VOLUME && own->kind != GRIDSTEP_VIEW_SURFACE)
        return base_invalid(err, "there is no kind of view with the number %d", (int)own->kind);
    const int axes = sim->job.model ? sim->job.model->axes : CORE_AXES;
    if (axes < CORE_MAX_AXES)
        return base_invalid(err, "params->view: a %s needs a grid with three axes, and this has %d",
                            own->kind == GRIDSTEP_VIEW_VOLUME ? "volume" : "surface", axes);
    if (!check_numbers(own, err)) return false;
    if (!own->size[1]) own->size[1] = own->size[0] ? own->size[0] : DEFAULT_HEIGHT;
    if (!own->size[0]) own->size[0] = DEFAULT_WIDTH;
    return true;
}

bool sim_view_check(const gridstep_sim *sim, const gridstep_save_params *params, formats_view *view,
                    gridstep_error *err)
{
    const core_block grid = core_job_extent(&sim->job, (core_box){0});
    *view = (formats_view){.state = {.job = sim->job, .step = sim->report.step},
                           .region = grid,
                           .field_count = params->field ? 1 : core_job_fields(&sim->job),
                           .slice_axis = 2,
                           .range = {params->range[0], params->range[1]},
                           .scale = BASE_MAX(params->scale, 1),
                           .logger = sim->logger};
    return choose_volume(sim, params->view, &view->volume, err) &&
           (sim->job.model ? check_for_model : check_for_rule)(params, view, err) &&
           formats_find_palette(params->palette, &view->palette, err);
}

bool sim_view(gridstep_sim *sim, const gridstep_save_params *params, formats_view *view,
              gridstep_error *err)
{
    if (!sim_has_cells(sim, err) || !sim_is_finite(sim, err) ||
        !sim_view_check(sim, params, view, err) || !sim_state(sim, &view->state, err))
        return false;
    if (!params->region) view->region = core_job_extent(&sim->job, view->state.live);
    return true;
}
