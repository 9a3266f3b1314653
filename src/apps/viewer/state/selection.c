#include "apps/viewer/state/selection.h"

#include <SDL.h>
#include <stdlib.h>

#include "apps/viewer/regions.h"
#include "apps/viewer/state/navigation.h"

static bool need_selection(viewer_ui *ui)
{
    if (!ui->selection.size[0])
        viewer_ui_show_note(ui, "Nothing is selected: S selects, and Ctrl+A selects all");
    return ui->selection.size[0];
}

void viewer_edit_selection(viewer_ui *ui, viewer_command_kind kind)
{
    if (kind != VIEWER_DO_COPY && kind != VIEWER_DO_IDENTIFY && !need_selection(ui)) return;
    if (kind == VIEWER_DO_IDENTIFY) {
        free(ui->identity);
        ui->identity = strdup("");
    }
    viewer_ui_send(ui, (viewer_command){kind, .region = ui->selection, .value = ui->density});
}

void viewer_close_identity(viewer_ui *ui)
{
    /* Any command ends the search. */
    if (ui->identity && !*ui->identity)
        viewer_ui_send(ui, (viewer_command){ui->is_running ? VIEWER_DO_RUN : VIEWER_DO_PAUSE});
    free(ui->identity);
    ui->identity = NULL;
}

static void move_to(viewer_ui *ui, gridstep_region target, gridstep_turn turn)
{
    const gridstep_region *grid = &ui->info.grid;
    if (viewer_region_holds(grid, &ui->selection) && !viewer_region_holds(grid, &target)) {
        viewer_ui_show_note(ui, "The selection would be off the grid");
        return;
    }
    viewer_ui_send(ui, (viewer_command){VIEWER_DO_MOVE, .region = ui->selection, .turn = turn,
                                        .corner = {target.origin[0], target.origin[1]}});
    ui->selection = target;
}

void viewer_turn(viewer_ui *ui, gridstep_turn turn)
{
    if (ui->is_pasting) {
        viewer_ui_send(ui, (viewer_command){VIEWER_DO_TURN_PASTE, .turn = turn});
        return;
    }
    if (!need_selection(ui)) return;
    const gridstep_region old = ui->selection;
    gridstep_region target = old;
    /* As in Golly, the middle is rounded up and to the left, so that turns come full circle. */
    for (int axis = 0; turn <= GRIDSTEP_ANTICLOCKWISE && axis < 2; axis++) {
        target.size[axis] = old.size[!axis];
        target.origin[axis] += (int64_t)((old.size[axis] - 1) / 2 - (old.size[!axis] - 1) / 2);
    }
    move_to(ui, target, turn);
}

void viewer_move_selection(viewer_ui *ui, int64_t dx, int64_t dy)
{
    gridstep_region target = ui->selection;
    target.origin[0] += dx;
    target.origin[1] += dy;
    if (need_selection(ui) && (dx || dy)) move_to(ui, target, 0);
}

static void paste_place(const viewer_ui *ui, int64_t cell[3])
{
    const viewer_rect viewport = ui->viewport;
    const bool is_aimed = viewer_ui_is_aimed(ui);
    viewer_cell_at(ui, is_aimed ? ui->pointer[0] : viewport.x + viewport.w / 2,
                   is_aimed ? ui->pointer[1] : viewport.y + viewport.h / 2, cell);
}

gridstep_region viewer_paste_region(const viewer_ui *ui)
{
    const uint64_t *cells = ui->preview.preview.cells;
    gridstep_region region = {.size = {cells[0], cells[1], 1}};
    paste_place(ui, region.origin);
    for (int axis = 0; axis < 2; axis++) region.origin[axis] -= (int64_t)(cells[axis] / 2);
    return region;
}

void viewer_continue_paste(viewer_ui *ui)
{
    if (ui->is_pasting) {
        int64_t cell[3];
        paste_place(ui, cell);
        viewer_ui_send(ui, (viewer_command){VIEWER_DO_PASTE, .corner = {cell[0], cell[1]}});
        ui->is_pasting = false;
        return;
    }
    char *text = SDL_GetClipboardText();
    ui->is_pasting = *text;
    free(ui->preview.text);
    ui->preview.text = NULL;
    if (*text)
        viewer_ui_send_text(ui, (viewer_command){VIEWER_DO_PREVIEW}, text);
    else
        viewer_ui_show_note(ui, "The clipboard has no text");
    SDL_free(text);
}
