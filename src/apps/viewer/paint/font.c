#include "apps/viewer/paint/font.h"

#include <math.h>
#include <stdlib.h>

#include "apps/viewer/paint/glyphs.h"
#include "base/numbers.h"

enum { FIXED_WIDTH = 5, CAPITALS = 9, CURVE_PIECES = 8 };

typedef struct {
    viewer_rect box; /* from where the letter begins on the baseline */
    uint8_t *mask;
    int advance;
} letter;

struct viewer_font {
    float size;
    viewer_face face;
    letter letters[VIEWER_GLYPHS];
};

typedef struct {
    letter *letter;
    float size, radius;
    float squeeze, indent; /* of x, before it is fitted to pixels */
    viewer_point origin;   /* in the mask */
    viewer_point at, corner;
    bool is_down, has_corner, has_moved;
} pen;

/* Whole units land on whole pixels, and the rest in between. */
static float hinted(float units, float size)
{
    const float below = floorf(units), low = roundf(below * size);
    return low + (units - below) * (roundf((below + 1) * size) - low);
}

static void ink(const pen *p, viewer_point a, viewer_point b, float radius)
{
    const viewer_rect box = p->letter->box;
    const int left = (int)fmaxf(fminf(a.x, b.x) - radius - 1, 0);
    const int top = (int)fmaxf(fminf(a.y, b.y) - radius - 1, 0);
    const int right = (int)fminf(fmaxf(a.x, b.x) + radius + 2, (float)box.w);
    const int bottom = (int)fminf(fmaxf(a.y, b.y) + radius + 2, (float)box.h);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++) {
            const viewer_point middle = {(float)x + 0.5f, (float)y + 0.5f};
            const float share = radius + 0.5f - viewer_distance_to_segment(middle, a, b);
            const uint8_t coverage = (uint8_t)(255 * BASE_CLAMP(share, 0, 1));
            uint8_t *own = &p->letter->mask[y * box.w + x];
            if (coverage > *own) *own = coverage;
        }
}

/* A corner is cut by a conic, weighted to be a little squarer than an ellipse. */
static void go_to(pen *p, viewer_point to)
{
    const viewer_point from = p->at;
    for (int i = 1; p->has_corner && i < CURVE_PIECES; i++) {
        const float t = (float)i / CURVE_PIECES;
        const float a = (1 - t) * (1 - t), b = 1.6f * t * (1 - t), c = t * t, sum = a + b + c;
        const viewer_point next = {(a * from.x + b * p->corner.x + c * to.x) / sum,
                                   (a * from.y + b * p->corner.y + c * to.y) / sum};
        ink(p, p->at, next, p->radius);
        p->at = next;
    }
    if (p->is_down) ink(p, p->at, to, p->radius);
    p->has_moved = p->is_down;
    p->is_down = true;
    p->has_corner = false;
    p->at = to;
}

static void lift(pen *p)
{
    if (p->is_down && !p->has_moved) ink(p, p->at, p->at, 1.4f * p->radius);
    p->is_down = false;
}

static void trace(pen *p, const char *track)
{
    while (*track) {
        const bool is_corner = *track == '~';
        char *end;
        const float x = strtof(track + is_corner, &end), y = strtof(end + 1, &end);
        const viewer_point point = {p->origin.x + hinted(p->indent + x * p->squeeze, p->size),
                                    p->origin.y - hinted(y, p->size)};
        if (is_corner && p->has_corner)
            go_to(p, (viewer_point){(p->corner.x + point.x) / 2, (p->corner.y + point.y) / 2});
        if (is_corner) {
            p->corner = point;
            p->has_corner = true;
        } else {
            go_to(p, point);
        }
        if (*end != ' ') lift(p);
        track = end + (*end != '\0');
    }
}

static bool cut(viewer_font *font, const viewer_glyph *glyph, letter *l)
{
    const float size = font->size, stroke = size * (font->face == VIEWER_BOLD ? 1.6f : 1.15f);
    const int width = font->face == VIEWER_FIXED ? FIXED_WIDTH : glyph->width;
    const int margin = (int)ceilf(stroke + size), bearing = (int)size;
    const int top = (int)hinted(VIEWER_GLYPH_TOP, size) + margin;
    const int inked = (int)hinted((float)width, size);
    l->advance = inked + (int)lroundf(size * (size < 1.25f ? 3 : 2.6f));
    l->box = (viewer_rect){bearing - margin, -top, inked + 2 * margin + 1,
                           top - (int)hinted(VIEWER_GLYPH_BOTTOM, size) + margin + 1};
    l->mask = calloc((size_t)l->box.w, (size_t)l->box.h);
    if (!l->mask) return false;
    /* A stroke of an odd number of pixels is sharpest along their middles. */
    const float centring = (int)stroke % 2 ? 0.5f : 0;
    const bool is_wide = glyph->width > width;
    pen p = {l,
             size,
             stroke / 2,
             .squeeze = is_wide ? (float)width / (float)glyph->width : 1,
             .indent = is_wide ? 0 : floorf((float)(width - glyph->width) / 2),
             .origin = {(float)margin + centring, (float)top + centring}};
    trace(&p, glyph->track);
    return true;
}

viewer_font *viewer_font_create(float size, viewer_face face)
{
    viewer_font *font = calloc(1, sizeof *font);
    if (!font) return NULL;
    font->size = size;
    font->face = face;
    for (int code = 0; code < VIEWER_GLYPHS; code++) {
        const viewer_glyph *glyph = &viewer_glyphs[code];
        if (!glyph->track) glyph = &viewer_glyphs[code == '\t' ? ' ' : '?'];
        if (!cut(font, glyph, &font->letters[code])) {
            viewer_font_destroy(font);
            return NULL;
        }
    }
    return font;
}

void viewer_font_destroy(viewer_font *font)
{
    for (int code = 0; font && code < VIEWER_GLYPHS; code++) free(font->letters[code].mask);
    free(font);
}

/* NULL for the later bytes of a character in UTF-8. */
static const letter *letter_of(const viewer_font *font, char byte)
{
    const unsigned code = (unsigned char)byte;
    return (code & 0xc0) == 0x80 ? NULL : &font->letters[code < VIEWER_GLYPHS ? code : '?'];
}

size_t viewer_font_fit(const viewer_font *font, const char *text, size_t length, int room,
                       int *width)
{
    *width = 0;
    for (size_t i = 0; i < length; i++) {
        const letter *l = letter_of(font, text[i]);
        if (l && l->advance > room - *width) return i;
        if (l) *width += l->advance;
    }
    return length;
}

int viewer_font_draw(const viewer_font *font, const viewer_canvas *canvas, int x, int y,
                     const char *text, size_t length, viewer_colour colour)
{
    const int baseline = y + (int)hinted(CAPITALS, font->size) / 2;
    for (size_t i = 0; i < length; i++) {
        const letter *l = letter_of(font, text[i]);
        if (!l) continue;
        const viewer_rect box = {x + l->box.x, baseline + l->box.y, l->box.w, l->box.h};
        viewer_fill_mask(canvas, box, l->mask, colour);
        x += l->advance;
    }
    return x;
}
