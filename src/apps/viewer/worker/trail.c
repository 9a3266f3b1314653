#include "apps/viewer/worker/trail.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/summary.h"
#include "base/memory.h"
#include "base/numbers.h"

enum { MAX_COLUMNS = 8192, TALLEST_ROW = 4 };

void viewer_trail_clear(viewer_trail *trail)
{
    free(trail->whole);
    free(trail->values);
    memset(trail, 0, sizeof *trail);
}

static bool prepare(viewer_trail *t, uint64_t field, const gridstep_variable *about,
                    gridstep_error *err)
{
    viewer_trail_clear(t);
    t->field = field;
    t->type = about->type;
    t->cells = about->size[0];
    t->shrink = base_ceil_div(t->cells, MAX_COLUMNS);
    t->width = base_ceil_div(t->cells, t->shrink);
    if (base_memory_has((double)about->bytes)) t->whole = malloc(about->bytes);
    if (t->whole) t->values = calloc(t->width, VIEWER_TRAIL_ROWS * sizeof(float));
    return t->values || base_out_of_memory(err);
}

static double cell_at(const viewer_trail *t, uint64_t x)
{
    switch (t->type) {
    case GRIDSTEP_UINT8: return ((const uint8_t *)t->whole)[x];
    case GRIDSTEP_INT32: return ((const int32_t *)t->whole)[x];
    case GRIDSTEP_FLOAT32: return ((const float *)t->whole)[x];
    default: return ((const double *)t->whole)[x];
    }
}

static size_t slot_of(const viewer_trail *t, size_t row)
{
    return (t->first + row) % VIEWER_TRAIL_ROWS;
}

static void fill_row(viewer_trail *t, size_t slot)
{
    float min = INFINITY, max = -INFINITY;
    for (size_t column = 0; column < t->width; column++) {
        const uint64_t from = column * t->shrink, to = BASE_MIN(from + t->shrink, t->cells);
        double sum = 0;
        for (uint64_t x = from; x < to; x++) sum += cell_at(t, x);
        const float mean = t->values[slot * t->width + column] = (float)(sum / (double)(to - from));
        if (!isfinite(mean)) continue;
        min = BASE_MIN(min, mean);
        max = BASE_MAX(max, mean);
    }
    t->rows[slot].min = min;
    t->rows[slot].max = max;
}

void viewer_trail_rewind(viewer_trail *trail, uint64_t step)
{
    while (trail->count && trail->rows[slot_of(trail, trail->count - 1)].step >= step)
        trail->count--;
}

bool viewer_trail_add(viewer_trail *trail, gridstep_sim *sim, uint64_t field, gridstep_error *err)
{
    viewer_trail *t = trail;
    gridstep_variable about = {.struct_size = sizeof about};
    if (gridstep_sim_variable(sim, field, &about, err) != GRIDSTEP_OK) return false;
    const bool is_same =
        t->values && t->field == field && t->type == about.type && t->cells == about.size[0];
    if (!is_same && !prepare(t, field, &about, err)) return false;
    if (gridstep_sim_get_field(sim, about.name, t->whole, about.bytes, err) != GRIDSTEP_OK)
        return false;
    const uint64_t step = cli_report_of(sim).step;
    viewer_trail_rewind(t, step);
    if (t->count == VIEWER_TRAIL_ROWS) {
        t->first = slot_of(t, 1);
        t->count--;
    }
    const size_t slot = slot_of(t, t->count++);
    t->rows[slot].step = step;
    fill_row(t, slot);
    return true;
}

static int row_height(const viewer_look *look)
{
    return (int)BASE_CLAMP(look->camera.scale + 0.5, 1, TALLEST_ROW);
}

static size_t top_row(const viewer_trail *t, const viewer_look *look)
{
    const size_t room = (size_t)BASE_MAX(look->size[1] / row_height(look), 1);
    return t->count - BASE_MIN(t->count, room);
}

void viewer_trail_range(const viewer_trail *trail, const viewer_look *look, double range[2])
{
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t row = top_row(trail, look); row < trail->count; row++) {
        range[0] = fmin(range[0], trail->rows[slot_of(trail, row)].min);
        range[1] = fmax(range[1], trail->rows[slot_of(trail, row)].max);
    }
}

/* `values` is NULL for a row that is yet to come. */
static void draw_row(const viewer_trail *t, const float *values, const viewer_facts *facts,
                     const viewer_look *look, uint8_t (*pixels)[4])
{
    static const uint8_t off_grid[3] = {VIEWER_OFF_GRID >> 16, VIEWER_OFF_GRID >> 8 & 255,
                                        VIEWER_OFF_GRID & 255};
    static const uint8_t not_finite[3] = {255, 0, 255};
    const double gain = GRIDSTEP_COLOURS / (facts->range[1] - facts->range[0]);
    for (int x = 0; x < look->size[0]; x++) {
        const uint64_t cell = (uint64_t)viewer_camera_cell(&look->camera, 0, x);
        const uint8_t *colour = off_grid;
        if (values && cell < t->cells) {
            const double level = (values[cell / t->shrink] - facts->range[0]) * gain;
            colour = isfinite(level)
                         ? facts->colours[(int)BASE_CLAMP(level, 0, GRIDSTEP_COLOURS - 1)]
                         : not_finite;
        }
        memcpy(pixels[x], colour, 3);
        pixels[x][3] = 255;
    }
}

void viewer_trail_draw(const viewer_trail *trail, const viewer_facts *facts,
                       viewer_picture *picture)
{
    const viewer_look *look = &picture->look;
    const size_t width = (size_t)look->size[0], top = top_row(trail, look);
    const int height = row_height(look);
    for (int y = 0; y < look->size[1]; y++) {
        uint8_t(*pixels)[4] = picture->pixels + (size_t)y * width;
        const size_t row = top + (size_t)(y / height);
        const float *values =
            row < trail->count ? trail->values + slot_of(trail, row) * trail->width : NULL;
        if (y % height)
            memcpy(pixels, pixels - width, width * sizeof *pixels);
        else
            draw_row(trail, values, facts, look, pixels);
    }
}
