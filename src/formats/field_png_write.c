/* Writes a plane of a field through the colour map. One that would be too large to open is shrunk,
 * and then a pixel shows the mean of its block of cells. */
#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "formats/fields.h"
#include "formats/picture.h"

typedef struct {
    model_type type;
    int64_t width, height; /* in cells */
    int64_t x, y;          /* of the next cell */
    double low, high;
    picture_size size;
    picture *picture;
    uint8_t levels[PICTURE_LONGEST_SIDE];
    double sums[PICTURE_LONGEST_SIDE]; /* of the shares under the row of pixels being made */
} writer;

static bool widen_range(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    writer *w = context;
    for (int64_t i = 0; i < count; i++) {
        const double value = formats_value_at(w->type, values, i);
        w->low = BASE_MIN(w->low, value);
        w->high = BASE_MAX(w->high, value);
    }
    return true;
}

/* 0 at the low end of the range and 1 at the high. A range too wide for a double is halved. */
static double share_of(const writer *w, double value)
{
    const double span = w->high - w->low;
    if (isinf(span)) return (value / 2 - w->low / 2) / (w->high / 2 - w->low / 2);
    return span > 0 ? (value - w->low) / span : 0;
}

static bool end_row(writer *w)
{
    const int64_t shrink = w->size.shrink, rows = w->y % shrink + 1;
    w->x = 0;
    if (++w->y < w->height && rows < shrink) return true;
    for (int64_t i = 0; i < w->size.columns; i++) {
        const double mean = w->sums[i] / (double)(BASE_MIN(shrink, w->width - i * shrink) * rows);
        w->levels[i] = (uint8_t)(mean > 0 ? BASE_MIN(256 * mean, 255) : 0);
        w->sums[i] = 0;
    }
    return picture_put(w->picture, w->levels);
}

static bool put_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    writer *w = context;
    for (int64_t i = 0; i < count; i++) {
        w->sums[w->x / w->size.shrink] += share_of(w, formats_value_at(w->type, values, i));
        if (++w->x == w->width && !end_row(w)) return false;
    }
    return true;
}

bool formats_write_field_png(base_output *out, const formats_view *view, gridstep_error *err)
{
    const model_block plane = formats_plane_of(view);
    writer *w = calloc(1, sizeof *w);
    if (!w) return base_out_of_memory(err);
    w->type = view->type;
    w->width = plane.size[view->slice_axis == 0 ? 1 : 0];
    w->height = plane.size[view->slice_axis == 2 ? 1 : 2];
    w->size = picture_fit(w->width, w->height, view->scale, out->name, view->warner);
    const bool has_range = view->range[0] < view->range[1];
    w->low = has_range ? view->range[0] : INFINITY;
    w->high = has_range ? view->range[1] : -INFINITY;
    const int field = view->first_field;
    const bool ok = (has_range || formats_each_run(view, field, plane, widen_range, w, err)) &&
                    picture_open(out, w->size, PICTURE_COLOURS, &w->picture, err) &&
                    formats_each_run(view, field, plane, put_run, w, err) &&
                    picture_end(w->picture);
    picture_free(w->picture);
    free(w);
    return ok;
}
