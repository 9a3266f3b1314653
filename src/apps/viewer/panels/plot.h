/* A small plot of the population or a field's mean, over the whole run. */
#ifndef VIEWER_PLOT_H
#define VIEWER_PLOT_H

#include "apps/viewer/paint/painter.h"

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

/* Replaces the samples of this step and later ones. */
void viewer_plot_add(viewer_plot *plot, uint64_t step, double value);

/* `field` is NULL for a population. */
void viewer_draw_plot(viewer_painter *painter, const viewer_plot *plot, const char *field,
                      viewer_rect *column);

#endif
