/* Where the panels go, and which lies over which. */
#include <string.h>

#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { TOOLBAR = 40, STATUS = 28, CARDS = 236, MIN_FOR_CARDS = 560 };

viewer_rect viewer_viewport_of(const viewer_painter *painter)
{
    const viewer_rect all = painter->canvas.clip;
    const int top = viewer_px(painter, TOOLBAR);
    return (viewer_rect){0, top, all.w, BASE_MAX(all.h - top - viewer_px(painter, STATUS), 1)};
}

int viewer_cards_width(const viewer_painter *painter)
{
    const bool has_room = painter->canvas.clip.w >= viewer_px(painter, MIN_FOR_CARDS);
    return has_room ? viewer_px(painter, CARDS + VIEWER_GAP) : 0;
}

static void draw_cards(viewer_painter *painter, viewer_ui *ui)
{
    const viewer_info *f = &ui->info;
    viewer_rect area = viewer_inset(ui->viewport, viewer_px(painter, VIEWER_GAP));
    viewer_rect column = viewer_take_right(painter, &area, CARDS);
    viewer_draw_plot(painter, &ui->plot, f->states ? NULL : f->field, &column);
    if (f->states != 2) viewer_draw_colour_bar(painter, ui, &column);
    if (f->axes == 3) viewer_draw_slice(painter, ui, &column);
    viewer_draw_scalar_plots(painter, &ui->scalars, f, viewer_parameters_height(f), &column);
    viewer_draw_parameters(painter, ui, &column);
}

static void draw_dialog(viewer_painter *painter, const viewer_ui *ui)
{
    switch (ui->dialog) {
    case VIEWER_HELP: viewer_draw_help(painter); break;
    case VIEWER_EXAMPLES: viewer_draw_examples(painter, ui); break;
    case VIEWER_RULE_PROMPT:
        viewer_draw_prompt(painter, &ui->prompt, "Rule",
                           "Such as B36/S23, 345/2/4, WireWorld, or a .rule file");
        break;
    case VIEWER_OPEN_PROMPT:
        viewer_draw_prompt(painter, &ui->prompt, "Open",
                           "A pattern, model or snapshot. Dropping it on the window works too");
        break;
    default: break;
    }
}

static void draw_tip(viewer_painter *painter, const viewer_ui *ui)
{
    const viewer_control *control = viewer_control_at(painter, ui->pointer[0], ui->pointer[1]);
    if (!control || !control->tip || ui->drag.button) return;
    const int gap = viewer_px(painter, VIEWER_GAP);
    const int width = viewer_text_width(painter, VIEWER_PLAIN, control->tip) + 2 * gap;
    const int x = control->rect.x + (control->rect.w - width) / 2;
    const viewer_rect tip = {BASE_MAX(BASE_MIN(x, painter->canvas.clip.w - gap - width), gap),
                             control->rect.y + control->rect.h + gap, width,
                             viewer_px(painter, 24)};
    viewer_fill_round(&painter->canvas, tip, viewer_px(painter, 6), VIEWER_EDGE);
    viewer_text(painter, tip, control->tip, VIEWER_STYLE(VIEWER_TEXT, VIEWER_CENTRE));
}

void viewer_draw_all(viewer_painter *painter, viewer_ui *ui, double now)
{
    const viewer_rect all = painter->canvas.clip, viewport = ui->viewport;
    const int below = viewport.y + viewport.h;
    /* Nothing lights up under a dialog. */
    for (int axis = 0; axis < 2; axis++)
        painter->pointer[axis] = ui->dialog ? -1 : ui->pointer[axis];
    viewer_draw_scene(painter, ui);
    if (ui->cards_width && ui->picture.view.epoch) draw_cards(painter, ui);
    viewer_draw_toolbar(painter, ui, (viewer_rect){0, 0, all.w, viewport.y});
    viewer_draw_status(painter, ui, (viewer_rect){0, below, all.w, all.h - below}, now);
    memcpy(painter->pointer, ui->pointer, sizeof painter->pointer);
    draw_dialog(painter, ui);
    if (!viewer_control_at(painter, ui->pointer[0], ui->pointer[1])) viewer_draw_brush(painter, ui);
    viewer_draw_toasts(painter, &ui->toasts, viewport, ui->info.error_text,
                       ui->info.is_not_finite
                           ? "Ctrl+R starts again, and Ctrl+Z undoes the last change"
                           : "The old model goes on until the file is saved again");
    draw_tip(painter, ui);
}
