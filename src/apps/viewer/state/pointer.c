/* The mouse on the grid: drawing, selecting and panning. */
#include <SDL.h>
#include <stdlib.h>
#include <string.h>

#include "apps/viewer/regions.h"
#include "apps/viewer/state/input.h"
#include "apps/viewer/state/navigation.h"
#include "apps/viewer/state/selection.h"
#include "base/numbers.h"

/* The share of the colours' range within which a flood takes real values for alike. */
#define FLOOD_TOLERANCE 0.01

static void paint_to(viewer_ui *ui, const int64_t cell[3])
{
    viewer_drag *drag = &ui->drag;
    if (drag->has_acted && memcmp(cell, drag->cell, sizeof drag->cell) == 0) return;
    gridstep_stroke stroke = {.radius = ui->radius, .value = drag->value};
    memcpy(stroke.from, drag->cell, sizeof stroke.from);
    memcpy(stroke.to, cell, sizeof stroke.to);
    viewer_ui_send(ui, (viewer_command){VIEWER_DO_PAINT, drag->has_acted, .stroke = stroke,
                                        .index = ui->settings.view.field});
    if (ui->pending_stroke_count < VIEWER_MAX_PENDING_STROKES)
        ui->pending_strokes[ui->pending_stroke_count++] =
            (viewer_pending_stroke){stroke, ui->commands_sent};
    drag->has_acted = true;
}

static void select_to(viewer_ui *ui, const int64_t cell[3])
{
    viewer_drag *drag = &ui->drag;
    drag->has_acted |= memcmp(cell, drag->start, sizeof drag->start) != 0;
    ui->selection =
        drag->has_acted ? viewer_region_between(drag->start, cell) : (gridstep_region){0};
}

/* As in Golly, a stroke that begins on a cell of the pen's own state erases. The cell's colour in
 * the picture shows that, so that the worker need not be asked. */
static bool starts_on_pen_value(const viewer_ui *ui, const int64_t cell[3])
{
    const viewer_view *view = &ui->picture.view;
    if (!ui->info.states || ui->radius > 0 || view->camera.scale < 1 || !view->epoch) return false;
    for (size_t i = ui->pending_stroke_count; i--;)
        if (memcmp(ui->pending_strokes[i].stroke.to, cell, sizeof ui->drag.cell) == 0)
            return ui->pending_strokes[i].stroke.value == viewer_ui_pen_value(ui, false);
    int pixel[2];
    for (int axis = 0; axis < 2; axis++) {
        const double at =
            viewer_camera_pixel(&view->camera, axis, cell[axis]) + view->camera.scale / 2;
        if (at < 0 || at >= view->size[axis]) return false;
        pixel[axis] = (int)at;
    }
    const uint8_t *shown = ui->picture.pixels[pixel[1] * view->size[0] + pixel[0]];
    return memcmp(shown, viewer_ui_colour(ui, viewer_ui_pen_value(ui, false)), 3) == 0 &&
           memcmp(shown, viewer_ui_colour(ui, 0), 3) != 0;
}

static void cut_to(viewer_ui *ui, const int64_t cell[3])
{
    viewer_view *view = &ui->settings.view;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t last = (int64_t)ui->info.grid.size[axis] - 1;
        view->cut[0][axis] = BASE_CLAMP(ui->drag.start[axis], 0, last);
        view->cut[1][axis] = BASE_CLAMP(cell[axis], 0, last);
    }
    /* A click cuts along the whole row. */
    const int across = viewer_grid_axis(view, 0);
    if (memcmp(cell, ui->drag.start, sizeof ui->drag.start) == 0) {
        view->cut[0][across] = 0;
        view->cut[1][across] = (int64_t)ui->info.grid.size[across] - 1;
    }
    view->has_cut = ui->has_sidebar = true;
}

/* A flood stays in the slice, and in the selection if it begins there. */
static gridstep_region flood_bounds(const viewer_ui *ui)
{
    const viewer_view *view = &ui->settings.view;
    if (viewer_region_has(&ui->selection, ui->drag.cell)) return ui->selection;
    gridstep_region bounds = ui->info.grid;
    bounds.origin[view->slice_axis] = view->slice_at;
    bounds.size[view->slice_axis] = 1;
    return bounds;
}

static void paint_shape(viewer_ui *ui)
{
    const viewer_drag *drag = &ui->drag;
    viewer_command command = {VIEWER_DO_PAINT,
                              .stroke = {.radius = ui->radius, .value = drag->value},
                              .shape = (viewer_shape)(drag->tool - VIEWER_LINE_TOOL),
                              .region = flood_bounds(ui),
                              .index = ui->settings.view.field,
                              .value = FLOOD_TOLERANCE * (ui->info.range[1] - ui->info.range[0])};
    memcpy(command.stroke.from, drag->start, sizeof drag->start);
    memcpy(command.stroke.to, drag->cell, sizeof drag->cell);
    viewer_ui_send(ui, command);
}

/* ---- Events ---- */

void viewer_on_press(viewer_ui *ui, int button)
{
    viewer_drag *drag = &ui->drag;
    if (drag->button || !ui->settings.view.epoch) return;
    if (ui->is_pasting && button == SDL_BUTTON_LEFT) {
        viewer_continue_paste(ui);
        return;
    }
    const bool is_tool = button == SDL_BUTTON_LEFT && !viewer_is_solid(&ui->settings.view);
    *drag = (viewer_drag){button, is_tool ? ui->tool : VIEWER_HAND};
    viewer_cell_at(ui, ui->pointer[0], ui->pointer[1], drag->start);
    memcpy(drag->cell, drag->start, sizeof drag->cell);
    drag->moves_selection =
        drag->tool == VIEWER_SELECTOR && viewer_region_has(&ui->selection, drag->start);
    drag->value = viewer_ui_pen_value(
        ui, drag->tool == VIEWER_ERASER || SDL_GetModState() & KMOD_SHIFT ||
                (drag->tool == VIEWER_PEN && starts_on_pen_value(ui, drag->start)));
    viewer_on_motion(ui, ui->pointer[0], ui->pointer[1]);
}

void viewer_on_motion(viewer_ui *ui, int x, int y)
{
    viewer_drag *drag = &ui->drag;
    const int dx = x - ui->pointer[0], dy = y - ui->pointer[1];
    ui->pointer[0] = x;
    ui->pointer[1] = y;
    if (!drag->button) return;
    int64_t cell[3];
    viewer_cell_at(ui, x, y, cell);
    if (drag->tool <= VIEWER_ERASER)
        paint_to(ui, cell);
    else if (drag->tool == VIEWER_CUT_TOOL)
        cut_to(ui, cell);
    else if (drag->tool == VIEWER_SELECTOR && !drag->moves_selection)
        select_to(ui, cell);
    else if (viewer_is_solid(&ui->settings.view) && drag->button != SDL_BUTTON_LEFT)
        viewer_shift(ui, dx, dy);
    else if (drag->tool == VIEWER_HAND && (dx || dy))
        viewer_pan(ui, -dx, -dy);
    memcpy(drag->cell, cell, sizeof drag->cell);
}

void viewer_on_release(viewer_ui *ui, int button)
{
    const viewer_drag *drag = &ui->drag;
    if (button != drag->button) return;
    const int64_t dx = drag->cell[0] - drag->start[0], dy = drag->cell[1] - drag->start[1];
    if (drag->tool >= VIEWER_LINE_TOOL && drag->tool <= VIEWER_FLOOD_TOOL)
        paint_shape(ui);
    else if (drag->moves_selection && (dx || dy))
        viewer_move_selection(ui, dx, dy);
    else if (drag->moves_selection)
        ui->selection = (gridstep_region){0};
    ui->drag = (viewer_drag){0};
}

void viewer_on_wheel(viewer_ui *ui, int notches)
{
    if (!ui->settings.view.epoch) return;
    double scale = ui->settings.view.camera.scale;
    for (int i = 0; i < abs(notches); i++) scale = viewer_next_scale(scale, notches > 0);
    viewer_zoom(ui, scale, ui->pointer[0], ui->pointer[1]);
}
