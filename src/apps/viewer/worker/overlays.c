#include "apps/viewer/worker/overlays.h"

#include <math.h>

#include "apps/cli/handles.h"
#include "apps/viewer/worker/arrays.h"
#include "base/numbers.h"

void viewer_sample_cut(gridstep_sim *sim, viewer_picture *picture)
{
    const viewer_view *view = &picture->view;
    const gridstep_region box = viewer_region_between(view->cut[0], view->cut[1]);
    const uint64_t cells = BASE_MAX(BASE_MAX(box.size[0], box.size[1]), box.size[2]);
    picture->cut_length = view->has_cut ? BASE_MIN(cells, VIEWER_CURVE_POINTS) : 0;
    if (view->has_cut)
        viewer_sample_line(sim, view->field, view->cut[0], view->cut[1], picture->cut_length,
                           picture->cut);
}

/* The arrows stand on the same cells wherever the camera is. */
void viewer_sample_arrows(gridstep_sim *sim, viewer_picture *picture)
{
    const viewer_view *view = &picture->view;
    viewer_arrows *arrows = &picture->arrows;
    arrows->count[0] = arrows->count[1] = 0;
    if (!view->has_arrows || viewer_is_solid(view)) return;
    const int pixels = BASE_MAX(view->arrow_spacing,
                                BASE_MAX(view->size[0], view->size[1]) / (VIEWER_MAX_ARROWS - 1));
    const int64_t pitch = arrows->pitch = (int64_t)ceil(pixels / view->camera.scale);
    for (int axis = 0; axis < 2; axis++) {
        const int64_t side = (int64_t)cli_report_of(sim).grid.size[viewer_grid_axis(view, axis)];
        const int64_t low = BASE_MAX(viewer_camera_cell(&view->camera, axis, 0), 0);
        const int64_t end =
            BASE_MIN(viewer_camera_cell(&view->camera, axis, view->size[axis]) + 1, side);
        const int64_t first = arrows->first[axis] = low - low % pitch + BASE_MIN(pitch, side) / 2;
        arrows->count[axis] =
            (int)BASE_CLAMP((end - first + pitch - 1) / pitch, 0, VIEWER_MAX_ARROWS);
    }
    for (int row = 0; arrows->count[0] && row < arrows->count[1]; row++) {
        int64_t ends[2][3];
        for (int end = 0; end < 2; end++) {
            ends[end][view->slice_axis] = view->slice_at;
            ends[end][viewer_grid_axis(view, 0)] =
                arrows->first[0] + pitch * end * (arrows->count[0] - 1);
            ends[end][viewer_grid_axis(view, 1)] = arrows->first[1] + pitch * row;
        }
        for (int axis = 0; axis < 2; axis++)
            viewer_sample_line(sim, view->arrow_fields[axis], ends[0], ends[1],
                               (size_t)arrows->count[0],
                               arrows->values[axis] + (ptrdiff_t)row * arrows->count[0]);
    }
}
