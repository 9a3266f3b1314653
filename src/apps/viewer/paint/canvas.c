#include "apps/viewer/paint/canvas.h"

#include <math.h>
#include <stddef.h>

#include "base/numbers.h"

viewer_rect viewer_overlap(viewer_rect a, viewer_rect b)
{
    const int x = BASE_MAX(a.x, b.x), y = BASE_MAX(a.y, b.y);
    const int right = BASE_MIN(a.x + a.w, b.x + b.w), bottom = BASE_MIN(a.y + a.h, b.y + b.h);
    return right > x && bottom > y ? (viewer_rect){x, y, right - x, bottom - y} : (viewer_rect){0};
}

float viewer_distance_to_segment(viewer_point p, viewer_point a, viewer_point b)
{
    const float dx = b.x - a.x, dy = b.y - a.y, px = p.x - a.x, py = p.y - a.y;
    const float squared = dx * dx + dy * dy;
    const float along = squared > 0 ? (px * dx + py * dy) / squared : 0;
    const float t = BASE_CLAMP(along, 0, 1), x = px - t * dx, y = py - t * dy;
    return sqrtf(x * x + y * y);
}

static uint32_t *row_of(const viewer_canvas *canvas, int y)
{
    return canvas->pixels + (ptrdiff_t)y * canvas->stride;
}

/* `weight` is out of 256. Red and blue are mixed in one multiplication. */
static uint32_t mix(uint32_t under, uint32_t over, uint32_t weight)
{
    const uint32_t rest = 256 - weight;
    return (((over & 0xff00ff) * weight + (under & 0xff00ff) * rest) >> 8 & 0xff00ff) |
           (((over & 0xff00) * weight + (under & 0xff00) * rest) >> 8 & 0xff00);
}

static uint32_t weight_of(viewer_colour colour)
{
    return (colour >> 24) + (colour >> 31);
}

static void cover(uint32_t *pixel, viewer_colour colour, float share)
{
    if (share > 0)
        *pixel = mix(*pixel, colour, (uint32_t)(BASE_MIN(share, 1) * (float)weight_of(colour)));
}

static viewer_point middle_of(int x, int y)
{
    return (viewer_point){(float)x + 0.5f, (float)y + 0.5f};
}

void viewer_fill(const viewer_canvas *canvas, viewer_rect r, viewer_colour colour)
{
    r = viewer_overlap(r, canvas->clip);
    const uint32_t weight = weight_of(colour);
    for (int y = r.y; y < r.y + r.h; y++) {
        uint32_t *row = row_of(canvas, y) + r.x;
        if (weight == 256)
            for (int x = 0; x < r.w; x++) row[x] = colour;
        else
            for (int x = 0; x < r.w; x++) row[x] = mix(row[x], colour, weight);
    }
}

static void fill_corner(const viewer_canvas *canvas, viewer_rect corner, int centre_x, int centre_y,
                        viewer_colour colour)
{
    const viewer_point centre = {(float)centre_x, (float)centre_y};
    const viewer_rect r = viewer_overlap(corner, canvas->clip);
    for (int y = r.y; y < r.y + r.h; y++)
        for (int x = r.x; x < r.x + r.w; x++)
            cover(row_of(canvas, y) + x, colour,
                  (float)corner.w + 0.5f -
                      viewer_distance_to_segment(middle_of(x, y), centre, centre));
}

void viewer_fill_round(const viewer_canvas *canvas, viewer_rect r, int radius, viewer_colour colour)
{
    const int k = BASE_MAX(BASE_MIN(radius, BASE_MIN(r.w, r.h) / 2), 0);
    viewer_fill(canvas, (viewer_rect){r.x, r.y + k, r.w, r.h - 2 * k}, colour);
    for (int is_low = 0; is_low < 2; is_low++) {
        const int y = is_low ? r.y + r.h - k : r.y, centre_y = is_low ? y : y + k;
        const int right = r.x + r.w - k;
        viewer_fill(canvas, (viewer_rect){r.x + k, y, r.w - 2 * k, k}, colour);
        fill_corner(canvas, (viewer_rect){r.x, y, k, k}, r.x + k, centre_y, colour);
        fill_corner(canvas, (viewer_rect){right, y, k, k}, right, centre_y, colour);
    }
}

/* The pixels within `reach` of the box that two points span, which may lie far outside. */
static viewer_rect around(const viewer_canvas *canvas, viewer_point a, viewer_point b, float reach)
{
    const float limit = 1e6f;
    const int x = (int)BASE_CLAMP(fminf(a.x, b.x) - reach - 1, -1, limit);
    const int y = (int)BASE_CLAMP(fminf(a.y, b.y) - reach - 1, -1, limit);
    const int right = (int)BASE_CLAMP(fmaxf(a.x, b.x) + reach + 2, -1, limit);
    const int bottom = (int)BASE_CLAMP(fmaxf(a.y, b.y) + reach + 2, -1, limit);
    return viewer_overlap((viewer_rect){x, y, right - x, bottom - y}, canvas->clip);
}

void viewer_line(const viewer_canvas *canvas, viewer_point a, viewer_point b, float width,
                 viewer_colour colour)
{
    const viewer_rect r = around(canvas, a, b, width / 2);
    for (int y = r.y; y < r.y + r.h; y++)
        for (int x = r.x; x < r.x + r.w; x++)
            cover(row_of(canvas, y) + x, colour,
                  width / 2 + 0.5f - viewer_distance_to_segment(middle_of(x, y), a, b));
}

void viewer_ring(const viewer_canvas *canvas, viewer_point centre, float radius, float width,
                 viewer_colour colour)
{
    const viewer_rect r = around(canvas, centre, centre, radius + width);
    for (int y = r.y; y < r.y + r.h; y++)
        for (int x = r.x; x < r.x + r.w; x++) {
            const float distance = viewer_distance_to_segment(middle_of(x, y), centre, centre);
            cover(row_of(canvas, y) + x, colour, width / 2 + 0.5f - fabsf(distance - radius));
        }
}

void viewer_fill_mask(const viewer_canvas *canvas, viewer_rect r, const uint8_t *mask,
                      viewer_colour colour)
{
    const viewer_rect part = viewer_overlap(r, canvas->clip);
    const uint32_t weight = weight_of(colour);
    for (int y = part.y; y < part.y + part.h; y++) {
        uint32_t *row = row_of(canvas, y);
        const uint8_t *coverage = mask + (ptrdiff_t)(y - r.y) * r.w;
        for (int x = part.x; x < part.x + part.w; x++)
            if (coverage[x - r.x]) row[x] = mix(row[x], colour, coverage[x - r.x] * weight / 255);
    }
}
