/* The buttons along the top. What a narrow window has no room for is left to the keys. */
#include <math.h>

#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { ICON = 32, HEIGHT = 28, FOR_MODELS = 4 };

typedef struct {
    const char *label;
    viewer_action action;
    const char *tip;
} item;

static const item tools[] = {
    {VIEWER_ICON_PEN, {VIEWER_TOOL, VIEWER_PEN}, "Draw (D)"},
    {VIEWER_ICON_ERASER, {VIEWER_TOOL, VIEWER_ERASER}, "Erase (X, or Shift and draw)"},
    {VIEWER_ICON_MOVE, {VIEWER_TOOL, VIEWER_HAND}, "Move (M, or drag with the right button)"},
    {VIEWER_ICON_SELECT, {VIEWER_TOOL, VIEWER_SELECTOR}, "Select (S)"},
};

/* From the right, with those for models first. */
static const item words[] = {
    {"Help", {VIEWER_DIALOG, VIEWER_HELP}, "All the keys (?)"},
    {"Examples", {VIEWER_DIALOG, VIEWER_EXAMPLES}, "Open a built-in example (E)"},
    {"Save", {VIEWER_COMMAND, VIEWER_DO_SAVE}, "Write the outputs, or a snapshot (Ctrl+S)"},
    {"Palette", {VIEWER_PALETTE, 1}, "The next palette (P)"},
    {"Soup", {VIEWER_COMMAND, VIEWER_DO_SOUP}, "A new random start (N)"},
    {"Rule", {VIEWER_DIALOG, VIEWER_RULE_PROMPT}, "Type a new rule (R)"},
};

static bool has_room(const viewer_kit *kit, const viewer_rect *row, int units)
{
    return row->w >= viewer_px(kit, units);
}

static void icon(viewer_kit *kit, viewer_rect *row, item it, bool is_on)
{
    if (!has_room(kit, row, ICON)) return;
    viewer_button(kit, viewer_take_left(kit, row, ICON), it.label, is_on, it.action, it.tip);
    viewer_take_left(kit, row, 2);
}

static void divide(viewer_kit *kit, viewer_rect *row)
{
    if (!has_room(kit, row, 13 + ICON)) return;
    viewer_fill(&kit->canvas, viewer_centred(kit, viewer_take_left(kit, row, 13), 1, 18),
                VIEWER_EDGE);
}

/* A label between a minus and a plus. */
static void stepper(viewer_kit *kit, viewer_rect *row, const char *label, int width,
                    viewer_action_kind kind, const char *less, const char *more)
{
    if (!has_room(kit, row, width + 48)) return;
    viewer_button(kit, viewer_take_left(kit, row, 24), VIEWER_ICON_MINUS, false,
                  (viewer_action){kind, -1}, less);
    viewer_text(kit, viewer_take_left(kit, row, width), label,
                VIEWER_STYLE(VIEWER_DIM, VIEWER_CENTRE));
    viewer_button(kit, viewer_take_left(kit, row, 24), "+", false, (viewer_action){kind, 1}, more);
}

static void draw_running(viewer_kit *kit, const viewer_ui *ui, viewer_rect *row)
{
    const double speed = ui->wish.speed;
    icon(kit, row,
         (item){ui->is_running ? VIEWER_ICON_PAUSE : VIEWER_ICON_PLAY,
                {VIEWER_RUN},
                "Run or pause (Return)"},
         ui->is_running);
    icon(kit, row, (item){VIEWER_ICON_STEP, {VIEWER_COMMAND, VIEWER_DO_STEP}, "One step (Space)"},
         false);
    icon(kit, row,
         (item){VIEWER_ICON_RESET, {VIEWER_COMMAND, VIEWER_DO_RESET}, "Back to the start (Ctrl+R)"},
         false);
    divide(kit, row);
    const base_label label = isinf(speed)
                                 ? base_label_of("full speed")
                                 : base_label_of("%s / s", viewer_grouped((uint64_t)speed).text);
    stepper(kit, row, label.text, 76, VIEWER_SPEED, "Slower (-)", "Faster (+), or full speed (*)");
}

static void draw_tools(viewer_kit *kit, const viewer_ui *ui, viewer_rect *row)
{
    for (size_t i = 0; i < BASE_COUNT(tools) - (ui->facts.field_count > 0); i++)
        icon(kit, row, tools[i], tools[i].action.number == (int)ui->tool);
    divide(kit, row);
    stepper(kit, row, base_label_of("brush %g", 2 * ui->radius + 1).text, 76, VIEWER_BRUSH,
            "A smaller brush (,)", "A larger brush (.)");
    divide(kit, row);
    icon(kit, row, (item){VIEWER_ICON_UNDO, {VIEWER_COMMAND, VIEWER_DO_UNDO}, "Undo (Ctrl+Z)"},
         false);
    icon(kit, row, (item){VIEWER_ICON_FIT, {VIEWER_FIT}, "Fit (F), or keep following (T)"},
         ui->is_following);
}

static void word(viewer_kit *kit, viewer_rect *row, item it)
{
    const int units =
        (int)((float)viewer_text_width(kit, VIEWER_PLAIN, it.label) / kit->density) + 20;
    if (has_room(kit, row, units))
        viewer_button(kit, viewer_take_right(kit, row, units), it.label, false, it.action, it.tip);
}

void viewer_draw_toolbar(viewer_kit *kit, const viewer_ui *ui, viewer_rect bar)
{
    const int line = (int)kit->density;
    viewer_fill(&kit->canvas, bar, VIEWER_BAR);
    viewer_fill(&kit->canvas, (viewer_rect){0, bar.h - line, bar.w, line}, VIEWER_EDGE);
    viewer_add_spot(kit, bar, (viewer_action){VIEWER_NOTHING}, NULL);
    viewer_rect row = viewer_inset(bar, (bar.h - viewer_px(kit, HEIGHT)) / 2);
    word(kit, &row, words[0]);
    draw_running(kit, ui, &row);
    divide(kit, &row);
    draw_tools(kit, ui, &row);
    for (size_t i = 1; i < (ui->facts.field_count ? FOR_MODELS : BASE_COUNT(words)); i++)
        word(kit, &row, words[i]);
}
