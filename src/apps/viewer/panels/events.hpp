/* Hands SDL's input to Dear ImGui, whose interface for that changed in version 1.87. */
#ifndef VIEWER_EVENTS_HPP
#define VIEWER_EVENTS_HPP

#include <SDL_keycode.h>

/* Connects the keys and the clipboard to the current context. */
void connect_input();

/* Each takes effect in the next frame. */
void feed_pointer(int x, int y);
void feed_button(int button, bool is_down);
void feed_wheel(int x, int y);
void feed_modifiers(int modifiers);

/* Ignores all but the keys that edit text. */
void feed_key(SDL_Keycode key, bool is_down);

#endif
