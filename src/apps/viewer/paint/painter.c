#include "apps/viewer/paint/painter.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/numbers.h"

void viewer_painter_free(viewer_painter *painter)
{
    for (int face = 0; face < VIEWER_FACES; face++) {
        viewer_font_destroy(painter->fonts[face]);
        painter->fonts[face] = NULL;
    }
}

bool viewer_painter_begin(viewer_painter *painter, viewer_canvas canvas, float density)
{
    if (density != painter->density) viewer_painter_free(painter);
    painter->canvas = canvas;
    painter->density = density;
    painter->control_count = 0;
    for (viewer_face face = 0; face < VIEWER_FACES; face++) {
        if (!painter->fonts[face]) painter->fonts[face] = viewer_font_create(density, face);
        if (!painter->fonts[face]) return false;
    }
    return true;
}

viewer_rect viewer_take_top(const viewer_painter *painter, viewer_rect *area, int units)
{
    const viewer_rect row = {area->x, area->y, area->w, viewer_px(painter, units)};
    area->y += row.h;
    area->h -= row.h;
    return row;
}

viewer_rect viewer_take_left(const viewer_painter *painter, viewer_rect *area, int units)
{
    const viewer_rect column = {area->x, area->y, viewer_px(painter, units), area->h};
    area->x += column.w;
    area->w -= column.w;
    return column;
}

viewer_rect viewer_take_right(const viewer_painter *painter, viewer_rect *area, int units)
{
    area->w -= viewer_px(painter, units);
    return (viewer_rect){area->x + area->w, area->y, viewer_px(painter, units), area->h};
}

viewer_rect viewer_centred(const viewer_painter *painter, viewer_rect area, int width, int height)
{
    const int w = BASE_MIN(viewer_px(painter, width), area.w);
    const int h = BASE_MIN(viewer_px(painter, height), area.h);
    return (viewer_rect){area.x + (area.w - w) / 2, area.y + (area.h - h) / 2, w, h};
}

void viewer_add_control(viewer_painter *painter, viewer_rect rect, viewer_action action,
                        const char *tip)
{
    if (painter->control_count < VIEWER_MAX_CONTROLS)
        painter->controls[painter->control_count++] = (viewer_control){rect, action, tip};
}

const viewer_control *viewer_control_at(const viewer_painter *painter, int x, int y)
{
    for (size_t i = painter->control_count; i--;)
        if (viewer_rect_has(painter->controls[i].rect, x, y)) return &painter->controls[i];
    return NULL;
}

int viewer_text_width(const viewer_painter *painter, viewer_face face, const char *text)
{
    int width;
    viewer_font_fit(painter->fonts[face], text, strlen(text), INT_MAX, &width);
    return width;
}

int viewer_text(const viewer_painter *painter, viewer_rect rect, const char *text,
                viewer_style style)
{
    const viewer_font *font = painter->fonts[style.face];
    int width, mark = 0;
    size_t length = strlen(text);
    if (viewer_font_fit(font, text, length, rect.w, &width) < length) {
        mark = viewer_text_width(painter, style.face, VIEWER_ELLIPSIS);
        length = viewer_font_fit(font, text, length, rect.w - mark, &width);
        if (!length) return 0;
    }
    const int x = rect.x + (rect.w - width - mark) * (int)style.alignment / 2;
    const int y = rect.y + rect.h / 2;
    viewer_font_draw(font, &painter->canvas, x, y, text, length, style.colour);
    if (mark)
        viewer_font_draw(font, &painter->canvas, x + width, y, VIEWER_ELLIPSIS, 1, style.colour);
    return width + mark;
}

void viewer_card(viewer_painter *painter, viewer_rect rect, viewer_colour edge)
{
    const int line = (int)painter->density, radius = viewer_px(painter, 8);
    viewer_fill_round(&painter->canvas, rect, radius, viewer_faded(edge, 0xc0));
    viewer_fill_round(&painter->canvas, viewer_inset(rect, line), radius - line, VIEWER_CARD);
    viewer_add_control(painter, rect, (viewer_action){VIEWER_NOTHING}, NULL);
}

bool viewer_stack_card(viewer_painter *painter, viewer_rect *column, int units, viewer_rect *inside)
{
    if (viewer_px(painter, units + 2 * VIEWER_PADDING) > column->h) return false;
    const viewer_rect card = viewer_take_top(painter, column, units + 2 * VIEWER_PADDING);
    viewer_take_top(painter, column, VIEWER_GAP);
    viewer_card(painter, card, VIEWER_EDGE);
    *inside = viewer_inset(card, viewer_px(painter, VIEWER_PADDING));
    return true;
}

viewer_rect viewer_begin_dialog(viewer_painter *painter, const char *title, int width, int height)
{
    const viewer_rect all = painter->canvas.clip;
    viewer_fill(&painter->canvas, all, VIEWER_BACKDROP);
    viewer_add_control(painter, all, (viewer_action){VIEWER_ESCAPE}, NULL);
    const viewer_rect card =
        viewer_centred(painter, viewer_inset(all, viewer_px(painter, VIEWER_GAP)), width,
                       height + VIEWER_DIALOG_TRIM);
    viewer_fill_round(&painter->canvas, card, viewer_px(painter, 8), VIEWER_BAR);
    viewer_card(painter, card, VIEWER_EDGE);
    viewer_rect inside = viewer_inset(card, viewer_px(painter, 16));
    const viewer_rect head = viewer_take_top(painter, &inside, 22);
    viewer_take_top(painter, &inside, 10);
    viewer_text(painter, head, title, VIEWER_STYLE(VIEWER_TEXT, VIEWER_LEFT, VIEWER_BOLD));
    viewer_text(painter, head, "Esc closes", VIEWER_STYLE(VIEWER_DIM, VIEWER_RIGHT));
    return inside;
}

void viewer_button(viewer_painter *painter, viewer_rect rect, const char *label, bool is_on,
                   viewer_action action, const char *tip)
{
    const int radius = viewer_px(painter, 6);
    if (is_on) viewer_fill_round(&painter->canvas, rect, radius, viewer_faded(VIEWER_ACCENT, 0x30));
    if (viewer_rect_has(rect, painter->pointer[0], painter->pointer[1]))
        viewer_fill_round(&painter->canvas, rect, radius, VIEWER_HOVER);
    viewer_text(painter, rect, label,
                VIEWER_STYLE(is_on ? VIEWER_ACCENT : VIEWER_TEXT, VIEWER_CENTRE));
    viewer_add_control(painter, rect, action, tip);
}

base_str viewer_grouped(uint64_t number)
{
    if (number < 1000) return base_strf("%" PRIu64, number);
    return base_strf("%s,%03" PRIu64, viewer_grouped(number / 1000).text, number % 1000);
}

base_str viewer_end_label(double end, double other)
{
    return base_strf("%.4g", fabs(end) < 1e-9 * fabs(other) ? 0 : end);
}
