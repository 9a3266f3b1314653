/* The colours of a field's values or of a rule's states. A click on them sets the pen's value. */
#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { HEAD = 22, BAR = 22, FOOT = 18 };

static void draw_bar(viewer_painter *painter, const viewer_ui *ui, viewer_rect area)
{
    const viewer_info *f = &ui->info;
    const int count = f->states ? (int)f->states : GRIDSTEP_COLOURS, line = (int)painter->density;
    const viewer_rect bar = {area.x, area.y + area.h / 4, area.w, area.h - area.h / 2};
    viewer_fill(&painter->canvas, viewer_inset(bar, -line), VIEWER_EDGE);
    for (int x = 0; x < bar.w; x++)
        viewer_fill(&painter->canvas, (viewer_rect){bar.x + x, bar.y, 1, bar.h},
                    viewer_opaque(f->colours[x * count / bar.w]));
    viewer_add_control(painter, area, (viewer_action){VIEWER_SLIDE_PEN_VALUE},
                       "Click to choose what to draw");

    const double pen_value = viewer_ui_pen_value(ui, false);
    const double share = f->states ? (pen_value + 0.5) / count
                                   : (pen_value - f->range[0]) / (f->range[1] - f->range[0]);
    const viewer_point at = {(float)(bar.x + BASE_CLAMP(share, 0.025, 0.975) * bar.w),
                             (float)bar.y + (float)bar.h / 2};
    viewer_line(&painter->canvas, at, at, 19 * painter->density, VIEWER_BAR);
    viewer_line(&painter->canvas, at, at, 16 * painter->density, VIEWER_TEXT);
    viewer_line(&painter->canvas, at, at, 12 * painter->density, viewer_ui_colour(ui, pen_value));
}

static void draw_field(viewer_painter *painter, const viewer_ui *ui, viewer_rect head)
{
    const viewer_view *view = &ui->settings.view;
    const bool is_kept = view->range[0] < view->range[1];
    viewer_button(painter, viewer_take_right(painter, &head, 76),
                  is_kept ? "fixed range" : "auto range", is_kept,
                  (viewer_action){VIEWER_KEEP_RANGE}, "Keep this range, or let it follow (K)");
    if (ui->info.field_count + ui->info.constant_count > 1) {
        viewer_button(painter, viewer_take_right(painter, &head, 22), VIEWER_ICON_RIGHT, false,
                      (viewer_action){VIEWER_FIELD, 1}, "The next field or constant (V)");
        viewer_button(painter, viewer_take_right(painter, &head, 22), VIEWER_ICON_LEFT, false,
                      (viewer_action){VIEWER_FIELD, -1}, "The one before (Shift+V)");
    }
    if (view->field < ui->info.field_count)
        viewer_text(painter, viewer_take_left(painter, &head, 36), "Field",
                    VIEWER_STYLE(VIEWER_DIM));
    viewer_text(painter, head, ui->info.field, VIEWER_STYLE(VIEWER_TEXT, VIEWER_LEFT, VIEWER_BOLD));
}

void viewer_draw_colour_bar(viewer_painter *painter, const viewer_ui *ui, viewer_rect *column)
{
    const viewer_info *f = &ui->info;
    viewer_rect inside;
    if (!viewer_stack_card(painter, column, HEAD + BAR + (f->states ? 0 : FOOT + 2), &inside))
        return;
    const viewer_rect head = viewer_take_top(painter, &inside, HEAD + (f->states ? 0 : 2));
    draw_bar(painter, ui, viewer_take_top(painter, &inside, BAR));
    if (f->states) {
        viewer_text(painter, head, "Drawing state", VIEWER_STYLE(VIEWER_DIM));
        viewer_text(painter, head, base_strf("%g", viewer_ui_pen_value(ui, false)).text,
                    VIEWER_STYLE(VIEWER_TEXT, VIEWER_RIGHT));
        return;
    }
    draw_field(painter, ui, head);
    for (int end = 0; end < 2; end++)
        viewer_text(painter, inside, viewer_end_label(f->range[end], f->range[!end]).text,
                    VIEWER_STYLE(VIEWER_DIM, end ? VIEWER_RIGHT : VIEWER_LEFT));
}
