#include "apps/viewer/state/plot.h"

#include <math.h>
#include <string.h>

#include "base/numbers.h"

void viewer_plot_rewind(viewer_plot *plot, uint64_t step)
{
    while (plot->count && plot->samples[plot->count - 1].step >= step) plot->count--;
}

void viewer_plot_add(viewer_plot *plot, uint64_t step, double value)
{
    viewer_plot *p = plot;
    if (!isfinite(value)) return;
    /* The run is the same while the user goes back and forth in it. */
    if (p->count && step < p->samples[p->count - 1].step) return;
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
