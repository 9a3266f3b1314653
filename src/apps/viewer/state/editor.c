#include "apps/viewer/state/editor.h"

#include <stdlib.h>

static void set_text(viewer_editor *e, const char *text)
{
    char *copy = strdup(text);
    if (!copy) return;
    free(e->text);
    e->text = copy;
}

static void show_running_text(viewer_editor *e)
{
    e->is_outdated = false;
    if (e->text && strcmp(e->text, e->running) == 0) return;
    set_text(e, e->running);
    e->version++;
}

void viewer_editor_type(viewer_ui *ui, const char *text)
{
    set_text(&ui->editor, text);
    ui->editor.is_changed = true;
    viewer_ui_send_text(ui, (viewer_command){VIEWER_DO_DRAFT}, ui->editor.text);
}

void viewer_editor_follow(viewer_ui *ui, char *text)
{
    viewer_editor *e = &ui->editor;
    if (text) {
        free(e->running);
        e->running = text;
        e->is_outdated = !e->text || strcmp(e->text, text) != 0;
        e->is_open &= *text != 0;
    }
    if (!viewer_ui_is_ahead(ui) && ui->info.epoch) e->is_changed = !ui->info.is_draft_saved;
    if (e->is_outdated && !e->is_changed) show_running_text(e);
}

bool viewer_editor_has_file(const viewer_ui *ui)
{
    return *ui->info.model_path && !ui->editor.is_outdated;
}

void viewer_editor_save(viewer_ui *ui)
{
    if (!viewer_editor_has_file(ui))
        ui->dialog = VIEWER_SAVE_MODEL_FILE;
    else if (ui->editor.is_changed)
        viewer_ui_send_text(ui, (viewer_command){VIEWER_DO_SAVE_DRAFT}, ui->info.model_path);
}

void viewer_editor_note_saved(viewer_editor *editor)
{
    editor->is_outdated = false;
}

void viewer_editor_revert(viewer_ui *ui)
{
    show_running_text(&ui->editor);
    viewer_editor_type(ui, ui->editor.running);
}
