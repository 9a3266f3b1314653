#include "apps/viewer/state/questions.h"

#include <stdlib.h>
#include <unistd.h>

#include "apps/viewer/state/editor.h"

static void send(viewer_ui *ui, viewer_command command)
{
    if (command.kind == VIEWER_DO_RESET) ui->is_running = false;
    if (command.kind == VIEWER_DO_SAVE_DRAFT) viewer_editor_note_saved(&ui->editor);
    if (command.kind == VIEWER_DO_QUIT)
        ui->must_quit = true;
    else
        viewer_ui_send(ui, command);
}

/* Quitting and opening ask nothing about the cells, since the worker saves those. */
static bool needs_consent(const viewer_ui *ui, viewer_question *question)
{
    const viewer_info *f = &ui->info;
    const char *text = question->command.text;
    /* An edit that the worker has not reported yet counts too. */
    const bool is_editing = ui->last_edit > f->commands_done;
    switch (question->command.kind) {
    case VIEWER_DO_RESET:
        return f->has_late_edits || (is_editing && (ui->is_running || f->step != f->start_step));
    case VIEWER_DO_SOUP: return f->has_drawing || is_editing;
    case VIEWER_DO_QUIT:
    case VIEWER_DO_OPEN: question->about = VIEWER_ASK_DRAFT; return ui->editor.is_changed;
    default: question->about = VIEWER_ASK_REPLACE; return text && access(text, F_OK) == 0;
    }
}

void viewer_request(viewer_ui *ui, viewer_command_kind kind, const char *text)
{
    viewer_answer_question(ui, VIEWER_CANCEL);
    viewer_question *question = &ui->question;
    *question = (viewer_question){VIEWER_ASK_EDITS, {kind, .text = text ? strdup(text) : NULL}};
    if (text && !question->command.text) return;
    if (needs_consent(ui, question)) {
        ui->dialog = VIEWER_QUESTION;
        return;
    }
    send(ui, question->command);
    *question = (viewer_question){0};
}

void viewer_answer_question(viewer_ui *ui, viewer_answer answer)
{
    viewer_question question = ui->question;
    ui->question = (viewer_question){0};
    ui->dialog = VIEWER_NO_DIALOG;
    if (answer == VIEWER_CANCEL) {
        free(question.command.text);
        return;
    }
    question.command.saves_first = answer == VIEWER_SAVE_FIRST;
    /* The worker writes a draft to a new file, unless it has been saved or discarded. */
    if (question.about == VIEWER_ASK_DRAFT && answer == VIEWER_GO_ON)
        viewer_ui_send(ui, (viewer_command){VIEWER_DO_DRAFT});
    else if (question.about == VIEWER_ASK_DRAFT && viewer_editor_has_file(ui))
        viewer_editor_save(ui);
    send(ui, question.command);
}
