#include "apps/viewer/worker/spacetime.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/handles.h"
#include "apps/cli/summary.h"
#include "base/memory.h"
#include "base/numbers.h"

enum { MAX_COLUMNS = 8192, TALLEST_ROW = 4 };

void viewer_spacetime_clear(viewer_spacetime *spacetime)
{
    free(spacetime->whole);
    free(spacetime->values);
    memset(spacetime, 0, sizeof *spacetime);
}

static bool prepare(viewer_spacetime *t, uint64_t field, const gridstep_variable *about,
                    gridstep_error *err)
{
    viewer_spacetime_clear(t);
    t->field = field;
    t->type = about->type;
    t->cells = about->size[0];
    t->shrink = base_ceil_div(t->cells, MAX_COLUMNS);
    t->width = base_ceil_div(t->cells, t->shrink);
    if (base_memory_fits((double)about->bytes)) t->whole = malloc(about->bytes);
    if (t->whole) t->values = calloc(t->width, VIEWER_SPACETIME_ROWS * sizeof(float));
    return t->values || base_out_of_memory(err);
}

static size_t slot_of(const viewer_spacetime *t, size_t row)
{
    return (t->first + row) % VIEWER_SPACETIME_ROWS;
}

static void fill_row(viewer_spacetime *t, size_t slot)
{
    float min = INFINITY, max = -INFINITY;
    for (size_t column = 0; column < t->width; column++) {
        const uint64_t from = column * t->shrink, to = BASE_MIN(from + t->shrink, t->cells);
        double sum = 0;
        for (uint64_t x = from; x < to; x++) sum += cli_value_at(t->type, t->whole, x);
        const float mean = t->values[slot * t->width + column] = (float)(sum / (double)(to - from));
        if (!isfinite(mean)) continue;
        min = BASE_MIN(min, mean);
        max = BASE_MAX(max, mean);
    }
    t->rows[slot].min = min;
    t->rows[slot].max = max;
}

void viewer_spacetime_rewind(viewer_spacetime *spacetime, uint64_t step)
{
    while (spacetime->count &&
           spacetime->rows[slot_of(spacetime, spacetime->count - 1)].step >= step)
        spacetime->count--;
}

bool viewer_spacetime_add(viewer_spacetime *spacetime, gridstep_sim *sim, uint64_t field,
                          gridstep_error *err)
{
    viewer_spacetime *t = spacetime;
    gridstep_variable about = {.struct_size = sizeof about};
    if (gridstep_sim_variable(sim, field, &about, err) != GRIDSTEP_OK) return false;
    const bool is_same =
        t->values && t->field == field && t->type == about.type && t->cells == about.size[0];
    if (!is_same && !prepare(t, field, &about, err)) return false;
    if (gridstep_sim_get_field(sim, about.name, t->whole, about.bytes, err) != GRIDSTEP_OK)
        return false;
    const uint64_t step = cli_report_of(sim).step;
    viewer_spacetime_rewind(t, step);
    if (t->count == VIEWER_SPACETIME_ROWS) {
        t->first = slot_of(t, 1);
        t->count--;
    }
    const size_t slot = slot_of(t, t->count++);
    t->rows[slot].step = step;
    fill_row(t, slot);
    return true;
}

static int row_height(const viewer_view *view)
{
    return (int)BASE_CLAMP(view->camera.scale + 0.5, 1, TALLEST_ROW);
}

static size_t top_row(const viewer_spacetime *t, const viewer_view *view)
{
    const size_t room = (size_t)BASE_MAX(view->size[1] / row_height(view), 1);
    return t->count - BASE_MIN(t->count, room);
}

void viewer_spacetime_range(const viewer_spacetime *spacetime, const viewer_view *view,
                            double range[2])
{
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t row = top_row(spacetime, view); row < spacetime->count; row++) {
        range[0] = fmin(range[0], spacetime->rows[slot_of(spacetime, row)].min);
        range[1] = fmax(range[1], spacetime->rows[slot_of(spacetime, row)].max);
    }
}

/* `values` is NULL for a row that is yet to come. */
static void draw_row(const viewer_spacetime *t, const float *values, const viewer_info *info,
                     const viewer_view *view, uint8_t (*pixels)[4])
{
    static const uint8_t off_grid[3] = {VIEWER_OFF_GRID >> 16, VIEWER_OFF_GRID >> 8 & 255,
                                        VIEWER_OFF_GRID & 255};
    static const uint8_t not_finite[3] = {255, 0, 255};
    const double gain = GRIDSTEP_COLOURS / (info->range[1] - info->range[0]);
    for (int x = 0; x < view->size[0]; x++) {
        const uint64_t cell = (uint64_t)viewer_camera_cell(&view->camera, 0, x);
        const uint8_t *colour = off_grid;
        if (values && cell < t->cells) {
            const double level = (values[cell / t->shrink] - info->range[0]) * gain;
            colour = isfinite(level)
                         ? info->colours[(int)BASE_CLAMP(level, 0, GRIDSTEP_COLOURS - 1)]
                         : not_finite;
        }
        memcpy(pixels[x], colour, 3);
        pixels[x][3] = 255;
    }
}

void viewer_spacetime_draw(const viewer_spacetime *spacetime, const viewer_info *info,
                           viewer_picture *picture)
{
    const viewer_view *view = &picture->view;
    const size_t width = (size_t)view->size[0], top = top_row(spacetime, view);
    const int height = row_height(view);
    for (int y = 0; y < view->size[1]; y++) {
        uint8_t(*pixels)[4] = picture->pixels + (size_t)y * width;
        const size_t row = top + (size_t)(y / height);
        const float *values = row < spacetime->count
                                  ? spacetime->values + slot_of(spacetime, row) * spacetime->width
                                  : NULL;
        if (y % height)
            memcpy(pixels, pixels - width, width * sizeof *pixels);
        else
            draw_row(spacetime, values, info, view, pixels);
    }
}
