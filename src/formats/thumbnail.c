#include "formats/thumbnail.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "formats/colours.h"
#include "formats/shrink.h"

/* Sets the size in pixels, and returns the cells along a pixel's side. */
static int64_t fit(thumbnail *t, int longest)
{
    const int64_t shrink = (BASE_MAX(t->cells[0], t->cells[1]) + longest - 1) / longest;
    t->width = (int)((t->cells[0] + shrink - 1) / shrink);
    t->height = (int)((t->cells[1] + shrink - 1) / shrink);
    return shrink;
}

static size_t pixel_count(const thumbnail *t)
{
    return (size_t)t->width * (size_t)t->height;
}

/* Along an axis; the last pixel may have fewer. */
static double cells_under(const thumbnail *t, int axis, int64_t shrink, int64_t pixel)
{
    return (double)BASE_MIN(shrink, t->cells[axis] - pixel * shrink);
}

/* ---- Rules ---- */

static bool take_row(void *context, int64_t y, const uint8_t *pixels)
{
    const thumbnail *t = context;
    for (int64_t x = 0; x < t->width; x++)
        memcpy(t->colours[y * t->width + x].rgb, pixels + 3 * x, 3);
    return true;
}

bool thumbnail_of_cells(model_rows cells, model_box region, model_box live, const model_rule *rule,
                        int longest, thumbnail *t, gridstep_error *err)
{
    if (model_box_is_empty(region)) region = (model_box){.size = {1, 1}};
    *t = (thumbnail){{region.size[MODEL_X], region.size[MODEL_Y]}};
    const shrink_job job = {cells, region, live, rule, fit(t, longest), .dimmest = 0.3};
    formats_state_colour(rule, 0, t->ground.rgb);
    t->colours = calloc(pixel_count(t), sizeof *t->colours);
    return t->colours ? shrink_cells(&job, take_row, t, err) : base_out_of_memory(err);
}

/* ---- Models ---- */

typedef struct {
    thumbnail *t;
    model_type type;
    int64_t shrink;
    int64_t x, y; /* of the next cell */
} averager;

static bool take_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    averager *a = context;
    thumbnail *t = a->t;
    for (int64_t i = 0; i < count; i++) {
        const int64_t column = a->x / a->shrink;
        const double value = formats_value_at(a->type, values, i);
        const double cells = (double)(a->y % a->shrink) * cells_under(t, 0, a->shrink, column) +
                             (double)(a->x % a->shrink + 1);
        /* A running mean, which neither overflows nor disturbs equal values. */
        double *mean = &t->values[a->y / a->shrink * t->width + column];
        *mean += value / cells - *mean / cells;
        if (++a->x < t->cells[0]) continue;
        a->x = 0;
        a->y++;
    }
    return true;
}

thumbnail thumbnail_frame(const formats_view *view)
{
    const int64_t *size = view->region.size;
    return (thumbnail){{size[view->slice_axis == 0 ? 1 : 0], size[view->slice_axis == 2 ? 1 : 2]},
                       .is_line = view->axes == 1};
}

bool thumbnail_of_field(const formats_view *view, int longest, thumbnail *t, gridstep_error *err)
{
    const model_block plane = formats_plane_of(view);
    *t = thumbnail_frame(view);
    averager a = {t, view->type, fit(t, longest)};
    t->values = calloc(pixel_count(t), sizeof *t->values);
    if (!t->values) return base_out_of_memory(err);
    if (!formats_each_run(view, view->first_field, plane, take_run, &a, err)) return false;
    t->low = t->high = t->values[0];
    for (size_t i = 0; i < pixel_count(t); i++) {
        t->low = BASE_MIN(t->low, t->values[i]);
        t->high = BASE_MAX(t->high, t->values[i]);
    }
    return true;
}

/* ---- Drawing ---- */

thumbnail_scale thumbnail_scale_of(double low, double high)
{
    thumbnail_scale scale = {low, high};
    for (int i = 0; i < THUMBNAIL_LEVELS; i++)
        formats_colour(i / (THUMBNAIL_LEVELS - 1.0), scale.colours[i].rgb);
    return scale;
}

double thumbnail_share(const thumbnail_scale *scale, double value)
{
    const double half_span = scale->high / 2 - scale->low / 2; /* the whole may overflow */
    const double share = half_span > 0 ? (value / 2 - scale->low / 2) / half_span : 0;
    return BASE_CLAMP(share, 0, 1);
}

static canvas_colour colour_at(const thumbnail *t, const thumbnail_scale *scale, int x, int y)
{
    const int at = y * t->width + x;
    if (t->colours) return t->colours[at];
    const int level = (int)(THUMBNAIL_LEVELS * thumbnail_share(scale, t->values[at]));
    return scale->colours[BASE_MIN(level, THUMBNAIL_LEVELS - 1)];
}

static canvas_colour mean_colour(const thumbnail *t, const thumbnail_scale *scale, canvas_box part)
{
    const int width = BASE_MAX(part.width, 1), count = width * BASE_MAX(part.height, 1);
    int sums[3] = {0};
    for (int n = 0; n < count; n++) {
        const canvas_colour colour = colour_at(t, scale, part.x + n % width, part.y + n / width);
        for (int i = 0; i < 3; i++) sums[i] += colour.rgb[i];
    }
    return (canvas_colour){
        {(uint8_t)(sums[0] / count), (uint8_t)(sums[1] / count), (uint8_t)(sums[2] / count)}};
}

void thumbnail_draw(const thumbnail *t, const thumbnail_scale *scale, canvas *c, canvas_box box)
{
    for (int y = 0; y < box.height; y++) {
        for (int x = 0; x < box.width; x++) {
            canvas_box part = {x * t->width / box.width, y * t->height / box.height};
            part.width = (x + 1) * t->width / box.width - part.x;
            part.height = (y + 1) * t->height / box.height - part.y;
            canvas_fill(c, (canvas_box){box.x + x, box.y + y, 1, 1}, mean_colour(t, scale, part));
        }
    }
}

void thumbnail_free(thumbnail *t)
{
    free(t->colours);
    free(t->values);
    *t = (thumbnail){0};
}
