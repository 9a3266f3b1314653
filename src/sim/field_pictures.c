#include "sim/field_pictures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backends/reference/picture.h"

/* One work-item sums a block, and must not keep a display's GPU for long. */
enum { MAX_SAMPLES = 1 << 20 };

static int64_t stride_for(const core_sampling *sampling)
{
    const uint64_t width = core_sampling_longest(sampling, CORE_X),
                   height = core_sampling_longest(sampling, CORE_Y);
    uint64_t stride = 1;
    while (base_ceil_div(width, stride) * base_ceil_div(height, stride) > MAX_SAMPLES) stride++;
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

static bool average_on_host(const formats_view *view, const core_sampling *sampling,
                            sim_field_shot *shot, gridstep_error *err)
{
    const core_box box = core_sampling_box(sampling);
    core_block block = formats_plane_of(view);
    for (int axis = 0; axis < CORE_AXES; axis++) {
        block.origin[formats_plane_axis(view, axis)] = box.origin[axis];
        block.size[formats_plane_axis(view, axis)] = box.size[axis];
    }
    shot->values = malloc(shot->blocks * sizeof *shot->values);
    if (!shot->values) return base_out_of_memory(err);
    reference_averager a = {view->type, *sampling, stride_for(sampling), shot->values};
    formats_run_fn *take = core_box_area(box) > (double)shot->blocks ? take_run : copy_run;
    const bool ok = reference_averager_begin(&a, err) &&
                    formats_each_run(view, view->first_field, block, take, &a, err);
    memcpy(shot->range, a.range, sizeof a.range);
    free(a.running);
    return ok;
}

bool sim_render_field(backend_fields *fields, const formats_view *view,
                      const core_sampling *sampling, sim_field_shot *shot, gridstep_error *err)
{
    *shot = (sim_field_shot){core_sampling_blocks(sampling)};
    const bool ok =
        fields && fields->methods->locate
            ? stencil_means_take(&shot->means, fields->methods->locate(fields, view->first_field),
                                 view, sampling, stride_for(sampling), shot->range, err)
            : average_on_host(view, sampling, shot, err);
    for (int i = 0; i < 2; i++) shot->range[i] += 0; /* whichever zero came first, it is now +0 */
    return ok;
}

bool sim_tint_field(const sim_field_shot *shot, const double range[2], const core_palette *palette,
                    core_pixel *pixels, gridstep_error *err)
{
    if (!shot->values) return stencil_means_tint(&shot->means, range, palette, pixels, err);
    for (size_t i = 0; i < shot->blocks; i++)
        pixels[i] = palette->levels[core_level(range, shot->values[i])];
    return true;
}

bool sim_fetch_means(sim_field_shot *shot, gridstep_error *err)
{
    if (shot->values) return true;
    shot->values = calloc(shot->blocks, sizeof *shot->values);
    return shot->values ? stencil_means_read(&shot->means, shot->values, err)
                        : base_out_of_memory(err);
}

bool sim_field_thumbnail(backend_fields *fields, const formats_view *view, int longest,
                         thumbnail *t, gridstep_error *err)
{
    const core_box box = formats_plane_box(view);
    *t = thumbnail_frame(view);
    core_sampling sampling;
    sim_field_shot shot = {0};
    const bool ok = sim_fit_thumbnail(t, box, longest, &sampling, err) &&
                    sim_render_field(
                        sim_is_worth_shooting(core_box_area(box), sim_is_shrunk(t)) ? fields : NULL,
                        view, &sampling, &shot, err) &&
                    sim_fetch_means(&shot, err);
    core_sampling_free(&sampling);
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
    backend_fields *fields;
    const formats_view *view;
    double range[2];
    core_palette palette;
} field_painter;

static bool find_range(field_painter *p, const core_sampling *sampling, gridstep_error *err)
{
    const formats_view *view = p->view;
    const int64_t rows = view->range[0] < view->range[1] ? 0 : sampling->count[CORE_Y];
    bool ok = true;
    for (int64_t y = 0; ok && y < rows; y += sim_band_rows(sampling)) {
        const core_sampling band = core_sampling_band(sampling, y, sim_band_rows(sampling));
        sim_field_shot shot;
        ok = sim_render_field(p->fields, view, &band, &shot, err);
        p->range[0] = fmin(p->range[0], shot.range[0]);
        p->range[1] = fmax(p->range[1], shot.range[1]);
        free(shot.values);
    }
    formats_settle_range(view->palette, view->range, p->range);
    return ok;
}

static bool draw_field(void *context, const core_sampling *band, core_pixel *pixels,
                       gridstep_error *err)
{
    const field_painter *p = context;
    sim_field_shot shot;
    const bool ok = sim_render_field(p->fields, p->view, band, &shot, err) &&
                    sim_tint_field(&shot, p->range, &p->palette, pixels, err);
    free(shot.values);
    return ok;
}

static bool write_field(base_output *out, backend_fields *fields, const formats_view *view,
                        gridstep_error *err)
{
    const core_box box = formats_plane_box(view);
    const picture_size size =
        picture_fit(box.size[CORE_X], box.size[CORE_Y], view->scale, out->name, view->warner);
    const bool on_device = sim_is_worth_shooting(core_box_area(box), size.shrink > 1);
    field_painter p = {on_device ? fields : NULL, view, {INFINITY, -INFINITY}};
    formats_levels(view->palette, &p.palette);
    core_sampling sampling;
    const bool ok = core_sampling_of_squares(&sampling, box, size.shrink, err) &&
                    find_range(&p, &sampling, err) &&
                    sim_write_bands(out, size, PICTURE_RGB, &sampling, draw_field, &p, err);
    core_sampling_free(&sampling);
    return ok;
}

bool sim_save_field_picture(backend_fields *fields, const char *path, const formats_view *view,
                            gridstep_error *err)
{
    base_output out;
    return base_output_open(&out, path, err) &&
           base_output_close(&out, write_field(&out, fields, view, err), err);
}
