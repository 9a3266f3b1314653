/* What rules and models share in making PNG files and thumbnails. */
#ifndef SIM_STILLS_H
#define SIM_STILLS_H

#include "core/sampling.h"
#include "formats/picture.h"
#include "formats/thumbnail.h"

/* Whether a file's picture of so many cells should be made on the device. The kernels take a CPU
 * seconds to build, so only if they shrink what would be a large transfer. */
static inline bool sim_is_worth_shooting(double cells, bool is_shrunk)
{
    return is_shrunk && cells > 0x1p24;
}

typedef bool sim_band_fn(void *context, const core_sampling *band, core_pixel *pixels,
                         gridstep_error *err);

/* The rows of blocks in a band. */
int64_t sim_band_rows(const core_sampling *sampling);

/* Writes a PNG file a band at a time. */
bool sim_write_bands(base_output *out, picture_size size, picture_kind kind,
                     const core_sampling *sampling, sim_band_fn *draw, void *context,
                     gridstep_error *err);

/* Makes the sampling grid that gives no side more than `longest` pixels, and sets the size in
 * those. */
bool sim_fit_thumbnail(thumbnail *t, core_box box, int longest, core_sampling *sampling,
                       gridstep_error *err);
bool sim_is_shrunk(const thumbnail *t);

#endif
