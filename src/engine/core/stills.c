#include "engine/core/stills.h"

#include <stdlib.h>

enum { BAND_BLOCKS = 1 << 18 };

int64_t engine_band_rows(const model_lens *lens)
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

bool engine_write_bands(base_output *out, picture_size size, picture_kind kind,
                        const model_lens *lens, engine_band_fn *draw, void *context,
                        gridstep_error *err)
{
    const int64_t rows = engine_band_rows(lens);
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

bool engine_fit_thumbnail(thumbnail *t, model_box box, int longest, model_lens *lens,
                          gridstep_error *err)
{
    const int64_t shrink = (BASE_MAX(box.size[MODEL_X], box.size[MODEL_Y]) + longest - 1) / longest;
    const bool ok = model_lens_of_squares(lens, box, shrink, err);
    t->width = (int)lens->count[MODEL_X];
    t->height = (int)lens->count[MODEL_Y];
    return ok;
}

bool engine_is_shrunk(const thumbnail *t)
{
    return t->width < t->cells[MODEL_X] || t->height < t->cells[MODEL_Y];
}
