#include "sim/view.h"

#include <inttypes.h>
#include <math.h>

#include "sim/variables.h"

static bool choose_slice(const char *slice, formats_view *view, gridstep_error *err)
{
    const core_model *model = view->state.job.model;
    view->slice_at = view->region.origin[2] + view->region.size[2] / 2;
    if (!slice) return true;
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
    return (sim->job.model ? check_for_model : check_for_rule)(params, view, err) &&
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
