/* PNG files of fields, and of cells that must be shrunk. They are made a band at a time. */
#include <math.h>
#include <stdlib.h>

#include "engine/rules/rule_sim.h"
#include "engine/views/shots.h"
#include "formats/picture.h"

enum { BAND_BLOCKS = 1 << 18 };

typedef bool band_fn(void *context, const model_lens *band, model_pixel *pixels,
                     gridstep_error *err);

static int64_t band_rows(const model_lens *lens)
{
    return BASE_MIN(BAND_BLOCKS / lens->count[MODEL_X], lens->count[MODEL_Y]);
}

static bool put_band(picture *p, const model_lens *band, int channels, const model_pixel *pixels)
{
    uint8_t row[3 * PICTURE_LONGEST_SIDE];
    for (int64_t y = 0; y < band->count[MODEL_Y]; y++) {
        for (int64_t x = 0; x < band->count[MODEL_X]; x++, pixels++)
            for (int c = 0; c < channels; c++) row[channels * x + c] = model_pixel_part(*pixels, c);
        if (!picture_put(p, row)) return false;
    }
    return true;
}

static bool write_bands(base_output *out, picture_size size, picture_kind kind,
                        const model_lens *lens, band_fn *draw, void *context, gridstep_error *err)
{
    const int64_t rows = band_rows(lens);
    model_pixel *pixels = calloc((size_t)(rows * lens->count[MODEL_X]), sizeof *pixels);
    picture *p = NULL;
    bool ok = pixels ? picture_open(out, size, kind, &p, err) : base_out_of_memory(err);
    for (int64_t y = 0; ok && y < lens->count[MODEL_Y]; y += rows) {
        const model_lens band = model_lens_band(lens, y, rows);
        ok = draw(context, &band, pixels, err) &&
             put_band(p, &band, kind == PICTURE_RGB ? 3 : 1, pixels);
    }
    ok = ok && picture_end(p);
    picture_free(p);
    free(pixels);
    return ok;
}

/* ---- Rules ---- */

typedef struct {
    gridstep_sim *sim;
    bool on_device;
    model_inks inks;
} cell_painter;

static bool draw_cells(void *context, const model_lens *band, model_pixel *pixels,
                       gridstep_error *err)
{
    const cell_painter *p = context;
    return engine_shoot_cells(p->sim, band, &p->inks, p->on_device, pixels, err);
}

static bool write_cells(base_output *out, gridstep_sim *sim, const formats_frame *frame,
                        gridstep_error *err)
{
    const model_box region = formats_picture_box(frame->region);
    const int64_t width = region.size[MODEL_X], height = region.size[MODEL_Y];
    if (BASE_MAX(width, height) <= PICTURE_LONGEST_SIDE) return formats_write_png(out, frame, err);
    model_census census;
    if (!engine_rule_census(sim, &census, err)) return false;
    cell_painter p = {sim, engine_is_worth_shooting(engine_cells_within(&census, region), true)};
    formats_inks(frame->palette, frame->rule, &p.inks);
    const picture_size size = picture_fit(width, height, frame->scale, out->name, frame->warner);
    const bool is_grey = formats_is_grey(frame->palette, frame->rule);
    model_lens lens;
    const bool ok =
        model_lens_of_squares(&lens, region, size.shrink, err) &&
        write_bands(out, size, is_grey ? PICTURE_GREY : PICTURE_RGB, &lens, draw_cells, &p, err);
    model_lens_free(&lens);
    return ok;
}

bool engine_save_cells_picture(gridstep_sim *sim, const char *path, const formats_frame *frame,
                               gridstep_error *err)
{
    base_output out;
    return base_output_open(&out, path, err) &&
           formats_close_output(&out, write_cells(&out, sim, frame, err), err);
}

/* ---- Fields ---- */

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
    for (int64_t y = 0; ok && y < rows; y += band_rows(lens)) {
        const model_lens band = model_lens_band(lens, y, band_rows(lens));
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
                    write_bands(out, size, PICTURE_RGB, &lens, draw_field, &p, err);
    model_lens_free(&lens);
    return ok;
}

bool engine_save_field_picture(engine_fields *fields, const char *path, const formats_view *view,
                               gridstep_error *err)
{
    base_output out;
    return base_output_open(&out, path, err) &&
           formats_close_output(&out, write_field(&out, fields, view, err), err);
}
