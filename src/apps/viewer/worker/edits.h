/* The commands that change the cells, the rule or the model, or open something else. Each can be
 * undone, and one that fails leaves the grid as it was. */
#ifndef VIEWER_EDITS_H
#define VIEWER_EDITS_H

#include "apps/viewer/worker/session.h"

typedef bool viewer_edit_fn(viewer_session *session, const viewer_command *command,
                            gridstep_error *err);

/* edits.c */
viewer_edit_fn viewer_set_parameter, viewer_reset, viewer_soup;

/* drawing.c */
viewer_edit_fn viewer_paint, viewer_fill_at_random;

/* clipboard.c */
viewer_edit_fn viewer_copy, viewer_erase, viewer_move, viewer_preview_paste, viewer_turn_paste,
    viewer_paste;

/* inputs.c */
viewer_edit_fn viewer_change_rule, viewer_open, viewer_reload, viewer_check_draft,
    viewer_apply_draft, viewer_save_model;

/* identity.c, which changes nothing */
viewer_edit_fn viewer_identify;

/* ---- What those share ---- */

/* These two go round a change to the cells or the parameters, and the second is told whether that
 * succeeded. An edit at the start's step makes a new start. */
viewer_edit_fn viewer_begin_edit;
bool viewer_end_edit(viewer_session *session, const viewer_command *command, bool ok,
                     gridstep_error *err);

bool viewer_need_rule(const viewer_session *session, const char *what, gridstep_error *err);
bool viewer_adopt_rule(viewer_session *session, const char *rule, gridstep_error *err);

#endif
