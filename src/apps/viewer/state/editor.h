/* The text in the model's editor, and how it follows the model that runs. */
#ifndef VIEWER_EDITOR_H
#define VIEWER_EDITOR_H

#include "apps/viewer/state/ui.h"

/* Takes a copy of the text as the user has changed it. */
void viewer_editor_type(viewer_ui *ui, const char *text);

/* Call after each update from the worker. Takes the model's text, which is NULL if it is the same.
 */
void viewer_editor_follow(viewer_ui *ui, char *text);

/* Whether the model has a file that saving may replace without a question. */
bool viewer_editor_has_file(const viewer_ui *ui);

/* Saves to that file, or asks for one. */
void viewer_editor_save(viewer_ui *ui);
void viewer_editor_note_saved(viewer_editor *editor);

/* Goes back to the text of the model that runs. */
void viewer_editor_revert(viewer_ui *ui);

#endif
