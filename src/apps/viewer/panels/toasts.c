#include "apps/viewer/panels/toasts.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/numbers.h"

#define NOTE_SECONDS 3.0
#define ERROR_SECONDS 10.0

enum { LINE = 18, WIDEST = 720, MAX_LINES = 10 };

void viewer_toasts_add(viewer_toasts *toasts, const char *text, bool is_error)
{
    viewer_toast *items = toasts->items;
    if (toasts->count && !items[toasts->count - 1].is_error) toasts->count--;
    if (toasts->count == VIEWER_MAX_TOASTS)
        memmove(items, items + 1, --toasts->count * sizeof *items);
    viewer_toast *toast = &items[toasts->count++];
    snprintf(toast->text, sizeof toast->text, "%s", text);
    /* An error is not capitalised, since it may begin with a file's name. */
    if (!is_error) *toast->text = (char)toupper((unsigned char)*text);
    toast->is_error = is_error;
    toast->until = base_now() + (is_error ? ERROR_SECONDS : NOTE_SECONDS);
}

double viewer_toasts_expire(viewer_toasts *toasts, double now)
{
    double next = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < toasts->count; i++) {
        if (toasts->items[i].until <= now) continue;
        next = fmin(next, toasts->items[i].until);
        if (kept++ != i) toasts->items[kept - 1] = toasts->items[i];
    }
    toasts->count = kept;
    return next;
}

typedef struct {
    struct {
        const char *text;
        size_t length;
        viewer_face face;
        viewer_colour colour;
    } lines[MAX_LINES];
    int count, width;
} paragraph;

/* An indented line quotes a file or points into the quotation, so its letters must line up. */
static void wrap(const viewer_painter *painter, paragraph *p, const char *text,
                 viewer_colour colour, int room)
{
    while (*text && p->count < MAX_LINES) {
        const viewer_face face = *text == ' ' ? VIEWER_FIXED : VIEWER_PLAIN;
        const size_t whole = strcspn(text, "\n");
        int width;
        size_t length = viewer_font_fit(painter->fonts[face], text, whole, room, &width);
        const char *blank =
            length < whole && face == VIEWER_PLAIN ? memrchr(text, ' ', length) : NULL;
        if (blank) length = (size_t)(blank - text);
        p->width = BASE_MAX(p->width, width);
        p->lines[p->count].text = text;
        p->lines[p->count].length = length;
        p->lines[p->count].face = face;
        p->lines[p->count++].colour = colour;
        text += face == VIEWER_FIXED ? whole : length;
        text += *text == ' ' || *text == '\n';
    }
}

/* Takes its room from the bottom of *area. Clicks pass through it to the grid. */
static void draw_message(viewer_painter *painter, viewer_rect *area, const char *text,
                         const char *advice, viewer_colour edge)
{
    const int padding = viewer_px(painter, VIEWER_PADDING), line = viewer_px(painter, LINE);
    const int room = BASE_MIN(area->w - 4 * padding, viewer_px(painter, WIDEST));
    paragraph p = {0};
    wrap(painter, &p, text, VIEWER_TEXT, room);
    wrap(painter, &p, advice, VIEWER_DIM, room);
    const int width = p.width + 3 * padding, height = p.count * line + 3 * padding / 2;
    area->h -= height + viewer_px(painter, VIEWER_GAP);
    const viewer_rect card = {area->x + (area->w - width) / 2, area->y + area->h, width, height};
    const size_t controls = painter->control_count;
    viewer_card(painter, card, edge);
    painter->control_count = controls;
    for (int i = 0; i < p.count; i++)
        viewer_font_draw(painter->fonts[p.lines[i].face], &painter->canvas,
                         card.x + 3 * padding / 2, card.y + 3 * padding / 4 + i * line + line / 2,
                         p.lines[i].text, p.lines[i].length, p.lines[i].colour);
}

void viewer_draw_toasts(viewer_painter *painter, const viewer_toasts *toasts, viewer_rect viewport,
                        const char *error_text, const char *advice)
{
    if (*error_text) draw_message(painter, &viewport, error_text, advice, VIEWER_ERROR_COLOUR);
    for (size_t i = toasts->count; i--;)
        draw_message(painter, &viewport, toasts->items[i].text, "",
                     toasts->items[i].is_error ? VIEWER_ERROR_COLOUR : VIEWER_EDGE);
}
