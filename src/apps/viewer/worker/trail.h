/* The space-time view of a model with one axis: its recent states, a row each, oldest at the top.
 * It keeps values rather than colours, so that the past follows the camera and the palette. */
#ifndef VIEWER_TRAIL_H
#define VIEWER_TRAIL_H

#include "apps/viewer/messages.h"

enum { VIEWER_TRAIL_ROWS = 2304 };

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
    } rows[VIEWER_TRAIL_ROWS];
    size_t first, count;
} viewer_trail;

/* Adds the present state, in place of any rows of this step or later ones. */
bool viewer_trail_add(viewer_trail *trail, gridstep_sim *sim, uint64_t field, gridstep_error *err);

/* Drops the rows of this step and later ones. */
void viewer_trail_rewind(viewer_trail *trail, uint64_t step);

/* The least and the greatest of the values in view. */
void viewer_trail_range(const viewer_trail *trail, const viewer_look *look, double range[2]);

/* With the colours and the range of these facts. */
void viewer_trail_draw(const viewer_trail *trail, const viewer_facts *facts,
                       viewer_picture *picture);

void viewer_trail_clear(viewer_trail *trail);

#endif
