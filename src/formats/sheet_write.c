/* Draws a contact sheet: a title, the tiles with their labels, and a model's colour bar. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "formats/font.h"
#include "formats/sheet.h"

static const canvas_colour paper = {{255, 255, 255}}, ink = {{28, 30, 36}},
                           faint = {{104, 108, 118}}, blank = {{232, 233, 237}},
                           red = {{190, 38, 44}};

enum { MAX_TICKS = 8, BAR_WIDTH = 9, MARGIN = 10, SPACE = 4 }; /* the last three in font pixels */

typedef struct {
    const sheet *s;
    sheet_layout l;
    canvas c;
    int unit;        /* a pixel of the font */
    canvas_box grid; /* all the tiles */
    canvas_box bar;  /* empty if there are only rules */
    thumbnail_scale scale;
    int beyond; /* members that the scale leaves out */
    double ticks[MAX_TICKS];
    int tick_count;
} page;

/* ---- The colour scale ---- */

static double magnitude_of(const thumbnail *t)
{
    return BASE_MAX(fabs(t->low), fabs(t->high));
}

/* A power of two, at least 1, that this share of the members below `limit` stay within. */
static double magnitude_within(const sheet *s, double limit, double share)
{
    int counts[DBL_MAX_EXP + 1] = {0}, total = 0, exponent = 0;
    for (int i = 0; i < s->count; i++) {
        const thumbnail *t = &s->members[i].picture;
        if (!t->values || magnitude_of(t) > limit) continue;
        frexp(magnitude_of(t), &exponent);
        counts[BASE_CLAMP(exponent, 0, DBL_MAX_EXP)]++;
        total++;
    }
    exponent = 0;
    for (int within = counts[0]; within < share * total;) within += counts[++exponent];
    return ldexp(1, exponent);
}

/* Members on their way to infinity would leave all the others one flat colour. There may be many
 * that are far gone, and then a few that are just setting out. */
static double largest_heeded(const sheet *s)
{
    const double far_gone = 1000 * magnitude_within(s, INFINITY, 0.25);
    return fmin(far_gone, 4 * magnitude_within(s, far_gone, 0.9));
}

/* False if no member has values. */
static bool choose_scale(page *p)
{
    const sheet *s = p->s;
    const bool has_range = s->range[0] < s->range[1];
    const double largest = has_range ? INFINITY : largest_heeded(s);
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < s->count; i++) {
        const thumbnail *t = &s->members[i].picture;
        if (!t->values) continue;
        p->beyond += magnitude_of(t) > largest;
        if (magnitude_of(t) > largest) continue;
        low = BASE_MIN(low, t->low);
        high = BASE_MAX(high, t->high);
    }
    p->scale = (thumbnail_scale){{low, high}};
    core_settle_range(s->range, formats_diverges(s->palette), p->scale.range);
    formats_levels(s->palette, &p->scale.palette);
    return low <= high;
}

/* The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least this much. */
static double round_number(double least)
{
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void choose_ticks(page *p)
{
    const double low = p->scale.range[0], high = p->scale.range[1], least = high / 6 - low / 6;
    p->ticks[0] = low;
    p->tick_count = 1;
    if (!isnormal(least) || least < 1e-13 * fabs(low)) return;
    const double step = round_number(least), first = ceil(low / step - 1e-6);
    for (p->tick_count = 0; p->tick_count < MAX_TICKS; p->tick_count++) {
        p->ticks[p->tick_count] = (first + p->tick_count) * step;
        if (p->ticks[p->tick_count] - high > 1e-6 * step) break;
    }
}

static base_str tick_text(const page *p, int tick)
{
    return base_strf("%.*g", p->tick_count > 1 ? 14 : 6, p->ticks[tick]);
}

static void draw_bar(page *p)
{
    const canvas_box bar = p->bar;
    const canvas_pen pen = {p->unit, ink};
    for (int y = 0; y < bar.height; y++) {
        const int level = p->tick_count > 1 ? y * CORE_LEVELS / bar.height : 0;
        canvas_fill(&p->c, (canvas_box){bar.x, bar.y + bar.height - 1 - y, bar.width, 1},
                    thumbnail_colour(p->scale.palette.levels[level]));
    }
    for (int i = 0; i < p->tick_count; i++) {
        const double share = core_share(p->scale.range, p->ticks[i]);
        const int x = bar.x + bar.width, y = bar.y + (int)((1 - share) * (bar.height - p->unit));
        canvas_fill(&p->c, (canvas_box){x, y, 2 * p->unit, p->unit}, faint);
        canvas_text(&p->c, x + SPACE * p->unit, y - FONT_CAPITALS / 2 * p->unit, pen,
                    tick_text(p, i).text);
    }
    canvas_text(&p->c, bar.x, bar.y - (FONT_HEIGHT + SPACE) * p->unit, pen, p->s->field.text);
}

/* ---- Tiles ---- */

static void centre_text(page *p, int x, int y, canvas_pen pen, const char *text)
{
    canvas_text(&p->c, x - canvas_text_width(text, pen.scale) / 2, y, pen, text);
}

static void draw_nonfinite(page *p, canvas_box box, uint64_t step)
{
    canvas_fill(&p->c, box, red);
    const base_str when = base_strf("step %" PRIu64, step);
    const bool is_flat = box.width > 6 * box.height;
    const base_str what = base_strf("blew up%s%s", is_flat ? " at " : "", is_flat ? when.text : "");
    const int lines = is_flat ? 1 : 2, line = FONT_HEIGHT + 2;
    const int width = BASE_MAX(canvas_text_width(what.text, 1), canvas_text_width(when.text, 1));
    const int room = BASE_MIN(box.width / (width + 4), box.height / (lines * line));
    const canvas_pen pen = {BASE_MIN(room, p->unit), paper};
    const int x = box.x + box.width / 2;
    const int y = box.y + (box.height - ((lines - 1) * line + FONT_CAPITALS) * pen.scale) / 2;
    centre_text(p, x, y, pen, what.text);
    if (!is_flat) centre_text(p, x, y + line * pen.scale, pen, when.text);
}

static canvas_box tile_of(const page *p, int column, int row)
{
    const sheet_layout *l = &p->l;
    return (canvas_box){p->grid.x + column * l->pitch[0] +
                            (l->pitch[0] - l->gap[0] - l->tile[0]) / 2,
                        p->grid.y + row * l->pitch[1], l->tile[0], l->tile[1]};
}

static void draw_member(page *p, int index)
{
    const sheet_layout *l = &p->l;
    const sheet_member *member = &p->s->members[index];
    const canvas_box tile = tile_of(p, index % l->counts[0], index / l->counts[0]);
    canvas_box box = sheet_picture_size(l, &member->picture);
    box.x = tile.x + (l->has_only_lines ? 0 : (tile.width - box.width) / 2);
    box.y = tile.y + (tile.height - box.height) / 2;
    canvas_fill(&p->c, tile, member->picture.is_boundless ? member->picture.ground : blank);
    if (member->is_nonfinite)
        draw_nonfinite(p, box, member->step);
    else
        thumbnail_draw(&member->picture, &p->scale, &p->c, box);
    const int scale = l->tile_text_scale;
    for (int line = 0; line < l->caption_lines; line++)
        centre_text(p, tile.x + tile.width / 2,
                    tile.y + tile.height + (3 + line * (FONT_HEIGHT + 3)) * scale,
                    (canvas_pen){scale, line ? faint : ink},
                    sheet_caption(p->s, l, index, line).text);
}

/* ---- Axes ---- */

/* Labels that would touch are thinned out, and then ticks show whose they are. */
static int stride_for(int needed, int pitch)
{
    return needed <= pitch ? 1 : (int)lround(round_number((double)needed / pitch));
}

static void draw_columns(page *p)
{
    const sheet_layout *l = &p->l;
    const int scale = l->tile_text_scale;
    const int stride =
        stride_for((sheet_widest_label(p->s, l, 0) + FONT_ADVANCE) * scale, l->pitch[0]);
    const int y = p->grid.y - FONT_HEIGHT * scale - SPACE * p->unit;
    for (int column = 0; column < l->counts[0]; column += stride) {
        const int x = tile_of(p, column, 0).x + l->tile[0] / 2;
        centre_text(p, x, y, (canvas_pen){scale, ink}, sheet_label(p->s, l, 0, column).text);
        if (stride > 1)
            canvas_fill(
                &p->c, (canvas_box){x - p->unit / 2, p->grid.y - 3 * p->unit, p->unit, 2 * p->unit},
                faint);
    }
    centre_text(p, p->grid.x + p->grid.width / 2, y - (FONT_HEIGHT + SPACE) * p->unit,
                (canvas_pen){p->unit, ink}, sheet_heading(p->s, l, 0).text);
}

/* A short name reads better upright. */
static bool is_turned(const char *heading)
{
    return canvas_text_width(heading, 1) > 2 * FONT_ADVANCE;
}

static void draw_rows(page *p)
{
    const sheet_layout *l = &p->l;
    const int scale = l->tile_text_scale;
    const int stride = stride_for((l->pitch[1] > 9 * scale ? 9 : 16) * scale, l->pitch[1]);
    for (int row = 0; row < l->counts[1]; row += stride) {
        const base_str label = sheet_label(p->s, l, 1, row);
        const int y = tile_of(p, 0, row).y + l->tile[1] / 2;
        canvas_text(&p->c, p->grid.x - (SPACE + 1) * p->unit - canvas_text_width(label.text, scale),
                    y - FONT_CAPITALS * scale / 2, (canvas_pen){scale, ink}, label.text);
        if (stride > 1)
            canvas_fill(
                &p->c, (canvas_box){p->grid.x - 3 * p->unit, y - p->unit / 2, 2 * p->unit, p->unit},
                faint);
    }
    const base_str heading = sheet_heading(p->s, l, 1);
    const canvas_pen pen = {p->unit, ink, is_turned(heading.text)};
    const int shift =
        pen.runs_up ? canvas_text_width(heading.text, p->unit) : -FONT_CAPITALS * p->unit;
    canvas_text(&p->c, MARGIN * p->unit, p->grid.y + (p->grid.height + shift) / 2, pen,
                heading.text);
}

/* ---- The page ---- */

static base_str footnote(const page *p)
{
    int nonfinite = 0;
    for (int i = 0; i < p->s->count; i++) nonfinite += p->s->members[i].is_nonfinite;
    base_str note = base_strf("%d member%s", p->s->count, p->s->count > 1 ? "s" : "");
    if (nonfinite) note = base_strf("%s; %d blew up (red)", note.text, nonfinite);
    if (p->beyond) note = base_strf("%s; %d far off the scale", note.text, p->beyond);
    return p->l.is_fitted ? base_strf("%s; each at its own zoom", note.text) : note;
}

static void place_grid(page *p, bool has_bar)
{
    const sheet_layout *l = &p->l;
    const int line = (FONT_HEIGHT + SPACE) * p->unit;
    const base_str heading = sheet_heading(p->s, l, 1);
    p->grid = (canvas_box){MARGIN * p->unit, MARGIN * p->unit + line + SPACE * p->unit,
                           l->counts[0] * l->pitch[0] - l->gap[0],
                           l->counts[1] * l->pitch[1] - l->gap[1]};
    if (*heading.text)
        p->grid.x += (is_turned(heading.text) ? FONT_HEIGHT * p->unit
                                              : canvas_text_width(heading.text, p->unit)) +
                     4 * SPACE * p->unit + sheet_widest_label(p->s, l, 1) * l->tile_text_scale;
    if (*sheet_heading(p->s, l, 0).text) p->grid.y += line;
    if (has_bar || *sheet_label(p->s, l, 0, 0).text) p->grid.y += line;
    if (has_bar)
        p->bar = (canvas_box){p->grid.x + p->grid.width + MARGIN * p->unit, p->grid.y,
                              BAR_WIDTH * p->unit,
                              BASE_CLAMP(p->grid.height, 80 * p->unit, 200 * p->unit)};
}

static int page_width(const page *p, const char *note)
{
    int right = p->grid.x + p->grid.width;
    if (p->bar.width) right = p->bar.x + canvas_text_width(p->s->field.text, p->unit);
    for (int i = 0; i < p->tick_count; i++) {
        const int end = p->bar.x + p->bar.width + SPACE * p->unit +
                        canvas_text_width(tick_text(p, i).text, p->unit);
        right = BASE_MAX(right, end);
    }
    const int words =
        BASE_MAX(canvas_text_width(p->s->title.text, p->unit), canvas_text_width(note, p->unit));
    return BASE_MAX(right, MARGIN * p->unit + words) + MARGIN * p->unit;
}

bool sheet_save(const sheet *s, const char *path, gridstep_error *err)
{
    page p = {s, sheet_lay_out(s)};
    p.unit = p.l.text_scale;
    const bool has_bar = choose_scale(&p);
    if (has_bar) choose_ticks(&p);
    place_grid(&p, has_bar);
    const base_str note = footnote(&p);
    const int margin = MARGIN * p.unit;
    const int bottom = p.grid.y + BASE_MAX(p.grid.height, p.bar.height) + 2 * SPACE * p.unit;
    if (!canvas_create(&p.c, page_width(&p, note.text), bottom + FONT_CAPITALS * p.unit + margin,
                       paper, err))
        return false;
    canvas_text(&p.c, margin, margin, (canvas_pen){p.unit, ink}, s->title.text);
    canvas_text(&p.c, margin, bottom, (canvas_pen){p.unit, faint}, note.text);
    for (int i = 0; i < s->count; i++) draw_member(&p, i);
    draw_columns(&p);
    draw_rows(&p);
    if (has_bar) draw_bar(&p);
    const bool ok = canvas_save(&p.c, path, err);
    free(p.c.pixels);
    return ok;
}
