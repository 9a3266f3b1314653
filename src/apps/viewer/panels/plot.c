#include "apps/viewer/panels/plot.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

enum { HEAD = 18, CHART = 46, SCALAR_CHART = 20, SCALAR = HEAD + SCALAR_CHART + 2 * 4 };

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

static void draw_head(viewer_painter *painter, viewer_rect *inside, const char *name,
                      const char *value)
{
    viewer_rect head = viewer_take_top(painter, inside, HEAD);
    head.w -= viewer_text(painter, head, value, VIEWER_STYLE(VIEWER_TEXT, VIEWER_RIGHT));
    viewer_text(painter, head, name, VIEWER_STYLE(VIEWER_DIM));
    viewer_take_top(painter, inside, 4);
}

void viewer_draw_plot(viewer_painter *painter, const viewer_plot *plot, const char *field,
                      viewer_rect *column)
{
    viewer_rect inside;
    if (!plot->count || !viewer_stack_card(painter, column, HEAD + 4 + CHART, &inside)) return;
    const double value = plot->samples[plot->count - 1].value;
    const base_str latest = field ? base_strf("%.5g", value) : viewer_grouped((uint64_t)value);
    draw_head(painter, &inside, field ? base_strf("Mean of %s", field).text : "Population",
              latest.text);
    draw_curve(painter, plot, inside);
}

/* ---- Scalars ---- */

void viewer_scalar_plots_add(viewer_scalar_plots *plots, const viewer_info *info)
{
    const size_t count = BASE_MIN(info->scalar_count, VIEWER_MAX_SCALARS);
    for (size_t i = 0; i < count; i++) {
        const viewer_parameter *scalar = &info->scalars[i];
        viewer_plot *plot = &plots->of[i].plot;
        /* A model that was read again may have other scalars. */
        if (i >= plots->count || strcmp(plots->of[i].name, scalar->name) != 0) plot->count = 0;
        memcpy(plots->of[i].name, scalar->name, sizeof scalar->name);
        viewer_plot_rewind(plot, info->stale_from);
        viewer_plot_add(plot, info->step, scalar->value);
    }
    plots->count = count;
}

void viewer_draw_scalar_plots(viewer_painter *painter, const viewer_scalar_plots *plots,
                              const viewer_info *info, int wanted, viewer_rect *column)
{
    const int units = (int)((float)column->h / painter->density);
    const int room = units - BASE_MIN(wanted, units * 2 / 5) - 2 * VIEWER_PADDING;
    const int count = (int)info->scalar_count;
    const int shown =
        BASE_MIN((int)plots->count, count * SCALAR <= room ? count : (room - HEAD) / SCALAR);
    viewer_rect inside;
    if (shown < 1 ||
        !viewer_stack_card(painter, column, shown * SCALAR + (shown < count ? HEAD : 0), &inside))
        return;
    for (int i = 0; i < shown; i++) {
        const viewer_parameter *scalar = &info->scalars[i];
        draw_head(painter, &inside, scalar->name,
                  base_strf("%.*g", scalar->is_whole ? 10 : 5, scalar->value).text);
        const viewer_rect chart = viewer_take_top(painter, &inside, SCALAR_CHART);
        if (plots->of[i].plot.count) draw_curve(painter, &plots->of[i].plot, chart);
        viewer_take_top(painter, &inside, 4);
    }
    if (shown < count)
        viewer_text(painter, inside, base_strf("No room for %d more", count - shown).text,
                    VIEWER_STYLE(VIEWER_DIM, VIEWER_CENTRE));
}
