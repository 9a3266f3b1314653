/* Samples over the whole run, for plots: of the population or a field's mean, and of a model's
 * scalars. */
#ifndef VIEWER_PLOT_H
#define VIEWER_PLOT_H

#include "apps/viewer/messages.h"

enum { VIEWER_MAX_SAMPLES = 256 };

/* Start it as {0}. When it is full it drops every second sample. */
typedef struct {
    struct {
        uint64_t step;
        double value;
    } samples[VIEWER_MAX_SAMPLES];
    size_t count;
} viewer_plot;

/* Drops the samples of this step and later ones. */
void viewer_plot_rewind(viewer_plot *plot, uint64_t step);

/* Replaces any sample of this step. Does nothing if there are later ones. */
void viewer_plot_add(viewer_plot *plot, uint64_t step, double value);

/* Start it as {0}. */
typedef struct {
    struct {
        char name[64];
        viewer_plot plot;
    } of[VIEWER_MAX_SCALARS];
    size_t count;
} viewer_scalar_plots;

/* Drops the samples that were undone, and adds those of the info's step. */
void viewer_scalar_plots_add(viewer_scalar_plots *plots, const viewer_info *info);

#endif
