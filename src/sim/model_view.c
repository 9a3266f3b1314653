/* Settles which part of a model's fields a file shows, and saves it. */
#include <inttypes.h>
#include <math.h>

#include "sim/field_pictures.h"
#include "sim/model_sim.h"

static bool choose_region(const gridstep_region *region, formats_view *view, gridstep_error *err)
{
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int64_t side = view->size[axis], origin = region ? region->origin[axis] : 0;
        const bool starts_inside = origin >= 0 && origin < side;
        const uint64_t room = starts_inside ? (uint64_t)(side - origin) : 0;
        const uint64_t size =
            !region || (axis == 2 && !region->size[2]) ? room : region->size[axis];
        if (!size || size > room)
            return base_invalid(
                err, "the region does not lie on the grid, where %c runs from 0 to %" PRId64,
                'x' + axis, side - 1);
        view->region.origin[axis] = origin;
        view->region.size[axis] = (int64_t)size;
    }
    return true;
}

static bool choose_slice(const char *slice, formats_view *view, gridstep_error *err)
{
    view->slice_axis = 2;
    view->slice_at = view->region.origin[2] + view->region.size[2] / 2;
    if (!slice) return true;
    if (view->axes < 3)
        return base_invalid(err, "--slice is for a model with three axes, and this has %d",
                            view->axes);
    const bool has_axis = slice[0] >= 'x' && slice[0] <= 'z' && slice[1] == '=';
    const char *at = has_axis ? slice + 2 : "";
    if (!base_scan_signed(&at, INT64_MAX, &view->slice_at) || *at)
        return base_invalid(err, "--slice: '%s' is not x=N, y=N or z=N", slice);
    view->slice_axis = slice[0] - 'x';
    const int64_t side = view->size[view->slice_axis];
    return (view->slice_at >= 0 && view->slice_at < side) ||
           base_invalid(err, "--slice: %s is off the grid, where %c runs from 0 to %" PRId64, slice,
                        slice[0], side - 1);
}

static bool check_range(const double range[2], gridstep_error *err)
{
    return (range[0] == 0 && range[1] == 0) ||
           (isfinite(range[0]) && isfinite(range[1]) && range[0] < range[1]) ||
           base_invalid(err, "a range needs two finite numbers, the lower one first");
}

bool sim_model_view(sim_model_sim *sim, const gridstep_save_params *params, formats_view *view,
                    gridstep_error *err)
{
    const core_model *model = sim->model;
    *view = (formats_view){
        .read = backend_fields_read,
        .holder = sim->fields,
        .type = model->type,
        .axes = model->axes,
        .size = {model->size[0], model->size[1], model->size[2]},
        .fields = model->arrays,
        .field_count = params->field ? 1 : model->field_count,
        .range = {params->range[0], params->range[1]},
        .scale = BASE_MAX(params->scale, 1),
        .step = sim->base.report.step,
        .warner = sim->base.warner,
    };
    return sim_find_field(model, params->field, &view->first_field, err) &&
           choose_region(params->region, view, err) && choose_slice(params->slice, view, err) &&
           check_range(params->range, err) &&
           formats_find_palette(params->palette, &view->palette, err);
}

bool sim_model_check_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                          gridstep_error *err)
{
    formats_view view;
    return sim_model_view(sim_as_model(sim), params, &view, err) &&
           (!path || formats_suits_fields(path, err));
}

bool sim_model_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                    gridstep_error *err)
{
    formats_view view;
    return sim_model_is_finite(sim_as_model(sim), err) &&
           sim_model_view(sim_as_model(sim), params, &view, err) &&
           (base_has_extension(path, ".png")
                ? sim_save_field_picture(sim_as_model(sim)->fields, path, &view, err)
                : formats_save_fields(path, &view, err));
}
