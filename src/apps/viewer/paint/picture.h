/* Draws the grid. Until the worker has drawn it for the present camera, the last picture is moved
 * and stretched into place, so that input shows at once. */
#ifndef VIEWER_PICTURE_H
#define VIEWER_PICTURE_H

#include "apps/viewer/paint/canvas.h"
#include "apps/viewer/state/ui.h"

/* Fills the viewport, with any cells that are being moved or pasted. */
void viewer_draw_picture(const viewer_canvas *canvas, const viewer_ui *ui);

#endif
