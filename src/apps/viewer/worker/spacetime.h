/* The space-time view of a model with one axis: its recent states, a row each, oldest at the top.
 * It keeps values rather than colours, so that the past follows the camera and the palette. */
#ifndef VIEWER_SPACETIME_H
#define VIEWER_SPACETIME_H

#include "apps/viewer/messages.h"

enum { VIEWER_SPACETIME_ROWS = 2304 };

/* Start it as {0}. */
typedef struct {
    uint64_t field, cells;
    gridstep_type type;
    uint64_t shrink; /* the cells of which a column is the mean */
    size_t width;
    void *whole;   /* room for the field */
    float *values; /* a ring of rows */
    struct {
        uint64_t step;
        float min, max;
    } rows[VIEWER_SPACETIME_ROWS];
    size_t first, count;
} viewer_spacetime;

/* Adds the present state, in place of any rows of this step or later ones. */
bool viewer_spacetime_add(viewer_spacetime *spacetime, gridstep_sim *sim, uint64_t field,
                          gridstep_error *err);

/* Drops the rows of this step and later ones. */
void viewer_spacetime_rewind(viewer_spacetime *spacetime, uint64_t step);

/* The minimum and maximum of the values in view. */
void viewer_spacetime_range(const viewer_spacetime *spacetime, const viewer_view *view,
                            double range[2]);

/* Draws with the colours and the range in *info. */
void viewer_spacetime_draw(const viewer_spacetime *spacetime, const viewer_info *info,
                           viewer_picture *picture);

void viewer_spacetime_clear(viewer_spacetime *spacetime);

#endif
