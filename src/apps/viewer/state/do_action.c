/* What each action does, whether a key, a menu or a button asked for it. */
#include <math.h>
#include <stdlib.h>

#include "apps/viewer/state/editor.h"
#include "apps/viewer/state/input.h"
#include "apps/viewer/state/menus.h"
#include "apps/viewer/state/navigation.h"
#include "apps/viewer/state/questions.h"
#include "apps/viewer/state/selection.h"
#include "base/numbers.h"

static const double radii[] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024};

static void command(viewer_ui *ui, viewer_command_kind kind)
{
    if (kind == VIEWER_DO_RESET || kind == VIEWER_DO_SOUP) {
        viewer_request(ui, kind, NULL);
        return;
    }
    viewer_ui_send(ui, (viewer_command){kind});
    if (kind >= VIEWER_DO_STEP && kind <= VIEWER_DO_FRAME_BACK) ui->is_running = false;
}

static void run_or_pause(viewer_ui *ui)
{
    if (ui->is_pasting) {
        viewer_continue_paste(ui);
        return;
    }
    ui->is_running = !ui->is_running;
    command(ui, ui->is_running ? VIEWER_DO_RUN : VIEWER_DO_PAUSE);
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
    for (int end = 0; end < 2; end++) range[end] = is_kept ? 0 : ui->info.range[end];
}

static void open_dialog(viewer_ui *ui, viewer_dialog dialog)
{
    const bool is_open = dialog == ui->dialog;
    viewer_answer_question(ui, VIEWER_CANCEL);
    if (!is_open) ui->dialog = dialog;
}

static void escape(viewer_ui *ui)
{
    /* The widgets close their menu, or let go of the keys. */
    if (ui->has_menu || (ui->is_typing && !ui->dialog)) return;
    if (ui->dialog) {
        viewer_answer_question(ui, VIEWER_CANCEL);
    } else if (ui->is_pasting || ui->drag.button) {
        ui->is_pasting = false;
        ui->drag = (viewer_drag){0};
    } else if (ui->info.goal != UINT64_MAX && ui->is_running) {
        run_or_pause(ui);
    } else if (ui->identity) {
        viewer_close_identity(ui);
    } else if (ui->selection.size[0] || ui->settings.view.has_cut) {
        ui->selection = (gridstep_region){0};
        ui->settings.view.has_cut = false;
    } else {
        ui->is_full_screen = false;
    }
    ui->toasts.count = 0;
}

static void save(viewer_ui *ui)
{
    if (ui->dialog && ui->is_typing) return;
    if (ui->editor.has_focus)
        viewer_editor_save(ui);
    else
        command(ui, VIEWER_DO_SAVE);
}

/* These need a document. */
static void edit_or_look(viewer_ui *ui, viewer_action action)
{
    viewer_view *view = &ui->settings.view;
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
    case VIEWER_SLICE_AXIS: viewer_set_slice_axis(ui, (view->slice_axis + 2) % 3); break;
    case VIEWER_SOLID:
        viewer_set_solid(ui, n < 0 ? (view->solid.kind + 1) % 3 : (unsigned)n);
        break;
    case VIEWER_KEEP_RANGE: keep_range(ui); break;
    case VIEWER_ARROWS: viewer_toggle_arrows(ui); break;
    case VIEWER_STATE:
        if ((uint64_t)n < ui->info.states) ui->pen_value = n;
        break;
    case VIEWER_SELECT_ALL: ui->selection = ui->info.stats.extent; break;
    case VIEWER_EDIT_SELECTION: viewer_edit_selection(ui, (viewer_command_kind)n); break;
    case VIEWER_TURN: viewer_turn(ui, (gridstep_turn)n); break;
    case VIEWER_NUDGE_X: viewer_move_selection(ui, n, 0); break;
    case VIEWER_NUDGE_Y: viewer_move_selection(ui, 0, n); break;
    case VIEWER_PASTE: viewer_continue_paste(ui); break;
    case VIEWER_EDITOR: ui->editor.is_open = !ui->editor.is_open; break;
    case VIEWER_SAVE_MODEL: viewer_editor_save(ui); break;
    case VIEWER_RECORD:
        if (ui->is_recording)
            command(ui, VIEWER_DO_RECORD);
        else
            open_dialog(ui, VIEWER_SAVE_FILM_FILE);
        break;
    default: break;
    }
}

static bool applies(viewer_ui *ui, viewer_action action)
{
    const viewer_menu_item *item = viewer_item_for_action(action);
    if (!item || !ui->info.epoch || viewer_item_applies(ui, item)) return true;
    const char *suits = item->flags & VIEWER_FOR_3D      ? "models with three axes"
                        : item->flags & VIEWER_FOR_RULES ? "rules"
                                                         : "models";
    viewer_ui_show_note(ui, "“%s” is for %s", item->label, suits);
    return false;
}

void viewer_do_action(viewer_ui *ui, viewer_action action)
{
    const int n = action.number;
    if (!applies(ui, action)) return;
    switch (action.kind) {
    case VIEWER_COMMAND: command(ui, (viewer_command_kind)n); break;
    case VIEWER_RUN: run_or_pause(ui); break;
    case VIEWER_SPEED: viewer_change_speed(ui, n); break;
    case VIEWER_LINES: ui->settings.view.has_lines = !ui->settings.view.has_lines; break;
    case VIEWER_SIDEBAR: ui->has_sidebar = !ui->has_sidebar; break;
    case VIEWER_FULL_SCREEN: ui->is_full_screen = !ui->is_full_screen; break;
    case VIEWER_TOOL:
        ui->tool = (viewer_tool)n;
        if (n != VIEWER_HAND) viewer_set_solid(ui, GRIDSTEP_VIEW_SLICE);
        break;
    case VIEWER_BRUSH: change_brush(ui, n); break;
    case VIEWER_SAVE: save(ui); break;
    case VIEWER_DIALOG: open_dialog(ui, (viewer_dialog)n); break;
    case VIEWER_ESCAPE: escape(ui); break;
    case VIEWER_QUIT: viewer_request(ui, VIEWER_DO_QUIT, NULL); break;
    default:
        if (ui->settings.view.epoch) edit_or_look(ui, action);
    }
}
