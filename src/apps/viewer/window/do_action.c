/* What each action does, whether a key or a control asked for it. */
#include <math.h>

#include "apps/viewer/panels/navigation.h"
#include "apps/viewer/window/input.h"
#include "base/numbers.h"

static const double radii[] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024};

static void command(viewer_ui *ui, viewer_command_kind kind)
{
    viewer_ui_send(ui, (viewer_command){kind});
    if (kind == VIEWER_DO_STEP || kind == VIEWER_DO_FRAME || kind == VIEWER_DO_RESET)
        ui->is_running = false;
}

static void change_brush(viewer_ui *ui, int by)
{
    int level = 0;
    while (radii[level] < ui->radius) level++;
    ui->radius = radii[BASE_CLAMP(level + by, 0, (int)BASE_COUNT(radii) - 1)];
}

static void keep_range(viewer_ui *ui)
{
    double *range = ui->settings.view.range;
    const bool is_kept = range[0] < range[1];
    if (ui->info.states) return;
    for (int end = 0; end < 2; end++) range[end] = is_kept ? 0 : ui->info.range[end];
}

static void edit_selection(viewer_ui *ui, viewer_command_kind kind)
{
    if (ui->selection.size[0] || kind == VIEWER_DO_COPY)
        viewer_ui_send(ui, (viewer_command){kind, .region = ui->selection});
    else
        viewer_ui_show_note(ui, "Nothing is selected: S selects, and Ctrl+A selects all");
}

static void paste(viewer_ui *ui)
{
    const viewer_rect viewport = ui->viewport;
    const bool is_aimed = viewer_rect_has(viewport, ui->pointer[0], ui->pointer[1]);
    viewer_command order = {VIEWER_DO_PASTE};
    if (ui->settings.view.epoch)
        viewer_cell_at(ui, is_aimed ? ui->pointer[0] : viewport.x + viewport.w / 2,
                       is_aimed ? ui->pointer[1] : viewport.y + viewport.h / 2,
                       order.region.origin);
    char *text = SDL_GetClipboardText();
    if (*text)
        viewer_ui_send_text(ui, order, text);
    else
        viewer_ui_show_note(ui, "The clipboard has no text");
    SDL_free(text);
}

static void open_dialog(viewer_ui *ui, viewer_dialog dialog)
{
    if (dialog == VIEWER_RULE_PROMPT && ui->info.field_count) {
        viewer_ui_show_note(ui, "This is a model: edit its file, and it reloads when saved");
        return;
    }
    ui->dialog = dialog == ui->dialog ? VIEWER_NO_DIALOG : dialog;
    viewer_prompt_begin(&ui->prompt, dialog == VIEWER_RULE_PROMPT ? ui->info.rule : "");
}

static void open_example(viewer_ui *ui, int index)
{
    gridstep_example example;
    if (!gridstep_example_at((size_t)index, &example)) return;
    viewer_ui_send_text(ui, (viewer_command){VIEWER_DO_OPEN}, example.name);
    ui->example = index;
    ui->dialog = VIEWER_NO_DIALOG;
}

static void escape(viewer_ui *ui)
{
    if (ui->dialog)
        ui->dialog = VIEWER_NO_DIALOG;
    else if (ui->selection.size[0])
        ui->selection = (gridstep_region){0};
    else
        ui->is_full_screen = false;
    ui->toasts.count = 0;
}

static void navigate(viewer_ui *ui, viewer_action action)
{
    const viewer_view *view = &ui->settings.view;
    const viewer_rect viewport = ui->viewport;
    const int n = action.number;
    switch (action.kind) {
    case VIEWER_FIT: viewer_fit(ui); break;
    case VIEWER_FOLLOW:
        ui->is_following = !ui->is_following;
        viewer_ui_show_note(ui, ui->is_following ? "Following the pattern" : "No longer following");
        if (ui->is_following) viewer_follow(ui);
        break;
    case VIEWER_ZOOM:
        viewer_zoom(ui, ldexp(view->camera.scale, n), viewport.x + viewport.w / 2,
                    viewport.y + viewport.h / 2);
        break;
    case VIEWER_PAN_X: viewer_pan(ui, n * viewport.h / 10, 0); break;
    case VIEWER_PAN_Y: viewer_pan(ui, 0, n * viewport.h / 10); break;
    case VIEWER_PALETTE: viewer_change_palette(ui, n); break;
    case VIEWER_FIELD: viewer_change_field(ui, n); break;
    case VIEWER_SLICE: viewer_set_slice(ui, view->slice_at + n); break;
    case VIEWER_SLICE_AXIS: viewer_next_slice_axis(ui); break;
    case VIEWER_KEEP_RANGE: keep_range(ui); break;
    default: break;
    }
}

void viewer_do_action(viewer_ui *ui, viewer_action action)
{
    const int n = action.number;
    switch (action.kind) {
    case VIEWER_COMMAND: command(ui, (viewer_command_kind)n); break;
    case VIEWER_RUN:
        ui->is_running = !ui->is_running;
        command(ui, ui->is_running ? VIEWER_DO_RUN : VIEWER_DO_PAUSE);
        break;
    case VIEWER_SPEED: viewer_change_speed(ui, n); break;
    case VIEWER_LINES: ui->settings.view.has_lines = !ui->settings.view.has_lines; break;
    case VIEWER_CARDS: ui->has_cards = !ui->has_cards; break;
    case VIEWER_FULL_SCREEN: ui->is_full_screen = !ui->is_full_screen; break;
    case VIEWER_TOOL: ui->tool = (viewer_tool)n; break;
    case VIEWER_BRUSH: change_brush(ui, n); break;
    case VIEWER_STATE:
        if ((uint64_t)n < ui->info.states) ui->pen_value = n;
        break;
    case VIEWER_SELECT_ALL:
        if (ui->info.states) ui->selection = ui->info.stats.extent;
        break;
    case VIEWER_EDIT_SELECTION: edit_selection(ui, (viewer_command_kind)n); break;
    case VIEWER_PASTE: paste(ui); break;
    case VIEWER_DIALOG: open_dialog(ui, (viewer_dialog)n); break;
    case VIEWER_EXAMPLE: open_example(ui, n); break;
    case VIEWER_ESCAPE: escape(ui); break;
    case VIEWER_QUIT: ui->must_quit = true; break;
    default:
        if (ui->settings.view.epoch) navigate(ui, action);
    }
}
