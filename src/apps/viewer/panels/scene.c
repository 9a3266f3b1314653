/* The grid. Until the worker has drawn it for the present camera, the last picture is moved and
 * stretched into place, and new strokes are sketched on it, so that input shows at once. */
#include <math.h>
#include <string.h>

#include "apps/viewer/panels/navigation.h"
#include "apps/viewer/panels/panels.h"
#include "base/numbers.h"

enum { WIDEST = 16384, WIDEST_PENDING_STROKE = 128 };
#define BACKGROUND (0xff000000u | VIEWER_OFF_GRID)

/* The picture's pixel that belongs at one of the viewport's, or -1. */
static int source_of(const viewer_ui *ui, int axis, int pixel)
{
    const viewer_view *old = &ui->picture.view;
    const viewer_camera *now = &ui->settings.view.camera;
    double at = pixel;
    if (axis == 0 || ui->info.axes > 1)
        at = viewer_camera_pixel(&old->camera, axis, now->origin[axis]) +
             (now->offset[axis] + (pixel + 0.5) / now->scale) * old->camera.scale;
    return at >= 0 && at < old->size[axis] ? (int)at : -1;
}

static uint32_t pixel_of(const uint8_t rgba[4])
{
    uint32_t word;
    memcpy(&word, rgba, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? __builtin_bswap32(word) >> 8 : word >> 8;
}

static void draw_picture(const viewer_canvas *canvas, const viewer_ui *ui)
{
    const viewer_rect r = canvas->clip;
    const int width = BASE_MIN(r.w, WIDEST);
    int columns[WIDEST], first = 0, end = 0;
    for (int x = 0; x < width; x++) {
        columns[x] = source_of(ui, 0, x);
        if (columns[x] >= 0 && !end) first = x;
        if (columns[x] >= 0) end = x + 1;
    }
    viewer_fill(canvas, (viewer_rect){r.x, r.y, first, r.h}, BACKGROUND);
    viewer_fill(canvas, (viewer_rect){r.x + end, r.y, r.w - end, r.h}, BACKGROUND);
    for (int y = 0; y < r.h; y++) {
        const ptrdiff_t row = source_of(ui, 1, y);
        uint32_t *to = canvas->pixels + (ptrdiff_t)(r.y + y) * canvas->stride + r.x;
        if (row < 0) {
            viewer_fill(canvas, (viewer_rect){r.x, r.y + y, r.w, 1}, BACKGROUND);
            continue;
        }
        uint8_t(*from)[4] = ui->picture.pixels + row * ui->picture.view.size[0];
        for (int x = first; x < end; x++) to[x] = pixel_of(from[columns[x]]);
    }
}

/* Where a cell begins in the window. What is far outside is brought nearer. */
static int edge_of(const viewer_ui *ui, int axis, int64_t cell)
{
    const double at = viewer_camera_pixel(&ui->settings.view.camera, axis, cell);
    return (axis ? ui->viewport.y : ui->viewport.x) +
           (int)lround(BASE_CLAMP(at, -WIDEST, 2 * WIDEST));
}

static viewer_point middle_of(const viewer_ui *ui, const int64_t cell[3])
{
    const viewer_view *view = &ui->settings.view;
    const float half = (float)view->camera.scale / 2;
    return (viewer_point){(float)edge_of(ui, 0, cell[viewer_grid_axis(view, 0)]) + half,
                          (float)edge_of(ui, 1, cell[viewer_grid_axis(view, 1)]) + half};
}

static viewer_rect rect_of(const viewer_ui *ui, const int64_t origin[2], const uint64_t size[2])
{
    const int x = edge_of(ui, 0, origin[0]), y = edge_of(ui, 1, origin[1]);
    const int w = edge_of(ui, 0, origin[0] + (int64_t)size[0]) - x;
    const int h = edge_of(ui, 1, origin[1] + (int64_t)size[1]) - y;
    return (viewer_rect){x, y, BASE_MAX(w, 1), BASE_MAX(h, 1)};
}

static void outline(const viewer_canvas *canvas, viewer_rect r, int width, viewer_colour colour)
{
    viewer_fill(canvas, (viewer_rect){r.x - width, r.y - width, r.w + 2 * width, width}, colour);
    viewer_fill(canvas, (viewer_rect){r.x - width, r.y + r.h, r.w + 2 * width, width}, colour);
    viewer_fill(canvas, (viewer_rect){r.x - width, r.y, width, r.h}, colour);
    viewer_fill(canvas, (viewer_rect){r.x + r.w, r.y, width, r.h}, colour);
}

static viewer_canvas viewport_of(const viewer_painter *painter, const viewer_ui *ui)
{
    viewer_canvas canvas = painter->canvas;
    canvas.clip = viewer_overlap(canvas.clip, ui->viewport);
    return canvas;
}

void viewer_draw_scene(const viewer_painter *painter, const viewer_ui *ui)
{
    const viewer_canvas canvas = viewport_of(painter, ui);
    const viewer_view *view = &ui->settings.view;
    if (!view->epoch || ui->picture.view.epoch != view->epoch) {
        viewer_fill(&canvas, canvas.clip, BACKGROUND);
        viewer_text(painter, canvas.clip, "Getting ready" VIEWER_ELLIPSIS,
                    VIEWER_STYLE(VIEWER_DIM, VIEWER_CENTRE));
        return;
    }
    draw_picture(&canvas, ui);
    for (size_t i = 0; ui->info.axes > 1 && i < ui->pending_stroke_count; i++) {
        const gridstep_stroke *stroke = &ui->pending_strokes[i].stroke;
        const double width = fmax((2 * stroke->radius + 1) * view->camera.scale, 1);
        if (width > WIDEST_PENDING_STROKE)
            continue; /* sketching it would take longer than painting it */
        viewer_line(&canvas, middle_of(ui, stroke->from), middle_of(ui, stroke->to), (float)width,
                    viewer_ui_colour(ui, stroke->value));
    }
    if (!ui->selection.size[0]) return;
    const viewer_rect selection = rect_of(ui, ui->selection.origin, ui->selection.size);
    viewer_fill(&canvas, selection, viewer_faded(VIEWER_ACCENT, 0x30));
    outline(&canvas, selection, (int)painter->density, VIEWER_ACCENT);
}

void viewer_draw_brush(const viewer_painter *painter, const viewer_ui *ui)
{
    const viewer_tool tool = ui->drag.is_on_grid ? ui->drag.tool : ui->tool;
    const double scale = ui->settings.view.camera.scale;
    if (tool > VIEWER_ERASER || !ui->picture.view.epoch ||
        !viewer_rect_has(ui->viewport, ui->pointer[0], ui->pointer[1]))
        return;
    const viewer_canvas canvas = viewport_of(painter, ui);
    int64_t cell[3];
    viewer_cell_at(ui, ui->pointer[0], ui->pointer[1], cell);
    viewer_point middle = middle_of(ui, cell);
    if (ui->info.axes == 1) middle.y = (float)ui->pointer[1];
    const float radius = (float)((ui->radius + 0.5) * scale);
    if (radius < 3) return;
    if (ui->radius == 0 && ui->info.states) {
        outline(&canvas, rect_of(ui, cell, (uint64_t[]){1, 1}), (int)painter->density,
                VIEWER_ACCENT);
        return;
    }
    viewer_ring(&canvas, middle, radius, 3 * painter->density, 0x50000000);
    viewer_ring(&canvas, middle, radius, painter->density, 0xe0ffffff);
}
