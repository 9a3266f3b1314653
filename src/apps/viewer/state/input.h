/* From events to changes in the window's state and commands for the worker. */
#ifndef VIEWER_INPUT_H
#define VIEWER_INPUT_H

#include <SDL_events.h>

#include "apps/viewer/state/ui.h"

/* do_action.c */
void viewer_do_action(viewer_ui *ui, viewer_action action);

/* updates.c: applies the worker's latest info, picture and notices. False if there were none. */
bool viewer_ui_poll(viewer_ui *ui);

/* keys.c: a key goes down, or makes a character. False if it is left to the widgets. */
bool viewer_on_key(viewer_ui *ui, const SDL_KeyboardEvent *event);
bool viewer_on_text(viewer_ui *ui, const char *text);

/* The key's own code if that is ASCII, and otherwise the code of its place on a US keyboard. */
SDL_Keycode viewer_latin_key(SDL_Keysym key);

/* pointer.c, for the grid. */
void viewer_on_press(viewer_ui *ui, int button);
void viewer_on_motion(viewer_ui *ui, int x, int y);
void viewer_on_release(viewer_ui *ui, int button);
void viewer_on_wheel(viewer_ui *ui, int notches);

#endif
