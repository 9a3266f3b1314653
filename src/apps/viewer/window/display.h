/* The window itself, and the streaming texture that each frame is drawn into. */
#ifndef VIEWER_DISPLAY_H
#define VIEWER_DISPLAY_H

#include "apps/viewer/paint/canvas.h"
#include "base/error.h"

typedef struct viewer_display viewer_display;

/* The caller closes *out, even after a failure. */
bool viewer_display_open(viewer_display **out, gridstep_error *err);
void viewer_display_hide(viewer_display *display);

/* Accepts NULL. */
void viewer_display_close(viewer_display *display);

/* Ends a wait for events. Any thread may call it while a display is open. */
void viewer_display_wake(void);

/* The canvas covers the window, and holds nothing of use until it is drawn on. */
bool viewer_display_begin(viewer_display *display, viewer_canvas *canvas, gridstep_error *err);
void viewer_display_present(viewer_display *display);

/* Pixels to a unit of the pointer's position, and to a unit of layout. */
float viewer_display_ratio(const viewer_display *display);
float viewer_display_density(const viewer_display *display);

void viewer_display_set_title(viewer_display *display, const char *title);
void viewer_display_set_full_screen(viewer_display *display, bool is_full);

typedef enum { VIEWER_ARROW, VIEWER_CROSS, VIEWER_BEAM, VIEWER_GRAB, VIEWER_CURSORS } viewer_cursor;

void viewer_display_set_cursor(viewer_display *display, viewer_cursor cursor);

#endif
