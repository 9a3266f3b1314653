/* The mouse: drawing, selecting and panning on the grid, and working the controls. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/viewer/panels/panels.h"
#include "apps/viewer/panels/steering.h"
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
                                        .index = ui->wish.look.field});
    if (ui->echo_count < VIEWER_MAX_ECHOES)
        ui->echoes[ui->echo_count++] = (viewer_echo){stroke, ui->commands_sent};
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
 * the picture tells, so that the worker need not be asked. */
static bool starts_on_ink(const viewer_ui *ui, const int64_t cell[3])
{
    const viewer_look *look = &ui->picture.look;
    if (!ui->facts.states || ui->radius > 0 || look->camera.scale < 1 || !look->subject)
        return false;
    for (size_t i = ui->echo_count; i--;)
        if (memcmp(ui->echoes[i].stroke.to, cell, sizeof ui->drag.cell) == 0)
            return ui->echoes[i].stroke.value == viewer_ui_ink(ui, false);
    int pixel[2];
    for (int axis = 0; axis < 2; axis++) {
        const double at =
            viewer_camera_pixel(&look->camera, axis, cell[axis]) + look->camera.scale / 2;
        if (at < 0 || at >= look->size[axis]) return false;
        pixel[axis] = (int)at;
    }
    const viewer_colour shown =
        viewer_opaque(ui->picture.pixels[pixel[1] * look->size[0] + pixel[0]]);
    return shown == viewer_ui_colour(ui, viewer_ui_ink(ui, false)) &&
           shown != viewer_ui_colour(ui, 0);
}

static void grab_grid(viewer_ui *ui, int button)
{
    viewer_drag *drag = &ui->drag;
    drag->is_on_grid = true;
    drag->tool = button == SDL_BUTTON_LEFT ? ui->tool : VIEWER_HAND;
    if (drag->tool == VIEWER_PEN && SDL_GetModState() & KMOD_SHIFT) drag->tool = VIEWER_ERASER;
    if (drag->tool == VIEWER_SELECTOR && !ui->facts.states) drag->tool = VIEWER_HAND;
    viewer_cell_at(ui, ui->pointer[0], ui->pointer[1], drag->cell);
    drag->value = viewer_ui_ink(ui, drag->tool == VIEWER_ERASER || starts_on_ink(ui, drag->cell));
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

static void turn(viewer_ui *ui, size_t index, double value)
{
    viewer_drag *drag = &ui->drag;
    if (drag->has_acted && value == drag->value) return;
    viewer_ui_send(ui, (viewer_command){VIEWER_DO_TURN, drag->has_acted, .index = index,
                                        .value = drag->value = value});
    drag->has_acted = true;
}

static void slide(viewer_ui *ui)
{
    const viewer_facts *f = &ui->facts;
    const viewer_spot *spot = &ui->drag.spot;
    const size_t index = (size_t)spot->action.number;
    const double share = BASE_CLAMP((ui->pointer[0] - spot->rect.x) / (spot->rect.w - 1.0), 0, 1);
    if (spot->action.kind == VIEWER_SLIDE_KNOB && index < f->knob_count) {
        turn(ui, index, viewer_knob_at(&f->knobs[index], share));
    } else if (spot->action.kind == VIEWER_SLIDE_SLICE) {
        const uint64_t side = f->glance.extent.size[ui->wish.look.slice_axis];
        viewer_set_slice(ui, llround(share * (double)(side - 1)));
    } else if (spot->action.kind == VIEWER_SLIDE_INK) {
        ui->ink = f->states ? fmin(floor(share * (double)f->states), (double)f->states - 1)
                            : f->range[0] + share * (f->range[1] - f->range[0]);
    }
}

/* ---- Events ---- */

void viewer_on_press(viewer_ui *ui, const viewer_kit *kit, const SDL_MouseButtonEvent *event)
{
    if (ui->drag.button) return;
    const viewer_spot *spot = viewer_spot_at(kit, ui->pointer[0], ui->pointer[1]);
    const size_t index = spot ? (size_t)spot->action.number : 0;
    ui->drag = (viewer_drag){event->button};
    if (!spot) {
        if (ui->wish.look.subject) grab_grid(ui, event->button);
    } else if (event->button == SDL_BUTTON_LEFT) {
        ui->drag.spot = *spot;
        viewer_perform(ui, spot->action);
    } else if (spot->action.kind == VIEWER_SLIDE_KNOB && index < ui->facts.knob_count) {
        turn(ui, index, ui->facts.knobs[index].first_value);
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
    else if (ui->drag.spot.action.kind >= VIEWER_SLIDE_KNOB)
        slide(ui);
}

void viewer_on_release(viewer_ui *ui, int button)
{
    if (button == ui->drag.button) ui->drag = (viewer_drag){0};
}

void viewer_on_wheel(viewer_ui *ui, const viewer_kit *kit, int notches)
{
    if (ui->dialog == VIEWER_EXAMPLES) {
        ui->example = BASE_CLAMP(ui->example - notches, 0, viewer_example_count() - 1);
    } else if (viewer_spot_at(kit, ui->pointer[0], ui->pointer[1])) {
        ui->first_knob = BASE_CLAMP(ui->first_knob - notches, 0, ui->hidden_knobs);
    } else if (ui->wish.look.subject) {
        double scale = ui->wish.look.camera.scale;
        for (int i = 0; i < abs(notches); i++) scale = viewer_next_scale(scale, notches > 0);
        viewer_zoom(ui, scale, ui->pointer[0], ui->pointer[1]);
    }
}
