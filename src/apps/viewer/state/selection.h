/* What can be done with a selection of a rule's cells, and with a pattern that is being pasted. */
#ifndef VIEWER_SELECTION_H
#define VIEWER_SELECTION_H

#include "apps/viewer/state/ui.h"

void viewer_edit_selection(viewer_ui *ui, viewer_command_kind kind);

/* Hides what a pattern was found to be, or ends the search for that. */
void viewer_close_identity(viewer_ui *ui);

/* Turns the pattern that is being pasted, or else the selection about its middle. */
void viewer_turn(viewer_ui *ui, gridstep_turn turn);
void viewer_move_selection(viewer_ui *ui, int64_t dx, int64_t dy);

/* The first call shows the clipboard's pattern at the pointer, and the second puts it there. */
void viewer_continue_paste(viewer_ui *ui);

/* Where that pattern would land. */
gridstep_region viewer_paste_region(const viewer_ui *ui);

#endif
