/* A small bitmap font for printable ASCII, in which every letter has the same width. */
#ifndef FORMATS_FONT_H
#define FORMATS_FONT_H

#include <stdbool.h>

/* In pixels. The rows below the capitals are for descenders, and the last column is blank. */
enum { FONT_ADVANCE = 6, FONT_CAPITALS = 7, FONT_HEIGHT = 9 };

/* x is below FONT_ADVANCE and y below FONT_HEIGHT. Any other byte looks like '?'. */
bool font_pixel_is_set(char letter, int x, int y);

#endif
