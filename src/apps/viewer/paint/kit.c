#include "apps/viewer/paint/kit.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/numbers.h"

void viewer_kit_free(viewer_kit *kit)
{
    for (int face = 0; face < VIEWER_FACES; face++) {
        viewer_font_destroy(kit->fonts[face]);
        kit->fonts[face] = NULL;
    }
}

bool viewer_kit_begin(viewer_kit *kit, viewer_canvas canvas, float density)
{
    if (density != kit->density) viewer_kit_free(kit);
    kit->canvas = canvas;
    kit->density = density;
    kit->spot_count = 0;
    for (viewer_face face = 0; face < VIEWER_FACES; face++) {
        if (!kit->fonts[face]) kit->fonts[face] = viewer_font_create(density, face);
        if (!kit->fonts[face]) return false;
    }
    return true;
}

viewer_rect viewer_take_top(const viewer_kit *kit, viewer_rect *area, int units)
{
    const viewer_rect row = {area->x, area->y, area->w, viewer_px(kit, units)};
    area->y += row.h;
    area->h -= row.h;
    return row;
}

viewer_rect viewer_take_left(const viewer_kit *kit, viewer_rect *area, int units)
{
    const viewer_rect column = {area->x, area->y, viewer_px(kit, units), area->h};
    area->x += column.w;
    area->w -= column.w;
    return column;
}

viewer_rect viewer_take_right(const viewer_kit *kit, viewer_rect *area, int units)
{
    area->w -= viewer_px(kit, units);
    return (viewer_rect){area->x + area->w, area->y, viewer_px(kit, units), area->h};
}

viewer_rect viewer_centred(const viewer_kit *kit, viewer_rect area, int width, int height)
{
    const int w = BASE_MIN(viewer_px(kit, width), area.w);
    const int h = BASE_MIN(viewer_px(kit, height), area.h);
    return (viewer_rect){area.x + (area.w - w) / 2, area.y + (area.h - h) / 2, w, h};
}

void viewer_add_spot(viewer_kit *kit, viewer_rect rect, viewer_action action, const char *tip)
{
    if (kit->spot_count < VIEWER_MAX_SPOTS)
        kit->spots[kit->spot_count++] = (viewer_spot){rect, action, tip};
}

const viewer_spot *viewer_spot_at(const viewer_kit *kit, int x, int y)
{
    for (size_t i = kit->spot_count; i--;)
        if (viewer_rect_has(kit->spots[i].rect, x, y)) return &kit->spots[i];
    return NULL;
}

int viewer_text_width(const viewer_kit *kit, viewer_face face, const char *text)
{
    int width;
    viewer_font_fit(kit->fonts[face], text, strlen(text), INT_MAX, &width);
    return width;
}

int viewer_text(const viewer_kit *kit, viewer_rect rect, const char *text, viewer_style style)
{
    const viewer_font *font = kit->fonts[style.face];
    int width, mark = 0;
    size_t length = strlen(text);
    if (viewer_font_fit(font, text, length, rect.w, &width) < length) {
        mark = viewer_text_width(kit, style.face, VIEWER_ELLIPSIS);
        length = viewer_font_fit(font, text, length, rect.w - mark, &width);
        if (!length) return 0;
    }
    const int x = rect.x + (rect.w - width - mark) * (int)style.alignment / 2;
    const int y = rect.y + rect.h / 2;
    viewer_font_draw(font, &kit->canvas, x, y, text, length, style.colour);
    if (mark) viewer_font_draw(font, &kit->canvas, x + width, y, VIEWER_ELLIPSIS, 1, style.colour);
    return width + mark;
}

void viewer_card(viewer_kit *kit, viewer_rect rect, viewer_colour edge)
{
    const int line = (int)kit->density, radius = viewer_px(kit, 8);
    viewer_fill_round(&kit->canvas, rect, radius, viewer_faded(edge, 0xc0));
    viewer_fill_round(&kit->canvas, viewer_inset(rect, line), radius - line, VIEWER_CARD);
    viewer_add_spot(kit, rect, (viewer_action){VIEWER_NOTHING}, NULL);
}

bool viewer_stack_card(viewer_kit *kit, viewer_rect *column, int units, viewer_rect *inside)
{
    if (viewer_px(kit, units + 2 * VIEWER_PADDING) > column->h) return false;
    const viewer_rect card = viewer_take_top(kit, column, units + 2 * VIEWER_PADDING);
    viewer_take_top(kit, column, VIEWER_GAP);
    viewer_card(kit, card, VIEWER_EDGE);
    *inside = viewer_inset(card, viewer_px(kit, VIEWER_PADDING));
    return true;
}

viewer_rect viewer_begin_dialog(viewer_kit *kit, const char *title, int width, int height)
{
    const viewer_rect all = kit->canvas.clip;
    viewer_fill(&kit->canvas, all, VIEWER_VEIL);
    viewer_add_spot(kit, all, (viewer_action){VIEWER_ESCAPE}, NULL);
    const viewer_rect card = viewer_centred(kit, viewer_inset(all, viewer_px(kit, VIEWER_GAP)),
                                            width, height + VIEWER_DIALOG_TRIM);
    viewer_fill_round(&kit->canvas, card, viewer_px(kit, 8), VIEWER_BAR);
    viewer_card(kit, card, VIEWER_EDGE);
    viewer_rect inside = viewer_inset(card, viewer_px(kit, 16));
    const viewer_rect head = viewer_take_top(kit, &inside, 22);
    viewer_take_top(kit, &inside, 10);
    viewer_text(kit, head, title, VIEWER_STYLE(VIEWER_TEXT, VIEWER_LEFT, VIEWER_BOLD));
    viewer_text(kit, head, "Esc closes", VIEWER_STYLE(VIEWER_DIM, VIEWER_RIGHT));
    return inside;
}

void viewer_button(viewer_kit *kit, viewer_rect rect, const char *label, bool is_on,
                   viewer_action action, const char *tip)
{
    const int radius = viewer_px(kit, 6);
    if (is_on) viewer_fill_round(&kit->canvas, rect, radius, viewer_faded(VIEWER_ACCENT, 0x30));
    if (viewer_rect_has(rect, kit->pointer[0], kit->pointer[1]))
        viewer_fill_round(&kit->canvas, rect, radius, VIEWER_HOVER);
    viewer_text(kit, rect, label, VIEWER_STYLE(is_on ? VIEWER_ACCENT : VIEWER_TEXT, VIEWER_CENTRE));
    viewer_add_spot(kit, rect, action, tip);
}

base_label viewer_grouped(uint64_t number)
{
    if (number < 1000) return base_label_of("%" PRIu64, number);
    return base_label_of("%s,%03" PRIu64, viewer_grouped(number / 1000).text, number % 1000);
}

base_label viewer_end_label(double end, double other)
{
    return base_label_of("%.4g", fabs(end) < 1e-9 * fabs(other) ? 0 : end);
}
