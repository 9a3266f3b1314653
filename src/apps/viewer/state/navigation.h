/* Changes the view and the speed. Pixels count from the window's corner. */
#ifndef VIEWER_NAVIGATION_H
#define VIEWER_NAVIGATION_H

#include "apps/viewer/state/ui.h"

/* Chooses a view and a speed for a new epoch of ui->info. */
void viewer_reset_view(viewer_ui *ui);

/* Resizes the viewport, and keeps the middle of the view, or the fit. */
void viewer_set_viewport(viewer_ui *ui, viewer_rect viewport);

void viewer_fit(viewer_ui *ui);

/* Fits again if the live cells have left the view. */
void viewer_follow(viewer_ui *ui);

/* Panning a volume or a surface turns it, and shifting moves it. */
void viewer_pan(viewer_ui *ui, int dx, int dy);
void viewer_shift(viewer_ui *ui, int dx, int dy);
void viewer_zoom(viewer_ui *ui, double scale, int x, int y);

/* The cell under a pixel, in the slice that is shown. */
void viewer_cell_at(const viewer_ui *ui, int x, int y, int64_t cell[3]);

/* Each goes to the next in the direction of `by`. */
void viewer_change_speed(viewer_ui *ui, int by);
void viewer_change_palette(viewer_ui *ui, int by);
void viewer_change_field(viewer_ui *ui, int by);

void viewer_set_slice(viewer_ui *ui, int64_t at);
void viewer_set_slice_axis(viewer_ui *ui, int axis);
void viewer_set_solid(viewer_ui *ui, gridstep_view_kind kind);
void viewer_set_field(viewer_ui *ui, uint64_t field);
void viewer_toggle_arrows(viewer_ui *ui);

/* Chooses how coarsely to draw a volume or a surface, so that it keeps up while it moves. */
void viewer_choose_shrink(viewer_ui *ui);

#endif
