/* An RGB picture in memory, to draw on. Whatever falls outside it is clipped. */
#ifndef FORMATS_CANVAS_H
#define FORMATS_CANVAS_H

#include "base/error.h"

typedef struct {
    uint8_t rgb[3];
} canvas_colour;

typedef struct {
    int x, y, width, height;
} canvas_box;

typedef struct {
    int width, height;
    canvas_colour *pixels; /* the owner frees them */
} canvas;

bool canvas_create(canvas *c, int width, int height, canvas_colour background, gridstep_error *err);
void canvas_fill(canvas *c, canvas_box box, canvas_colour colour);

typedef struct {
    int scale; /* magnification of the font */
    canvas_colour ink;
    bool runs_up;
} canvas_pen;

/* (x, y) is the top left corner of the first letter, before any rotation. */
void canvas_text(canvas *c, int x, int y, canvas_pen pen, const char *text);
int canvas_text_width(const char *text, int scale);

/* Writes a PNG file, whole or not at all. */
bool canvas_save(const canvas *c, const char *path, gridstep_error *err);

#endif
