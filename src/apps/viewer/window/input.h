/* From events to changes in the window's state and commands for the worker. */
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include <SDL.h>

#include "apps/viewer/panels/ui.h"

/* do_action.c */
void viewer_do_action(viewer_ui *ui, viewer_action action);

/* updates.c: applies the worker's latest info, picture and notices. False if there were none. */
bool viewer_ui_poll(viewer_ui *ui);

/* keys.c: a key goes down, or makes a character. */
void viewer_on_key(viewer_ui *ui, const SDL_KeyboardEvent *event);
void viewer_on_text(viewer_ui *ui, const char *text);

/* pointer.c. The painter knows where the controls were last drawn. */
void viewer_on_press(viewer_ui *ui, const viewer_painter *painter,
                     const SDL_MouseButtonEvent *event);
void viewer_on_motion(viewer_ui *ui, int x, int y);
void viewer_on_release(viewer_ui *ui, int button);
void viewer_on_wheel(viewer_ui *ui, const viewer_painter *painter, int notches);

#endif
