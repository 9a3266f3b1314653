/* A frame in memory. */
#ifndef VIEWER_CANVAS_H
#define VIEWER_CANVAS_H

#include <stdint.h>

typedef struct {
    uint32_t *pixels; /* 0x00RRGGBB */
    int stride;       /* in pixels */
    int width, height;
} viewer_canvas;

#endif
