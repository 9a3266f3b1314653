/* The files that the user asks for in the window, and the end of a session. A new file is named
 * after the input and the step, and never replaces another. */
#ifndef VIEWER_SAVING_H
#define VIEWER_SAVING_H

#include "apps/viewer/worker/session.h"

/* Writes the file that was chosen in the window, or else the outputs of -o, or a new snapshot. */
bool viewer_save(viewer_session *session, gridstep_error *err);

/* Writes a file that the user has named, and has agreed to replace. Later saves go there too, if it
 * holds the whole state. */
bool viewer_save_as(viewer_session *session, const char *path, const gridstep_save_params *params,
                    gridstep_error *err);

/* Writes the text in the model's editor. A NULL path is a new file. */
bool viewer_save_draft(viewer_session *session, const char *path, gridstep_error *err);

bool viewer_save_picture(viewer_session *session, const viewer_picture *picture,
                         gridstep_error *err);

/* Before another input takes over the outputs: writes a snapshot of edits that would be lost. */
bool viewer_save_pending_edits(viewer_session *session, gridstep_error *err);

/* Before a change in the past: writes a snapshot of any later edits, which it would drop. */
bool viewer_save_later_edits(viewer_session *session, gridstep_error *err);

/* Writes and prints what a run would at its end, keeps any edits, and returns the exit status. */
int viewer_session_finish(viewer_session *session, double started_at);

#endif
