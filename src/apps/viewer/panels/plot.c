#include "apps/viewer/panels/plot.h"

#include <math.h>

enum { HEAD = 18, CHART = 46 };

void viewer_plot_rewind(viewer_plot *plot, uint64_t step)
{
    while (plot->count && plot->samples[plot->count - 1].step >= step) plot->count--;
}

void viewer_plot_add(viewer_plot *plot, uint64_t step, double value)
{
    viewer_plot *p = plot;
    if (!isfinite(value)) return;
    viewer_plot_rewind(p, step);
    /* The last sample is always the latest, but stays only if it is far enough from the others. */
    if (p->count > 2 && p->samples[p->count - 1].step - p->samples[p->count - 2].step <
                            (step - p->samples[0].step) / VIEWER_MAX_SAMPLES)
        p->count--;
    if (p->count == VIEWER_MAX_SAMPLES) {
        p->count /= 2;
        for (size_t i = 1; i < p->count; i++) p->samples[i] = p->samples[2 * i];
    }
    p->samples[p->count].step = step;
    p->samples[p->count++].value = value;
}

static void shade(const viewer_canvas *canvas, viewer_point a, viewer_point b, int bottom)
{
    for (int x = (int)ceilf(a.x); (float)x < b.x; x++) {
        const int top = (int)(a.y + (b.y - a.y) * ((float)x - a.x) / (b.x - a.x));
        viewer_fill(canvas, (viewer_rect){x, top, 1, bottom - top},
                    viewer_faded(VIEWER_ACCENT, 0x28));
    }
}

static void draw_curve(const viewer_painter *painter, const viewer_plot *p, viewer_rect r)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < p->count; i++) {
        low = fmin(low, p->samples[i].value);
        high = fmax(high, p->samples[i].value);
    }
    /* A minimum span keeps rounding errors in a conserved mean from filling the plot. */
    const double span = fmax(high - low, fmax(1e-3 * fabs(high), 1e-300));
    const double steps = (double)(p->samples[p->count - 1].step - p->samples[0].step);
    viewer_point last = {0};
    for (size_t i = 0; i < p->count; i++) {
        const double x = steps > 0 ? (double)(p->samples[i].step - p->samples[0].step) / steps : 0;
        const double y = 0.5 - 0.9 * (p->samples[i].value - (low + high) / 2) / span;
        const viewer_point point = {(float)(r.x + x * r.w), (float)(r.y + y * r.h)};
        if (i) shade(&painter->canvas, last, point, r.y + r.h);
        if (i) viewer_line(&painter->canvas, last, point, 1.3f * painter->density, VIEWER_ACCENT);
        last = point;
    }
    viewer_line(&painter->canvas, last, last, 5 * painter->density, VIEWER_ACCENT);
}

void viewer_draw_plot(viewer_painter *painter, const viewer_plot *plot, const char *field,
                      viewer_rect *column)
{
    viewer_rect inside;
    if (!plot->count || !viewer_stack_card(painter, column, HEAD + 4 + CHART, &inside)) return;
    const double value = plot->samples[plot->count - 1].value;
    viewer_rect head = viewer_take_top(painter, &inside, HEAD);
    const base_str latest = field ? base_strf("%.5g", value) : viewer_grouped((uint64_t)value);
    head.w -= viewer_text(painter, head, latest.text, VIEWER_STYLE(VIEWER_TEXT, VIEWER_RIGHT));
    viewer_text(painter, head, field ? base_strf("Mean of %s", field).text : "Population",
                VIEWER_STYLE(VIEWER_DIM));
    viewer_take_top(painter, &inside, 4);
    draw_curve(painter, plot, inside);
}
