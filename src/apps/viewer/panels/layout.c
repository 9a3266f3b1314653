/* Where the panels go, and which lies over which. */
#include <string.h>

#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { TOOLBAR = 40, STATUS = 28, CARDS = 236, MIN_FOR_CARDS = 560 };

viewer_rect viewer_stage_of(const viewer_kit *kit)
{
    const viewer_rect all = kit->canvas.clip;
    const int top = viewer_px(kit, TOOLBAR);
    return (viewer_rect){0, top, all.w, BASE_MAX(all.h - top - viewer_px(kit, STATUS), 1)};
}

int viewer_cards_width(const viewer_kit *kit)
{
    const bool has_room = kit->canvas.clip.w >= viewer_px(kit, MIN_FOR_CARDS);
    return has_room ? viewer_px(kit, CARDS + VIEWER_GAP) : 0;
}

static void draw_cards(viewer_kit *kit, viewer_ui *ui)
{
    const viewer_facts *f = &ui->facts;
    viewer_rect area = viewer_inset(ui->stage, viewer_px(kit, VIEWER_GAP));
    viewer_rect column = viewer_take_right(kit, &area, CARDS);
    viewer_draw_plot(kit, &ui->plot, f->states ? NULL : f->field, &column);
    if (f->states != 2) viewer_draw_colour_bar(kit, ui, &column);
    if (f->axes == 3) viewer_draw_slice(kit, ui, &column);
    viewer_draw_knobs(kit, ui, &column);
}

static void draw_dialog(viewer_kit *kit, const viewer_ui *ui)
{
    switch (ui->dialog) {
    case VIEWER_HELP: viewer_draw_help(kit); break;
    case VIEWER_EXAMPLES: viewer_draw_examples(kit, ui); break;
    case VIEWER_RULE_PROMPT:
        viewer_draw_prompt(kit, &ui->prompt, "Rule",
                           "Such as B36/S23, 345/2/4, WireWorld, or a .rule file");
        break;
    case VIEWER_OPEN_PROMPT:
        viewer_draw_prompt(kit, &ui->prompt, "Open",
                           "A pattern, model or snapshot. Dropping it on the window works too");
        break;
    default: break;
    }
}

static void draw_tip(viewer_kit *kit, const viewer_ui *ui)
{
    const viewer_spot *spot = viewer_spot_at(kit, ui->pointer[0], ui->pointer[1]);
    if (!spot || !spot->tip || ui->drag.button) return;
    const int gap = viewer_px(kit, VIEWER_GAP);
    const int width = viewer_text_width(kit, VIEWER_PLAIN, spot->tip) + 2 * gap;
    const int x = spot->rect.x + (spot->rect.w - width) / 2;
    const viewer_rect tip = {BASE_MAX(BASE_MIN(x, kit->canvas.clip.w - gap - width), gap),
                             spot->rect.y + spot->rect.h + gap, width, viewer_px(kit, 24)};
    viewer_fill_round(&kit->canvas, tip, viewer_px(kit, 6), VIEWER_EDGE);
    viewer_text(kit, tip, spot->tip, VIEWER_STYLE(VIEWER_TEXT, VIEWER_CENTRE));
}

void viewer_draw_all(viewer_kit *kit, viewer_ui *ui, double now)
{
    const viewer_rect all = kit->canvas.clip, stage = ui->stage;
    const int below = stage.y + stage.h;
    /* Nothing lights up under a dialog. */
    for (int axis = 0; axis < 2; axis++) kit->pointer[axis] = ui->dialog ? -1 : ui->pointer[axis];
    viewer_draw_scene(kit, ui);
    if (ui->cards_width && ui->picture.look.subject) draw_cards(kit, ui);
    viewer_draw_toolbar(kit, ui, (viewer_rect){0, 0, all.w, stage.y});
    viewer_draw_status(kit, ui, (viewer_rect){0, below, all.w, all.h - below}, now);
    memcpy(kit->pointer, ui->pointer, sizeof kit->pointer);
    draw_dialog(kit, ui);
    if (!viewer_spot_at(kit, ui->pointer[0], ui->pointer[1])) viewer_draw_brush(kit, ui);
    viewer_draw_toasts(kit, &ui->toasts, stage, ui->facts.trouble,
                       ui->facts.has_blown_up
                           ? "Ctrl+R starts again, and Ctrl+Z undoes the last change"
                           : "The old model goes on until the file is saved again");
    draw_tip(kit, ui);
}
