/* The outlines of the window's letters and icons, as the tracks of a round pen.
 *
 * Points are "x,y" in units of a pixel at the normal size. y runs up from the baseline: small
 * letters reach 6, capitals 9, and descenders -3. The pen goes straight from point to point, but
 * rounds off a corner that is marked with ~. A semicolon lifts it, and a lone point is a dot. */
#ifndef VIEWER_GLYPHS_H
#define VIEWER_GLYPHS_H

#define VIEWER_ICON_PLAY "\x01"
#define VIEWER_ICON_PAUSE "\x02"
#define VIEWER_ICON_STEP "\x03"
#define VIEWER_ICON_RESET "\x04"
#define VIEWER_ICON_PEN "\x05"
#define VIEWER_ICON_ERASER "\x06"
#define VIEWER_ICON_MOVE "\x07"
#define VIEWER_ICON_SELECT "\x08"
#define VIEWER_ICON_FIT "\x0b"
#define VIEWER_ICON_UNDO "\x0c"
#define VIEWER_ICON_LEFT "\x0e"
#define VIEWER_ICON_RIGHT "\x0f"
#define VIEWER_ICON_MINUS "\x10"
#define VIEWER_TIMES "\x11"
#define VIEWER_ELLIPSIS "\x12"

enum { VIEWER_GLYPHS = 128, VIEWER_GLYPH_TOP = 11, VIEWER_GLYPH_BOTTOM = -3 };

typedef struct {
    int width;
    const char *track; /* NULL for a code that has no glyph */
} viewer_glyph;

extern const viewer_glyph viewer_glyphs[VIEWER_GLYPHS];

#endif
