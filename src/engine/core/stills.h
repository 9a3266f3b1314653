/* What rules and models share in making PNG files and thumbnails. */
#ifndef ENGINE_STILLS_H
#define ENGINE_STILLS_H

#include "formats/picture.h"
#include "formats/thumbnail.h"
#include "model/lens.h"

/* Whether a file's picture of so many cells should be made on the device. The kernels take a CPU
 * seconds to build, so only if they shrink what would be a large transfer. */
static inline bool engine_is_worth_shooting(double cells, bool is_shrunk)
{
    return is_shrunk && cells > 0x1p24;
}

typedef bool engine_band_fn(void *context, const model_lens *band, model_pixel *pixels,
                            gridstep_error *err);

/* The rows of blocks in a band. */
int64_t engine_band_rows(const model_lens *lens);

/* Writes a PNG file a band at a time. */
bool engine_write_bands(base_output *out, picture_size size, picture_kind kind,
                        const model_lens *lens, engine_band_fn *draw, void *context,
                        gridstep_error *err);

/* Makes the lens that gives no side more than `longest` pixels, and sets the size in those. */
bool engine_fit_thumbnail(thumbnail *t, model_box box, int longest, model_lens *lens,
                          gridstep_error *err);
bool engine_is_shrunk(const thumbnail *t);

#endif
