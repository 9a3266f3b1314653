#include "engine/models/field_pictures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reference/picture.h"

/* One work-item sums a block, and must not keep a display's GPU for long. */
enum { MOST_SAMPLES = 1 << 20 };

static int64_t stride_for(const model_lens *lens)
{
    const uint64_t width = model_lens_longest(lens, MODEL_X),
                   height = model_lens_longest(lens, MODEL_Y);
    uint64_t stride = 1;
    while (base_ceil_div(width, stride) * base_ceil_div(height, stride) > MOST_SAMPLES) stride++;
    return (int64_t)stride;
}

static bool take_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    reference_averager *a = context;
    for (int64_t i = 0; i < count; i++)
        reference_averager_add(a, formats_value_at(a->type, values, i));
    return true;
}

/* Where every block is one cell there is nothing to average, and that is most pictures. */
static bool copy_run(void *context, const void *values, int64_t count, gridstep_error *err)
{
    (void)err;
    reference_averager *a = context;
    double low = a->range[0], high = a->range[1];
    for (int64_t i = 0; i < count; i++) {
        const double value = a->means[i] = formats_value_at(a->type, values, i);
        if (!isfinite(value)) continue;
        low = BASE_MIN(low, value);
        high = BASE_MAX(high, value);
    }
    a->means += count;
    a->range[0] = low;
    a->range[1] = high;
    return true;
}

static bool average_on_host(const formats_view *view, const model_lens *lens,
                            engine_field_shot *shot, gridstep_error *err)
{
    const model_box box = model_lens_box(lens);
    model_block block = formats_plane_of(view);
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        block.origin[formats_plane_axis(view, axis)] = box.origin[axis];
        block.size[formats_plane_axis(view, axis)] = box.size[axis];
    }
    shot->values = malloc(shot->blocks * sizeof *shot->values);
    if (!shot->values) return base_out_of_memory(err);
    reference_averager a = {view->type, *lens, stride_for(lens), shot->values};
    formats_run_fn *take = model_box_area(box) > (double)shot->blocks ? take_run : copy_run;
    const bool ok = reference_averager_begin(&a, err) &&
                    formats_each_run(view, view->first_field, block, take, &a, err);
    memcpy(shot->range, a.range, sizeof a.range);
    free(a.running);
    return ok;
}

bool engine_shoot_field(engine_fields *fields, const formats_view *view, const model_lens *lens,
                        engine_field_shot *shot, gridstep_error *err)
{
    *shot = (engine_field_shot){model_lens_blocks(lens)};
    const bool ok =
        fields && fields->methods->locate
            ? engine_means_take(&shot->means, fields->methods->locate(fields, view->first_field),
                                view, lens, stride_for(lens), shot->range, err)
            : average_on_host(view, lens, shot, err);
    for (int i = 0; i < 2; i++) shot->range[i] += 0; /* whichever zero came first, it is now +0 */
    return ok;
}

bool engine_tint_field(const engine_field_shot *shot, const double range[2],
                       const model_palette *palette, model_pixel *pixels, gridstep_error *err)
{
    if (!shot->values) return engine_means_tint(&shot->means, range, palette, pixels, err);
    for (size_t i = 0; i < shot->blocks; i++)
        pixels[i] = palette->levels[model_level(range, shot->values[i])];
    return true;
}

bool engine_fetch_means(engine_field_shot *shot, gridstep_error *err)
{
    if (shot->values) return true;
    shot->values = calloc(shot->blocks, sizeof *shot->values);
    return shot->values ? engine_means_read(&shot->means, shot->values, err)
                        : base_out_of_memory(err);
}

bool engine_field_thumbnail(engine_fields *fields, const formats_view *view, int longest,
                            thumbnail *t, gridstep_error *err)
{
    const model_box box = formats_plane_box(view);
    *t = thumbnail_frame(view);
    model_lens lens;
    engine_field_shot shot = {0};
    const bool ok =
        engine_fit_thumbnail(t, box, longest, &lens, err) &&
        engine_shoot_field(
            engine_is_worth_shooting(model_box_area(box), engine_is_shrunk(t)) ? fields : NULL,
            view, &lens, &shot, err) &&
        engine_fetch_means(&shot, err);
    model_lens_free(&lens);
    t->values = shot.values;
    if (!ok) return false;
    t->low = t->high = t->values[0];
    for (size_t i = 0; i < shot.blocks; i++) {
        t->low = BASE_MIN(t->low, t->values[i]);
        t->high = BASE_MAX(t->high, t->values[i]);
    }
    return true;
}

/* ---- Files ---- */

typedef struct {
    engine_fields *fields;
    const formats_view *view;
    double range[2];
    model_palette palette;
} field_painter;

static bool find_range(field_painter *p, const model_lens *lens, gridstep_error *err)
{
    const formats_view *view = p->view;
    const int64_t rows = view->range[0] < view->range[1] ? 0 : lens->count[MODEL_Y];
    bool ok = true;
    for (int64_t y = 0; ok && y < rows; y += engine_band_rows(lens)) {
        const model_lens band = model_lens_band(lens, y, engine_band_rows(lens));
        engine_field_shot shot;
        ok = engine_shoot_field(p->fields, view, &band, &shot, err);
        p->range[0] = fmin(p->range[0], shot.range[0]);
        p->range[1] = fmax(p->range[1], shot.range[1]);
        free(shot.values);
    }
    formats_settle_range(view->palette, view->range, p->range);
    return ok;
}

static bool draw_field(void *context, const model_lens *band, model_pixel *pixels,
                       gridstep_error *err)
{
    const field_painter *p = context;
    engine_field_shot shot;
    const bool ok = engine_shoot_field(p->fields, p->view, band, &shot, err) &&
                    engine_tint_field(&shot, p->range, &p->palette, pixels, err);
    free(shot.values);
    return ok;
}

static bool write_field(base_output *out, engine_fields *fields, const formats_view *view,
                        gridstep_error *err)
{
    const model_box box = formats_plane_box(view);
    const picture_size size =
        picture_fit(box.size[MODEL_X], box.size[MODEL_Y], view->scale, out->name, view->warner);
    const bool on_device = engine_is_worth_shooting(model_box_area(box), size.shrink > 1);
    field_painter p = {on_device ? fields : NULL, view, {INFINITY, -INFINITY}};
    formats_levels(view->palette, &p.palette);
    model_lens lens;
    const bool ok = model_lens_of_squares(&lens, box, size.shrink, err) &&
                    find_range(&p, &lens, err) &&
                    engine_write_bands(out, size, PICTURE_RGB, &lens, draw_field, &p, err);
    model_lens_free(&lens);
    return ok;
}

bool engine_save_field_picture(engine_fields *fields, const char *path, const formats_view *view,
                               gridstep_error *err)
{
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, write_field(&out, fields, view, err), err);
}
