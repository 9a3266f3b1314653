#include "apps/viewer/panels/prompt.h"

#include <limits.h>
#include <string.h>

#include "base/numbers.h"

enum { WIDTH = 520, FIELD = 32, HINT = 28 };

static void cut(viewer_prompt *p, size_t from, size_t to)
{
    memmove(p->text + from, p->text + to, strlen(p->text + to) + 1);
    p->caret = from;
    p->is_selected = false;
}

void viewer_prompt_begin(viewer_prompt *prompt, const char *text)
{
    prompt->is_selected = true;
    viewer_prompt_insert(prompt, text);
    prompt->is_selected = true;
}

void viewer_prompt_insert(viewer_prompt *prompt, const char *text)
{
    if (prompt->is_selected) cut(prompt, 0, strlen(prompt->text));
    const size_t length = strcspn(text, "\r\n");
    if (length >= sizeof prompt->text - strlen(prompt->text)) return;
    char *at = prompt->text + prompt->caret;
    memmove(at + length, at, strlen(at) + 1);
    memcpy(at, text, length);
    prompt->caret += length;
}

void viewer_prompt_move(viewer_prompt *prompt, int by)
{
    size_t at = prompt->caret;
    for (; by < 0 && at; by += (prompt->text[at] & 0xc0) != 0x80) at--;
    for (; by > 0 && prompt->text[at]; by -= (prompt->text[at] & 0xc0) != 0x80) at++;
    prompt->caret = at;
    prompt->is_selected = false;
}

void viewer_prompt_erase(viewer_prompt *prompt, int by)
{
    if (prompt->is_selected) cut(prompt, 0, strlen(prompt->text));
    const size_t from = prompt->caret;
    viewer_prompt_move(prompt, by);
    cut(prompt, BASE_MIN(from, prompt->caret), BASE_MAX(from, prompt->caret));
}

void viewer_draw_prompt(viewer_painter *painter, const viewer_prompt *prompt, const char *title,
                        const char *hint)
{
    viewer_rect inside = viewer_begin_dialog(painter, title, WIDTH, FIELD + HINT - 4);
    const viewer_rect field = viewer_take_top(painter, &inside, FIELD);
    const int line = (int)painter->density, radius = viewer_px(painter, 6);
    viewer_fill_round(&painter->canvas, field, radius, VIEWER_ACCENT);
    viewer_fill_round(&painter->canvas, viewer_inset(field, line), radius - line, 0xff0d1117);
    viewer_take_top(painter, &inside, 8);
    viewer_text(painter, inside, hint, VIEWER_STYLE(VIEWER_DIM));

    const viewer_font *font = painter->fonts[VIEWER_FIXED];
    viewer_canvas canvas = painter->canvas;
    const viewer_rect room = viewer_inset(field, viewer_px(painter, 7));
    canvas.clip = viewer_overlap(canvas.clip, room);
    int caret;
    viewer_font_fit(font, prompt->text, prompt->caret, INT_MAX, &caret);
    const int x = room.x + BASE_MIN(room.w - caret - 2 * line, 0);
    if (prompt->is_selected)
        viewer_fill(&canvas,
                    (viewer_rect){x, room.y, viewer_text_width(painter, VIEWER_FIXED, prompt->text),
                                  room.h},
                    viewer_faded(VIEWER_ACCENT, 0x50));
    viewer_font_draw(font, &canvas, x, room.y + room.h / 2, prompt->text, strlen(prompt->text),
                     VIEWER_TEXT);
    viewer_fill(&canvas, (viewer_rect){x + caret, room.y, line, room.h}, VIEWER_ACCENT);
}
