#include "formats/diff_image.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/canvas.h"
#include "formats/colours.h"
#include "formats/font.h"

enum { MARGIN = 20, LETTER = 2, LINE = LETTER * FONT_HEIGHT + 6, TICK = 8, BAR = 10 };
enum { MAX_CELL = 48, MIN_PANEL_HEIGHT = 32, DIFFERENCE = 2, PANELS = 3 };

static const canvas_colour background = {{255, 255, 255}}, ink = {{20, 20, 20}};
static const canvas_colour same = {{32, 32, 32}}, allowed = {{70, 90, 130}};
static const canvas_colour marker = {{255, 0, 0}}, not_finite = {{255, 0, 255}};

typedef struct {
    const diff_image *t;
    canvas canvas;
    int cell[2]; /* in pixels */
    double low, high, largest;
} painter;

static double gap_at(const diff_image *t, int i)
{
    return fabs(t->values[1][i] - t->values[0][i]);
}

static void find_ranges(painter *p)
{
    const diff_image *t = p->t;
    p->low = INFINITY;
    p->high = -INFINITY;
    for (int i = 0; i < t->width * t->height; i++) {
        if (t->differs[i] && isfinite(gap_at(t, i))) p->largest = fmax(p->largest, gap_at(t, i));
        for (int n = 0; n < 2; n++) {
            if (!isfinite(t->values[n][i])) continue;
            p->low = fmin(p->low, t->values[n][i]);
            p->high = fmax(p->high, t->values[n][i]);
        }
    }
}

/* Even the smallest difference contrasts with the colour of equal cells. */
static canvas_colour shade(int panel, double share)
{
    canvas_colour colour = {
        {(uint8_t)(190 + 65 * share), (uint8_t)(90 + 150 * share), (uint8_t)(20 + 130 * share)}};
    if (panel != DIFFERENCE) formats_colour(NULL, share, colour.rgb);
    return colour;
}

static canvas_colour colour_at(const painter *p, int panel, int i)
{
    const diff_image *t = p->t;
    const double value = panel == DIFFERENCE ? gap_at(t, i) : t->values[panel][i];
    if (panel == DIFFERENCE && !t->differs[i]) return value > 0 ? allowed : same;
    if (!isfinite(value)) return not_finite;
    if (panel == DIFFERENCE) return shade(panel, p->largest > 0 ? value / p->largest : 1);
    if (t->rule && value < t->rule->states) {
        canvas_colour colour;
        formats_state_colour(NULL, t->rule, (unsigned)value, colour.rgb);
        return colour;
    }
    /* Halved, so that the ends of a double's range do not overflow. */
    const double span = p->high / 2 - p->low / 2;
    return shade(panel, span > 0 ? (value / 2 - p->low / 2) / span : 0);
}

/* Keeps the end of a text that is too long, which is the informative part of a path. */
static void put_text(painter *p, int x, int y, int room, const char *text)
{
    const size_t max_count = (size_t)(room / (FONT_ADVANCE * LETTER)), length = strlen(text);
    const canvas_pen pen = {LETTER, ink};
    if (length > max_count) {
        canvas_text(&p->canvas, x, y, pen, "..");
        x += 2 * FONT_ADVANCE * LETTER;
        text += length - max_count + 2;
    }
    canvas_text(&p->canvas, x, y, pen, text);
}

/* A ring that leaves the cell itself in view, and a tick on each side of the panel. */
static void put_mark(painter *p, canvas_box panel)
{
    enum { CLEAR = 3, THICK = 2, OUT = CLEAR + THICK };
    const int x = panel.x + p->t->mark[0] * p->cell[0], y = panel.y + p->t->mark[1] * p->cell[1];
    const int w = p->cell[0], h = p->cell[1], middle_x = x + w / 2 - 1, middle_y = y + h / 2 - 1;
    const canvas_box strokes[] = {
        {x - OUT, y - OUT, w + 2 * OUT, THICK},  {x - OUT, y + h + CLEAR, w + 2 * OUT, THICK},
        {x - OUT, y - OUT, THICK, h + 2 * OUT},  {x + w + CLEAR, y - OUT, THICK, h + 2 * OUT},
        {middle_x, panel.y - TICK, THICK, TICK}, {middle_x, panel.y + panel.height, THICK, TICK},
        {panel.x - TICK, middle_y, TICK, THICK}, {panel.x + panel.width, middle_y, TICK, THICK},
    };
    for (size_t i = 0; i < BASE_COUNT(strokes); i++) canvas_fill(&p->canvas, strokes[i], marker);
}

static void put_scale(painter *p, int panel, int x, int y)
{
    const bool is_gap = panel == DIFFERENCE;
    if (is_gap ? p->largest == 0 : p->t->rule || p->low > p->high) return;
    for (int i = 0; i < DIFF_IMAGE_SIDE; i++)
        canvas_fill(&p->canvas, (canvas_box){x + i, y, 1, BAR},
                    shade(panel, i / (DIFF_IMAGE_SIDE - 1.0)));
    const base_str high = base_strf("%.4g", is_gap ? p->largest : p->high);
    y += BAR + 4;
    put_text(p, x, y, DIFF_IMAGE_SIDE, base_strf("%.4g", is_gap ? 0 : p->low).text);
    put_text(p, x + DIFF_IMAGE_SIDE - canvas_text_width(high.text, LETTER), y, DIFF_IMAGE_SIDE,
             high.text);
}

static void put_panel(painter *p, int panel, canvas_box box)
{
    const diff_image *t = p->t;
    const int marked = t->mark[1] * t->width + t->mark[0], below = box.y + box.height + TICK + 6;
    for (int i = 0; i < t->width * t->height; i++)
        canvas_fill(&p->canvas,
                    (canvas_box){box.x + i % t->width * p->cell[0],
                                 box.y + i / t->width * p->cell[1], p->cell[0], p->cell[1]},
                    colour_at(p, panel, i));
    put_mark(p, box);
    const bool is_gap = panel == DIFFERENCE;
    put_text(p, box.x, box.y - TICK - LINE, DIFF_IMAGE_SIDE,
             is_gap ? "difference" : t->names[panel]);
    put_text(p, box.x, below, DIFF_IMAGE_SIDE,
             base_strf("marked: %.*g", is_gap ? 6 : t->digits[panel],
                       is_gap ? gap_at(t, marked) : t->values[panel][marked])
                 .text);
    put_scale(p, panel, box.x, below + LINE);
}

bool diff_image_save(const diff_image *t, const char *path, gridstep_error *err)
{
    const int side = BASE_MIN(DIFF_IMAGE_SIDE / BASE_MAX(t->width, t->height), MAX_CELL);
    painter p = {t, .cell = {side, BASE_MAX(side, MIN_PANEL_HEIGHT / t->height)}};
    find_ranges(&p);
    canvas_box box = {MARGIN, MARGIN + 3 * LINE + 2 * TICK, t->width * p.cell[0],
                      t->height * p.cell[1]};
    const int width = MARGIN + PANELS * (DIFF_IMAGE_SIDE + MARGIN);
    const int height = box.y + box.height + TICK + 2 * LINE + BAR + MARGIN;
    if (!canvas_create(&p.canvas, width, height, background, err)) return false;
    put_text(&p, MARGIN, MARGIN, width - 2 * MARGIN, t->title);
    put_text(&p, MARGIN, MARGIN + LINE, width - 2 * MARGIN, t->extent);
    for (int panel = 0; panel < PANELS; panel++, box.x += DIFF_IMAGE_SIDE + MARGIN)
        put_panel(&p, panel, box);
    const bool ok = canvas_save(&p.canvas, path, err);
    free(p.canvas.pixels);
    return ok;
}
