/* Asks before a command would lose the user's work or replace a file. */
#ifndef VIEWER_QUESTIONS_H
#define VIEWER_QUESTIONS_H

#include "apps/viewer/state/ui.h"

typedef enum { VIEWER_CANCEL, VIEWER_SAVE_FIRST, VIEWER_GO_ON } viewer_answer;

/* Sends a command with a copy of the text, which may be NULL, or else asks first. */
void viewer_request(viewer_ui *ui, viewer_command_kind kind, const char *text);

void viewer_answer_question(viewer_ui *ui, viewer_answer answer);

#endif
