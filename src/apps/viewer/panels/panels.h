/* The parts of the window, each of which draws the window's state in its own place. */
#ifndef VIEWER_PANELS_H
#define VIEWER_PANELS_H

#include "apps/viewer/panels/ui.h"

/* layout.c: the room that the grid and the cards have, and everything in its order. */
viewer_rect viewer_viewport_of(const viewer_painter *painter);
int viewer_cards_width(const viewer_painter *painter);
void viewer_draw_all(viewer_painter *painter, viewer_ui *ui, double now);

/* scene.c: the picture with the strokes and the selection on it, and the brush's outline. */
void viewer_draw_scene(const viewer_painter *painter, const viewer_ui *ui);
void viewer_draw_brush(const viewer_painter *painter, const viewer_ui *ui);

void viewer_draw_toolbar(viewer_painter *painter, const viewer_ui *ui, viewer_rect bar);
void viewer_draw_status(viewer_painter *painter, const viewer_ui *ui, viewer_rect bar, double now);

/* Cards, which take their room from the top of a column. */
void viewer_draw_colour_bar(viewer_painter *painter, const viewer_ui *ui, viewer_rect *column);
void viewer_draw_slice(viewer_painter *painter, const viewer_ui *ui, viewer_rect *column);
void viewer_draw_parameters(viewer_painter *painter, viewer_ui *ui, viewer_rect *column);

/* sliders.c: the units of a column that all the parameters need. */
int viewer_parameters_height(const viewer_info *info);

/* sliders.c: the value at a share of a slider's length, with no needless digits. */
double viewer_parameter_at(const viewer_parameter *parameter, double share);

void viewer_draw_help(viewer_painter *painter);
void viewer_draw_examples(viewer_painter *painter, const viewer_ui *ui);
int viewer_example_count(void);

#endif
