/* Where a sheet's members go, how large they are drawn, and what their labels say. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "formats/font.h"
#include "formats/sheet.h"

enum {
    THUMBNAIL_PIXELS = 1 << 23, /* of all the members together */
    MAX_TILE = 512,
    MAX_LINE = 1024,
    /* of all the tiles together; the user's scale may raise it to MAX_SIDE */
    DEFAULT_SIDE = 3200,
    MAX_SIDE = 8192,
    MAX_CAPTIONS = 400,
    MAX_CAPTION_AXES = 4,
    MAX_LABEL_LENGTH = 32
};

int sheet_thumbnail_side(int count, bool is_line)
{
    const int pixels = THUMBNAIL_PIXELS / count;
    return is_line ? BASE_MIN(pixels, MAX_LINE) : BASE_MIN((int)sqrt(pixels), MAX_TILE);
}

static int divide_up(int64_t a, int64_t b)
{
    return (int)((a + b - 1) / b);
}

/* ---- Labels ---- */

/* A long text keeps its two ends, where names most often differ. */
static base_str shorten(const char *text)
{
    const size_t length = strlen(text), half = MAX_LABEL_LENGTH / 2 - 1;
    if (length <= MAX_LABEL_LENGTH) return base_strf("%s", text);
    return base_strf("%.*s..%s", (int)half, text, text + length - half);
}

static base_str value_of(const sheet *s, size_t axis, int member)
{
    uint64_t place = (uint64_t)member;
    for (size_t later = axis + 1; later < s->axes.count; later++) place /= s->axes.counts[later];
    char text[1024];
    s->axes.label(s->axes.user, axis, place % s->axes.counts[axis], text, sizeof text);
    return shorten(text);
}

/* The names of the axes that run in a direction, or with a member its values on them. */
static base_str join(const sheet *s, const sheet_layout *l, int direction, const int *member)
{
    const size_t down = l->axis_count - (l->form == SHEET_MAP);
    base_str text = {""};
    for (size_t i = direction ? 0 : down; i < (direction ? down : l->axis_count); i++) {
        const size_t axis = l->axes[i];
        text = base_strf("%s%s%s", text.text, *text.text ? ", " : "",
                         member ? value_of(s, axis, *member).text : s->axes.names[axis]);
    }
    return text;
}

base_str sheet_heading(const sheet *s, const sheet_layout *l, int direction)
{
    return l->form == SHEET_CAPTIONED ? (base_str){""} : join(s, l, direction, NULL);
}

base_str sheet_label(const sheet *s, const sheet_layout *l, int direction, int place)
{
    if (l->form == SHEET_CAPTIONED) return (base_str){""};
    if (l->form == SHEET_ROWS && !direction)
        return l->counts[0] > 1 ? base_strf("+%d", place) : (base_str){""};
    return join(s, l, direction, &(int){direction ? place * l->counts[0] : place});
}

int sheet_widest_label(const sheet *s, const sheet_layout *l, int direction)
{
    int widest = 0;
    for (int place = 0; place < l->counts[direction]; place++) {
        const int width = canvas_text_width(sheet_label(s, l, direction, place).text, 1);
        widest = BASE_MAX(widest, width);
    }
    return widest;
}

static int axes_in_captions(const sheet_layout *l)
{
    return l->axis_count > MAX_CAPTION_AXES ? 1 : (int)l->axis_count;
}

base_str sheet_caption(const sheet *s, const sheet_layout *l, int member, int line)
{
    const int64_t *cells = s->members[member].picture.cells;
    if (line == axes_in_captions(l) && s->members[member].has_died_out) return (base_str){"empty"};
    if (line == axes_in_captions(l))
        return cells[0] ? base_strf("%" PRId64 "x%" PRId64, cells[0], cells[1]) : (base_str){""};
    if (l->axis_count > MAX_CAPTION_AXES) return base_strf("member %d", member);
    const char *name = s->axes.names[l->axes[line]];
    const base_str value = value_of(s, l->axes[line], member);
    const bool needs_no_name = strcmp(name, "input") == 0 || strcmp(name, "rule") == 0;
    return needs_no_name ? value : base_strf("%s=%s", shorten(name).text, value.text);
}

/* ---- Sizes ---- */

static int64_t longest_side(const thumbnail *t)
{
    return BASE_MAX(t->cells[0], t->cells[1]);
}

static void measure_members(const sheet *s, sheet_layout *l)
{
    for (size_t axis = 0; axis < s->axes.count; axis++)
        if (s->axes.counts[axis] > 1) l->axes[l->axis_count++] = axis;
    const thumbnail *first = NULL;
    int64_t shortest = INT64_MAX;
    l->longest = 1;
    l->has_only_lines = true;
    for (int i = 0; i < s->count; i++) {
        const thumbnail *t = &s->members[i].picture;
        if (!t->cells[0]) continue;
        if (!first) first = t;
        l->has_only_lines &= t->is_line;
        l->has_sizes |= t->cells[0] != first->cells[0] || t->cells[1] != first->cells[1];
        l->longest = BASE_MAX(l->longest, longest_side(t));
        shortest = BASE_MIN(shortest, longest_side(t));
    }
    l->is_fitted = l->longest / 8 > shortest;
}

/* A map that would be a long ribbon is wrapped instead. */
static bool fits_map(const sheet_layout *l, int columns, int rows)
{
    if (l->axis_count < 2) return false;
    if (l->has_only_lines) return columns <= 16 && rows <= MAX_SIDE;
    const int more = BASE_MAX(columns, rows), fewer = BASE_MIN(columns, rows);
    return more <= 24 || more <= 6 * fewer;
}

/* A little wider than high, and without a ragged last row where possible. */
static int wrapped_columns(int count)
{
    const int min_columns = (int)ceil(sqrt(count));
    if (count <= 5) return count;
    if (count > MAX_CAPTIONS) return (int)base_round_up((uint64_t)min_columns, 10);
    for (int columns = min_columns; 2 * columns <= 3 * min_columns; columns++)
        if (count % columns == 0) return columns;
    return min_columns;
}

static void choose_style(const sheet *s, sheet_layout *l)
{
    int columns = l->axis_count ? (int)s->axes.counts[l->axes[l->axis_count - 1]] : 1;
    if (fits_map(l, columns, s->count / columns)) {
        l->form = SHEET_MAP;
    } else if (l->has_only_lines) {
        l->form = SHEET_ROWS;
        columns = divide_up(s->count, MAX_SIDE);
    } else {
        l->form = s->count <= MAX_CAPTIONS ? SHEET_CAPTIONED : SHEET_ROWS;
        columns = wrapped_columns(s->count);
    }
    l->counts[0] = columns;
    l->counts[1] = divide_up(s->count, columns);
}

/* A whole number of pixels a cell, or of cells a pixel, keeps a pattern crisp. */
static int choose_side(const sheet *s, const sheet_layout *l)
{
    const int tiles = l->has_only_lines ? l->counts[0] : BASE_MAX(l->counts[0], l->counts[1]);
    const int kept = sheet_thumbnail_side(s->count, l->has_only_lines);
    const int room = BASE_MAX(BASE_MIN(DEFAULT_SIDE / tiles, kept), 1);
    const int preferred = BASE_CLAMP(1280 / tiles, 64, l->has_only_lines ? MAX_LINE : 256);
    const int64_t max_zoom = l->longest <= kept ? MAX_SIDE / tiles / l->longest : 0;
    if (s->scale && max_zoom) return (int)(l->longest * BASE_MIN((int64_t)s->scale, max_zoom));
    if (l->is_fitted) return BASE_MIN(room, preferred);
    if (l->longest > room) return divide_up(l->longest, divide_up(l->longest, room));
    return (int)(l->longest * BASE_MAX(BASE_MIN(room, preferred) / l->longest, 1));
}

canvas_box sheet_picture_size(const sheet_layout *l, const thumbnail *t)
{
    enum { MAX_FITTED_ZOOM = 12 };
    if (!t->cells[0]) return (canvas_box){0};
    double zoom = (double)l->side / (double)(l->is_fitted ? longest_side(t) : l->longest);
    if (l->is_fitted && zoom > 1 && !t->is_line) zoom = BASE_MIN(floor(zoom), MAX_FITTED_ZOOM);
    canvas_box size = {.width = (int)lround(zoom * (double)t->cells[0]),
                       .height = (int)lround(zoom * (double)t->cells[1])};
    if (t->is_line)
        size.height = l->has_only_lines ? BASE_MIN(1200 / l->counts[1], 28) : l->side / 6;
    return (canvas_box){.width = BASE_MAX(size.width, 1), .height = BASE_MAX(size.height, 1)};
}

static int gap_for(int tile)
{
    return tile >= 48 ? 4 : tile >= 16 ? 2 : tile >= 8;
}

static void measure_tiles(const sheet *s, sheet_layout *l)
{
    l->side = choose_side(s, l);
    l->tile[0] = l->tile[1] = 1;
    for (int i = 0; i < s->count; i++) {
        const canvas_box size = sheet_picture_size(l, &s->members[i].picture);
        const int margins = s->members[i].picture.is_boundless ? l->side / 8 : 0;
        l->tile[0] = BASE_MAX(l->tile[0], size.width + margins);
        l->tile[1] = BASE_MAX(l->tile[1], size.height + margins);
    }
    for (int i = 0; i < 2; i++) l->gap[i] = gap_for(l->tile[l->has_only_lines ? i : 0]);
    const int extent = BASE_MAX(l->counts[0] * l->tile[0], l->counts[1] * l->tile[1]);
    l->text_scale = l->tile_text_scale = 2 + extent / 1800;
}

/* Makes room for every caption, and for every column's label unless there are many. */
static void fit_text(const sheet *s, sheet_layout *l)
{
    int widest = l->counts[0] <= 24 ? sheet_widest_label(s, l, 0) : 0;
    if (l->form == SHEET_CAPTIONED) {
        bool size_varies = false;
        for (size_t i = 0; i < l->axis_count; i++)
            size_varies |= strcmp(s->axes.names[l->axes[i]], "size") == 0;
        l->caption_lines = axes_in_captions(l) + (l->has_sizes && !size_varies);
    }
    for (int i = 0; i < s->count * l->caption_lines; i++) {
        const base_str caption = sheet_caption(s, l, i / l->caption_lines, i % l->caption_lines);
        widest = BASE_MAX(widest, canvas_text_width(caption.text, 1));
    }
    if (widest) {
        widest += FONT_ADVANCE;
        l->tile_text_scale = BASE_CLAMP((l->tile[0] + l->gap[0]) / widest, 1, l->text_scale);
    }
    if (l->caption_lines) l->gap[0] = l->gap[1] = 5 * l->tile_text_scale;
    l->pitch[0] = BASE_MAX(l->tile[0] + l->gap[0], widest);
    l->pitch[1] =
        l->tile[1] + l->gap[1] + l->caption_lines * (FONT_HEIGHT + 3) * l->tile_text_scale;
}

sheet_layout sheet_lay_out(const sheet *s)
{
    sheet_layout l = {0};
    measure_members(s, &l);
    choose_style(s, &l);
    measure_tiles(s, &l);
    fit_text(s, &l);
    return l;
}
