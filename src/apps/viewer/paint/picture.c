#include "apps/viewer/paint/picture.h"

#include <math.h>

#include "apps/viewer/state/selection.h"
#include "base/numbers.h"

enum { WIDEST = 16384, PREVIEW_TINT = 0xffa030 };

/* The picture's pixel that belongs at one of the viewport's, or -1. */
static int source_of(const viewer_ui *ui, const viewer_camera *now, int axis, int pixel)
{
    const viewer_view *old = &ui->picture.view;
    const int side = ui->picture.size[axis];
    double at = pixel;
    if (viewer_is_solid(old))
        at = (pixel + 0.5) * side / ui->settings.view.size[axis];
    else if (axis == 0 || ui->info.axes > 1)
        at = viewer_camera_pixel(&old->camera, axis, now->origin[axis]) +
             (now->offset[axis] + (pixel + 0.5) / now->scale) * old->camera.scale;
    return at >= 0 && at < side ? (int)at : -1;
}

static uint32_t pixel_of(const uint8_t rgba[4])
{
    uint32_t word;
    memcpy(&word, rgba, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_bswap32(word) >> 8 : word >> 8;
}

static uint32_t pixel_of_state(const viewer_ui *ui, int state)
{
    const uint8_t *rgb = viewer_ui_colour(ui, state);
    return pixel_of((uint8_t[]){rgb[0], rgb[1], rgb[2], 0});
}

static void fill(uint32_t *row, int from, int to)
{
    for (int x = from; x < to; x++) row[x] = VIEWER_OFF_GRID;
}

static uint32_t *row_of(const viewer_canvas *canvas, const viewer_ui *ui, int y)
{
    return canvas->pixels + (ptrdiff_t)(ui->viewport.y + y) * canvas->stride + ui->viewport.x;
}

/* Draws the part of the viewport between `low` and `high` as a camera sees the picture, but for the
 * colour `clear`. */
static void draw_part(const viewer_canvas *canvas, const viewer_ui *ui, const viewer_camera *camera,
                      const int low[2], const int high[2], uint32_t clear)
{
    const bool has_picture =
        ui->settings.view.epoch && ui->picture.view.epoch == ui->settings.view.epoch;
    int columns[WIDEST], first = low[0], end = low[0];
    for (int x = low[0]; has_picture && x < BASE_MIN(high[0], WIDEST); x++) {
        columns[x] = source_of(ui, camera, 0, x);
        if (columns[x] >= 0 && end == low[0]) first = x;
        if (columns[x] >= 0) end = x + 1;
    }
    for (int y = low[1]; y < high[1]; y++) {
        const ptrdiff_t row = has_picture ? source_of(ui, camera, 1, y) : -1;
        uint32_t *to = row_of(canvas, ui, y);
        fill(to, low[0], row < 0 ? high[0] : first);
        if (row < 0) continue;
        uint8_t(*from)[4] = ui->picture.pixels + row * ui->picture.size[0];
        for (int x = first; x < end; x++) {
            const uint32_t own = pixel_of(from[columns[x]]);
            if (own != clear) to[x] = own;
        }
        fill(to, end, high[0]);
    }
}

/* The viewport's pixels that a region covers. */
static void bounds_of(const viewer_ui *ui, const gridstep_region *region, int low[2], int high[2])
{
    const viewer_view *view = &ui->settings.view;
    for (int axis = 0; axis < 2; axis++) {
        const double start = viewer_camera_pixel(&view->camera, axis, region->origin[axis]);
        const double end = start + (double)region->size[axis] * view->camera.scale;
        low[axis] = (int)BASE_CLAMP(round(start), 0, view->size[axis]);
        high[axis] = (int)BASE_CLAMP(round(end), 0, view->size[axis]);
    }
}

static void draw_moving_selection(const viewer_canvas *canvas, const viewer_ui *ui)
{
    viewer_camera camera = ui->settings.view.camera;
    gridstep_region target = ui->selection;
    for (int axis = 0; axis < 2; axis++) {
        target.origin[axis] += ui->drag.cell[axis] - ui->drag.start[axis];
        camera.origin[axis] -= ui->drag.cell[axis] - ui->drag.start[axis];
    }
    int low[2], high[2];
    bounds_of(ui, &target, low, high);
    draw_part(canvas, ui, &camera, low, high, pixel_of_state(ui, 0));
}

/* The first of the preview's bytes under a pixel's edge, along an axis. */
static size_t preview_at(const viewer_ui *ui, const gridstep_region *region, int axis, int pixel)
{
    const viewer_camera *camera = &ui->settings.view.camera;
    const double start = viewer_camera_pixel(camera, axis, region->origin[axis]);
    const double share = (pixel + 0.01 - start) / camera->scale / (double)region->size[axis];
    return (size_t)(BASE_CLAMP(share, 0, 1) * (double)ui->preview.preview.size[axis]);
}

static void draw_preview(const viewer_canvas *canvas, const viewer_ui *ui)
{
    const gridstep_region region = viewer_paste_region(ui);
    const size_t *size = ui->preview.preview.size;
    int low[2], high[2];
    bounds_of(ui, &region, low, high);
    for (int y = low[1]; y < high[1]; y++) {
        const size_t top = preview_at(ui, &region, 1, y);
        const size_t bottom =
            BASE_MIN(BASE_MAX(preview_at(ui, &region, 1, y + 1), top + 1), size[1]);
        size_t left = preview_at(ui, &region, 0, low[0]);
        for (int x = low[0]; x < high[0]; x++) {
            const size_t next = preview_at(ui, &region, 0, x + 1);
            const size_t right = BASE_MIN(BASE_MAX(next, left + 1), size[0]);
            uint8_t state = 0;
            for (size_t row = top; row < bottom; row++)
                for (size_t i = row * size[0] + left; i < row * size[0] + right; i++)
                    state = BASE_MAX(state, (uint8_t)ui->preview.text[i]);
            /* Half of the state's colour, and half of one that tells it from the grid's cells. */
            if (state)
                row_of(canvas, ui, y)[x] =
                    (pixel_of_state(ui, state) >> 1 & 0x7f7f7f) + (PREVIEW_TINT >> 1 & 0x7f7f7f);
            left = next;
        }
    }
}

void viewer_draw_picture(const viewer_canvas *canvas, const viewer_ui *ui)
{
    const viewer_view *view = &ui->settings.view;
    draw_part(canvas, ui, &view->camera, (int[]){0, 0}, view->size, UINT32_MAX);
    if (ui->drag.moves_selection) draw_moving_selection(canvas, ui);
    if (ui->is_pasting && ui->preview.text) draw_preview(canvas, ui);
}
