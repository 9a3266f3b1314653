/* The commands that change the cells, the rule or the model, or open something else. Each can be
 * undone, and one that fails leaves the grid as it was. */
#ifndef VIEWER_EDITS_H
#define VIEWER_EDITS_H

#include "apps/viewer/worker/session.h"

typedef bool viewer_edit_fn(viewer_session *session, const viewer_command *command,
                            gridstep_error *err);

viewer_edit_fn viewer_paint, viewer_set_parameter, viewer_reset, viewer_soup, viewer_copy,
    viewer_erase, viewer_paste, viewer_change_rule, viewer_open, viewer_reload;

#endif
