/* The menus, panels and dialogs. They are written in C++ on Dear ImGui, and this is all that the
 * rest of the viewer sees of them. */
#ifndef VIEWER_GUI_H
#define VIEWER_GUI_H

#include "apps/viewer/paint/canvas.h"
#include "apps/viewer/state/ui.h"

typedef struct viewer_gui viewer_gui;

/* Borrows `ui`, and changes it as the user works the widgets. Another thread may call `wake` when
 * viewer_gui_has_news is due. There can be only one at a time. */
viewer_gui *viewer_gui_create(viewer_ui *ui, void (*wake)(void *), void *context);
void viewer_gui_destroy(viewer_gui *gui);

/* Brings the widgets up to date with `ui`, and `ui` with them, without drawing. */
void viewer_gui_lay_out(viewer_gui *gui);

/* Each passes an event on, and lays out. `was_used` means that a key has done its work already. */
void viewer_gui_button(viewer_gui *gui, int button, bool is_down);
void viewer_gui_wheel(viewer_gui *gui, int x, int y);
void viewer_gui_key(viewer_gui *gui, SDL_Keysym key, bool was_used);
void viewer_gui_text(viewer_gui *gui, const char *text);

/* Draws the whole window. `density` is the number of pixels to a unit of layout. */
void viewer_gui_draw(viewer_gui *gui, const viewer_canvas *canvas, float density);

bool viewer_gui_is_over_text(const viewer_gui *gui);

/* Whether a thumbnail was finished since the last call. */
bool viewer_gui_has_news(viewer_gui *gui);

#endif
