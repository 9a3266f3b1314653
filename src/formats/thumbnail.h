/* A small picture of a grid, taken in constant memory. A pixel stands for a square of cells. */
#ifndef FORMATS_THUMBNAIL_H
#define FORMATS_THUMBNAIL_H

#include "formats/canvas.h"
#include "formats/fields.h"
#include "formats/formats.h"

/* {0} shows nothing. */
typedef struct {
    int64_t cells[2];     /* across and down */
    bool is_line;         /* of a model with one axis */
    bool is_boundless;    /* a part of the unbounded plane */
    canvas_colour ground; /* the rest of that */
    int width, height;
    canvas_colour *colours; /* a rule's */
    double *values;         /* a model's, which get their colours once the scale is known */
    double low, high;       /* of the values */
} thumbnail;

/* No side gets more than `longest` pixels. The caller frees *t even after a failure. An empty
 * region gives one dead cell. */
bool thumbnail_of_cells(model_rows cells, model_box region, model_box live, const model_rule *rule,
                        int longest, thumbnail *t, gridstep_error *err);
bool thumbnail_of_field(const formats_view *view, int longest, thumbnail *t, gridstep_error *err);

/* Only the size, for a field whose values cannot be shown. */
thumbnail thumbnail_frame(const formats_view *view);

enum { THUMBNAIL_LEVELS = 256 };

typedef struct {
    double low, high;
    canvas_colour colours[THUMBNAIL_LEVELS];
} thumbnail_scale;

thumbnail_scale thumbnail_scale_of(double low, double high);

/* 0 at the low end of the scale, 1 at the high, and nothing beyond. */
double thumbnail_share(const thumbnail_scale *scale, double value);

/* Stretches or shrinks it to fill the box. */
void thumbnail_draw(const thumbnail *t, const thumbnail_scale *scale, canvas *c, canvas_box box);

void thumbnail_free(thumbnail *t);

#endif
