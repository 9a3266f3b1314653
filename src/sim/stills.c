#include "sim/stills.h"

#include <stdlib.h>

enum { BAND_BLOCKS = 1 << 18 };

int64_t sim_band_rows(const core_sampling *sampling)
{
    return BASE_MIN(BAND_BLOCKS / sampling->count[CORE_X], sampling->count[CORE_Y]);
}

static bool put_band(picture *p, const core_sampling *band, int channels, const core_pixel *pixels)
{
    uint8_t row[3 * PICTURE_LONGEST_SIDE];
    for (int64_t y = 0; y < band->count[CORE_Y]; y++) {
        for (int64_t x = 0; x < band->count[CORE_X]; x++, pixels++)
            for (int c = 0; c < channels; c++) row[channels * x + c] = core_pixel_part(*pixels, c);
        if (!picture_put(p, row)) return false;
    }
    return true;
}

bool sim_write_bands(base_output *out, picture_size size, picture_kind kind,
                     const core_sampling *sampling, sim_band_fn *draw, void *context,
                     gridstep_error *err)
{
    const int64_t rows = sim_band_rows(sampling);
    core_pixel *pixels = calloc((size_t)(rows * sampling->count[CORE_X]), sizeof *pixels);
    picture *p = NULL;
    bool ok = pixels ? picture_open(out, size, kind, &p, err) : base_out_of_memory(err);
    for (int64_t y = 0; ok && y < sampling->count[CORE_Y]; y += rows) {
        const core_sampling band = core_sampling_band(sampling, y, rows);
        ok = draw(context, &band, pixels, err) &&
             put_band(p, &band, kind == PICTURE_RGB ? 3 : 1, pixels);
    }
    ok = ok && picture_end(p);
    picture_free(p);
    free(pixels);
    return ok;
}

bool sim_fit_thumbnail(thumbnail *t, core_box box, int longest, core_sampling *sampling,
                       gridstep_error *err)
{
    const int64_t shrink = (BASE_MAX(box.size[CORE_X], box.size[CORE_Y]) + longest - 1) / longest;
    const bool ok = core_sampling_of_squares(sampling, box, shrink, err);
    t->width = (int)sampling->count[CORE_X];
    t->height = (int)sampling->count[CORE_Y];
    return ok;
}

bool sim_is_shrunk(const thumbnail *t)
{
    return t->width < t->cells[CORE_X] || t->height < t->cells[CORE_Y];
}
