/* The mouse: drawing, selecting and panning on the grid, and working the controls. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/viewer/panels/navigation.h"
#include "apps/viewer/panels/panels.h"
#include "apps/viewer/window/input.h"
#include "base/numbers.h"

/* ---- On the grid ---- */

static void paint_to(viewer_ui *ui, const int64_t cell[3])
{
    viewer_drag *drag = &ui->drag;
    if (drag->has_acted && memcmp(cell, drag->cell, sizeof drag->cell) == 0) return;
    gridstep_stroke stroke = {.radius = ui->radius, .value = drag->value};
    memcpy(stroke.from, drag->cell, sizeof stroke.from);
    memcpy(stroke.to, cell, sizeof stroke.to);
    memcpy(drag->cell, cell, sizeof drag->cell);
    viewer_ui_send(ui, (viewer_command){VIEWER_DO_PAINT, drag->has_acted, stroke,
                                        .index = ui->settings.view.field});
    if (ui->pending_stroke_count < VIEWER_MAX_PENDING_STROKES)
        ui->pending_strokes[ui->pending_stroke_count++] =
            (viewer_pending_stroke){stroke, ui->commands_sent};
    drag->has_acted = true;
}

static void select_to(viewer_ui *ui, const int64_t cell[3])
{
    const int64_t *from = ui->drag.cell;
    ui->drag.has_acted |= memcmp(cell, from, sizeof ui->drag.cell) != 0;
    ui->selection = (gridstep_region){0};
    for (int axis = 0; ui->drag.has_acted && axis < 2; axis++) {
        ui->selection.origin[axis] = BASE_MIN(from[axis], cell[axis]);
        ui->selection.size[axis] = (uint64_t)llabs(from[axis] - cell[axis]) + 1;
    }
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
    const viewer_colour shown =
        viewer_opaque(ui->picture.pixels[pixel[1] * view->size[0] + pixel[0]]);
    return shown == viewer_ui_colour(ui, viewer_ui_pen_value(ui, false)) &&
           shown != viewer_ui_colour(ui, 0);
}

static void grab_grid(viewer_ui *ui, int button)
{
    viewer_drag *drag = &ui->drag;
    drag->is_on_grid = true;
    drag->tool = button == SDL_BUTTON_LEFT ? ui->tool : VIEWER_HAND;
    if (drag->tool == VIEWER_PEN && SDL_GetModState() & KMOD_SHIFT) drag->tool = VIEWER_ERASER;
    if (drag->tool == VIEWER_SELECTOR && !ui->info.states) drag->tool = VIEWER_HAND;
    viewer_cell_at(ui, ui->pointer[0], ui->pointer[1], drag->cell);
    drag->value =
        viewer_ui_pen_value(ui, drag->tool == VIEWER_ERASER || starts_on_pen_value(ui, drag->cell));
}

static void drag_on_grid(viewer_ui *ui, int dx, int dy)
{
    int64_t cell[3];
    viewer_cell_at(ui, ui->pointer[0], ui->pointer[1], cell);
    if (ui->drag.tool == VIEWER_SELECTOR)
        select_to(ui, cell);
    else if (ui->drag.tool != VIEWER_HAND)
        paint_to(ui, cell);
    else if (dx || dy)
        viewer_pan(ui, -dx, -dy);
}

/* ---- On a slider ---- */

static void slide_parameter(viewer_ui *ui, size_t index, double value)
{
    viewer_drag *drag = &ui->drag;
    if (drag->has_acted && value == drag->value) return;
    viewer_ui_send(ui, (viewer_command){VIEWER_DO_SET_PARAMETER, drag->has_acted, .index = index,
                                        .value = drag->value = value});
    drag->has_acted = true;
}

static void slide(viewer_ui *ui)
{
    const viewer_info *f = &ui->info;
    const viewer_control *control = &ui->drag.control;
    const size_t index = (size_t)control->action.number;
    const double share =
        BASE_CLAMP((ui->pointer[0] - control->rect.x) / (control->rect.w - 1.0), 0, 1);
    if (control->action.kind == VIEWER_SLIDE_PARAMETER && index < f->parameter_count) {
        slide_parameter(ui, index, viewer_parameter_at(&f->parameters[index], share));
    } else if (control->action.kind == VIEWER_SLIDE_SLICE) {
        const uint64_t side = f->stats.extent.size[ui->settings.view.slice_axis];
        viewer_set_slice(ui, llround(share * (double)(side - 1)));
    } else if (control->action.kind == VIEWER_SLIDE_PEN_VALUE) {
        ui->pen_value = f->states ? fmin(floor(share * (double)f->states), (double)f->states - 1)
                                  : f->range[0] + share * (f->range[1] - f->range[0]);
    }
}

/* ---- Events ---- */

void viewer_on_press(viewer_ui *ui, const viewer_painter *painter,
                     const SDL_MouseButtonEvent *event)
{
    if (ui->drag.button) return;
    const viewer_control *control = viewer_control_at(painter, ui->pointer[0], ui->pointer[1]);
    const size_t index = control ? (size_t)control->action.number : 0;
    ui->drag = (viewer_drag){event->button};
    if (!control) {
        if (ui->settings.view.epoch) grab_grid(ui, event->button);
    } else if (event->button == SDL_BUTTON_LEFT) {
        ui->drag.control = *control;
        viewer_do_action(ui, control->action);
    } else if (control->action.kind == VIEWER_SLIDE_PARAMETER && index < ui->info.parameter_count) {
        slide_parameter(ui, index, ui->info.parameters[index].first_value);
    }
    viewer_on_motion(ui, ui->pointer[0], ui->pointer[1]);
}

void viewer_on_motion(viewer_ui *ui, int x, int y)
{
    const int dx = x - ui->pointer[0], dy = y - ui->pointer[1];
    ui->pointer[0] = x;
    ui->pointer[1] = y;
    if (ui->drag.is_on_grid)
        drag_on_grid(ui, dx, dy);
    else if (ui->drag.control.action.kind >= VIEWER_SLIDE_PARAMETER)
        slide(ui);
}

void viewer_on_release(viewer_ui *ui, int button)
{
    if (button == ui->drag.button) ui->drag = (viewer_drag){0};
}

void viewer_on_wheel(viewer_ui *ui, const viewer_painter *painter, int notches)
{
    if (ui->dialog == VIEWER_EXAMPLES) {
        ui->example = BASE_CLAMP(ui->example - notches, 0, viewer_example_count() - 1);
    } else if (viewer_control_at(painter, ui->pointer[0], ui->pointer[1])) {
        ui->first_parameter = BASE_CLAMP(ui->first_parameter - notches, 0, ui->hidden_parameters);
    } else if (ui->settings.view.epoch) {
        double scale = ui->settings.view.camera.scale;
        for (int i = 0; i < abs(notches); i++) scale = viewer_next_scale(scale, notches > 0);
        viewer_zoom(ui, scale, ui->pointer[0], ui->pointer[1]);
    }
}
