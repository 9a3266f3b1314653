/* The colours of a field's values or of a rule's states. A click on them fills the pen. */
#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { HEAD = 22, BAR = 22, FOOT = 18 };

static void draw_bar(viewer_kit *kit, const viewer_ui *ui, viewer_rect area)
{
    const viewer_facts *f = &ui->facts;
    const int count = f->states ? (int)f->states : GRIDSTEP_COLOURS, line = (int)kit->density;
    const viewer_rect bar = {area.x, area.y + area.h / 4, area.w, area.h - area.h / 2};
    viewer_fill(&kit->canvas, viewer_inset(bar, -line), VIEWER_EDGE);
    for (int x = 0; x < bar.w; x++)
        viewer_fill(&kit->canvas, (viewer_rect){bar.x + x, bar.y, 1, bar.h},
                    viewer_opaque(f->colours[x * count / bar.w]));
    viewer_add_spot(kit, area, (viewer_action){VIEWER_SLIDE_INK}, "Click to choose what to draw");

    const double ink = viewer_ui_ink(ui, false);
    const double share =
        f->states ? (ink + 0.5) / count : (ink - f->range[0]) / (f->range[1] - f->range[0]);
    const viewer_point at = {(float)(bar.x + BASE_CLAMP(share, 0.025, 0.975) * bar.w),
                             (float)bar.y + (float)bar.h / 2};
    viewer_line(&kit->canvas, at, at, 19 * kit->density, VIEWER_BAR);
    viewer_line(&kit->canvas, at, at, 16 * kit->density, VIEWER_TEXT);
    viewer_line(&kit->canvas, at, at, 12 * kit->density, viewer_ui_colour(ui, ink));
}

static void draw_field(viewer_kit *kit, const viewer_ui *ui, viewer_rect head)
{
    const viewer_look *look = &ui->wish.look;
    const bool is_kept = look->range[0] < look->range[1];
    viewer_button(kit, viewer_take_right(kit, &head, 76), is_kept ? "fixed range" : "auto range",
                  is_kept, (viewer_action){VIEWER_KEEP_RANGE},
                  "Keep this range, or let it follow (K)");
    if (ui->facts.field_count > 1) {
        viewer_button(kit, viewer_take_right(kit, &head, 22), VIEWER_ICON_RIGHT, false,
                      (viewer_action){VIEWER_FIELD, 1}, "The next field (V)");
        viewer_button(kit, viewer_take_right(kit, &head, 22), VIEWER_ICON_LEFT, false,
                      (viewer_action){VIEWER_FIELD, -1}, "The field before (Shift+V)");
    }
    viewer_text(kit, viewer_take_left(kit, &head, 36), "Field", VIEWER_STYLE(VIEWER_DIM));
    viewer_text(kit, head, ui->facts.field, VIEWER_STYLE(VIEWER_TEXT, VIEWER_LEFT, VIEWER_BOLD));
}

void viewer_draw_colour_bar(viewer_kit *kit, const viewer_ui *ui, viewer_rect *column)
{
    const viewer_facts *f = &ui->facts;
    viewer_rect inside;
    if (!viewer_stack_card(kit, column, HEAD + BAR + (f->states ? 0 : FOOT + 2), &inside)) return;
    const viewer_rect head = viewer_take_top(kit, &inside, HEAD + (f->states ? 0 : 2));
    draw_bar(kit, ui, viewer_take_top(kit, &inside, BAR));
    if (f->states) {
        viewer_text(kit, head, "Drawing state", VIEWER_STYLE(VIEWER_DIM));
        viewer_text(kit, head, base_label_of("%g", viewer_ui_ink(ui, false)).text,
                    VIEWER_STYLE(VIEWER_TEXT, VIEWER_RIGHT));
        return;
    }
    draw_field(kit, ui, head);
    for (int end = 0; end < 2; end++)
        viewer_text(kit, inside, viewer_end_label(f->range[end], f->range[!end]).text,
                    VIEWER_STYLE(VIEWER_DIM, end ? VIEWER_RIGHT : VIEWER_LEFT));
}
