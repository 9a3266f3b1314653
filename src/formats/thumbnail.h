/* A small picture of a grid. A pixel stands for a square of cells. */
#ifndef FORMATS_THUMBNAIL_H
#define FORMATS_THUMBNAIL_H

#include "formats/canvas.h"
#include "formats/colours.h"

/* {0} shows nothing. */
typedef struct {
    int64_t cells[2];     /* across and down */
    bool is_line;         /* of a model with one axis */
    bool is_boundless;    /* a part of the unbounded plane */
    canvas_colour ground; /* the rest of that */
    int width, height;
    core_pixel *colours; /* a rule's */
    double *values;      /* a model's, which get their colours once the scale is known */
    double low, high;    /* of the values */
} thumbnail;

typedef struct {
    double range[2];
    core_palette palette;
} thumbnail_scale;

static inline canvas_colour thumbnail_colour(core_pixel pixel)
{
    return (canvas_colour){
        {core_pixel_part(pixel, 0), core_pixel_part(pixel, 1), core_pixel_part(pixel, 2)}};
}

/* Stretches or shrinks it to fill the box. */
void thumbnail_draw(const thumbnail *t, const thumbnail_scale *scale, canvas *c, canvas_box box);

void thumbnail_free(thumbnail *t);

#endif
