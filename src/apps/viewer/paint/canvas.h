/* Smooth shapes, blended into pixels in memory. Everything is clipped. */
#ifndef VIEWER_CANVAS_H
#define VIEWER_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t viewer_colour; /* 0xAARRGGBB */

typedef struct {
    int x, y, w, h;
} viewer_rect;

typedef struct {
    float x, y;
} viewer_point;

typedef struct {
    uint32_t *pixels; /* 0x00RRGGBB */
    int stride;       /* in pixels */
    viewer_rect clip;
} viewer_canvas;

static inline bool viewer_rect_has(viewer_rect r, int x, int y)
{
    return x >= r.x && y >= r.y && x < r.x + r.w && y < r.y + r.h;
}

static inline viewer_rect viewer_inset(viewer_rect r, int by)
{
    return (viewer_rect){r.x + by, r.y + by, r.w - 2 * by, r.h - 2 * by};
}

static inline viewer_colour viewer_opaque(const uint8_t rgb[3])
{
    return 0xff000000u | (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

static inline viewer_colour viewer_faded(viewer_colour colour, unsigned alpha)
{
    return (colour & 0xffffff) | alpha << 24;
}

viewer_rect viewer_overlap(viewer_rect a, viewer_rect b);
float viewer_distance_to_segment(viewer_point p, viewer_point a, viewer_point b);

void viewer_fill(const viewer_canvas *canvas, viewer_rect r, viewer_colour colour);
void viewer_fill_round(const viewer_canvas *canvas, viewer_rect r, int radius,
                       viewer_colour colour);

/* With round ends. */
void viewer_line(const viewer_canvas *canvas, viewer_point a, viewer_point b, float width,
                 viewer_colour colour);
void viewer_ring(const viewer_canvas *canvas, viewer_point centre, float radius, float width,
                 viewer_colour colour);

/* `mask` has a byte of coverage for each pixel of r. */
void viewer_fill_mask(const viewer_canvas *canvas, viewer_rect r, const uint8_t *mask,
                      viewer_colour colour);

#endif
