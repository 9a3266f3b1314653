/* Text at any size. Each glyph is drawn once, smoothly and with its stems on whole pixels. Anything
 * beyond ASCII looks like '?'. */
#ifndef VIEWER_FONT_H
#define VIEWER_FONT_H

#include <stddef.h>

#include "apps/viewer/paint/canvas.h"

typedef struct viewer_font viewer_font;

typedef enum { VIEWER_PLAIN, VIEWER_BOLD, VIEWER_FIXED, VIEWER_FACES } viewer_face;

/* `size` is 1 for capitals that are ten pixels high. NULL if memory ran out. */
viewer_font *viewer_font_create(float size, viewer_face face);
void viewer_font_destroy(viewer_font *font);

/* How many of the first `length` bytes fit in `room` pixels; *width is theirs. */
size_t viewer_font_fit(const viewer_font *font, const char *text, size_t length, int room,
                       int *width);

/* `y` is the middle of the capitals. Returns where the text ends. */
int viewer_font_draw(const viewer_font *font, const viewer_canvas *canvas, int x, int y,
                     const char *text, size_t length, viewer_colour colour);

#endif
