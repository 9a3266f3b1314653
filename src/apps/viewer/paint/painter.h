/* What the panels are drawn with: the colours, text, cards and buttons, at the screen's density.
 * Drawing a control also records where it is, so that a click can find it. */
#ifndef VIEWER_PAINTER_H
#define VIEWER_PAINTER_H

#include "apps/viewer/actions.h"
#include "apps/viewer/paint/font.h"
#include "apps/viewer/paint/glyphs.h"
#include "base/text.h"

#define VIEWER_BAR 0xff1b1f28u
#define VIEWER_CARD 0xf01b1f28u
#define VIEWER_EDGE 0xff2e3442u
#define VIEWER_TEXT 0xffe4e8f0u
#define VIEWER_DIM 0xff8f99acu
#define VIEWER_ACCENT 0xff5cc8ffu
#define VIEWER_ERROR_COLOUR 0xffff7b72u
#define VIEWER_HOVER 0x1cffffffu
#define VIEWER_BACKDROP 0x90080a0eu

enum { VIEWER_MAX_CONTROLS = 256, VIEWER_PADDING = 10, VIEWER_GAP = 8, VIEWER_DIALOG_TRIM = 64 };

typedef struct {
    viewer_rect rect;
    viewer_action action;
    const char *tip; /* a static string, or NULL */
} viewer_control;

/* Start it as {0}, and end with viewer_painter_free. */
typedef struct {
    viewer_canvas canvas;
    float density; /* pixels to a unit of layout */
    viewer_font *fonts[VIEWER_FACES];
    int pointer[2];
    viewer_control controls[VIEWER_MAX_CONTROLS];
    size_t control_count;
} viewer_painter;

/* Begins a frame. False if memory ran out. */
bool viewer_painter_begin(viewer_painter *painter, viewer_canvas canvas, float density);
void viewer_painter_free(viewer_painter *painter);

static inline int viewer_px(const viewer_painter *painter, int units)
{
    return (int)((float)units * painter->density + 0.5f);
}

/* Cuts a row of so many units off the top of *area, or a column off its left or right. */
viewer_rect viewer_take_top(const viewer_painter *painter, viewer_rect *area, int units);
viewer_rect viewer_take_left(const viewer_painter *painter, viewer_rect *area, int units);
viewer_rect viewer_take_right(const viewer_painter *painter, viewer_rect *area, int units);

/* A rectangle of so many units in the middle of `area`, and no larger than it. */
viewer_rect viewer_centred(const viewer_painter *painter, viewer_rect area, int width, int height);

void viewer_add_control(viewer_painter *painter, viewer_rect rect, viewer_action action,
                        const char *tip);

/* The topmost control there in the last frame, or NULL. */
const viewer_control *viewer_control_at(const viewer_painter *painter, int x, int y);

typedef enum { VIEWER_LEFT, VIEWER_CENTRE, VIEWER_RIGHT } viewer_alignment;

typedef struct {
    viewer_colour colour;
    viewer_alignment alignment;
    viewer_face face;
} viewer_style;

#define VIEWER_STYLE(...) ((viewer_style){__VA_ARGS__})

int viewer_text_width(const viewer_painter *painter, viewer_face face, const char *text);

/* One line, cut short if need be. Returns its width. */
int viewer_text(const viewer_painter *painter, viewer_rect rect, const char *text,
                viewer_style style);

/* Draws a card, which absorbs clicks. */
void viewer_card(viewer_painter *painter, viewer_rect rect, viewer_colour edge);

/* Draws a card at the top of a column, with so many units inside it, and gives that inside. False
 * if there is no room. */
bool viewer_stack_card(viewer_painter *painter, viewer_rect *column, int units,
                       viewer_rect *inside);

/* Dims the window, so that a click outside closes the dialog, and gives the inside of its card. */
viewer_rect viewer_begin_dialog(viewer_painter *painter, const char *title, int width, int height);

void viewer_button(viewer_painter *painter, viewer_rect rect, const char *label, bool is_on,
                   viewer_action action, const char *tip);

/* Such as "1,234,567". */
base_str viewer_grouped(uint64_t number);

/* One end of a range, to four digits. It is 0 if it is negligible beside the other. */
base_str viewer_end_label(double end, double other);

#endif
