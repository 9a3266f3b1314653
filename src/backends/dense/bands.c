#include "backends/dense/bands.h"

uint64_t dense_buffers_row_bytes(const dense_buffers *bits)
{
    return 8 * core_row_words(dense_entry_box(bits->layout.entries)) *
           (uint64_t)core_planes_for(bits->layout.job.rules[0]->states);
}

/* A grid with a rim is converted whole for each fold anyway. */
static bool converts_bands(const dense_buffers *bits)
{
    return bits->packing == DENSE_ARRANGED && bits->layout.plan.row_bytes &&
           !bits->config->seams.interval;
}

/* Where a row is in the family's layout. */
static uint64_t arranged_row(const dense_buffers *bits, uint32_t row)
{
    const uint64_t row_bytes = bits->layout.plan.row_bytes;
    const uint64_t all_rows = bits->layout.entries->size[CORE_Y] * row_bytes;
    return (bits->layout.largest_bytes - all_rows) / 2 + row * row_bytes;
}

static uint64_t plain_row(const dense_buffers *bits, uint32_t row)
{
    return (bits->layout.entries->rim[CORE_Y] + row) * dense_buffers_row_bytes(bits);
}

/* Makes the two buffers for bands hold a grid of so many rows. */
static bool fit_bands(dense_buffers *bits, uint32_t rows, gridstep_error *err)
{
    device_context *device = bits->ops.device;
    dense_entry entry = *bits->layout.entries;
    entry.size[CORE_Y] = rows;
    return runtime_reserve(device, arranged_row(bits, rows) + arranged_row(bits, 0),
                           &bits->bands[0], err) &&
           runtime_reserve(device, plain_row(bits, rows), &bits->bands[1], err) &&
           runtime_reserve(device, sizeof entry, &bits->band_table, err) &&
           device_write(device, bits->band_table, 0, &entry, sizeof entry, err);
}

static bool convert_band(dense_buffers *bits, const char *kernel, int from, gridstep_error *err)
{
    return dense_buffers_convert(bits, kernel, bits->bands, from, bits->band_table,
                                 bits->bands[0].bytes, err);
}

bool dense_buffers_get_band(dense_buffers *bits, dense_band band, gridstep_error *err)
{
    device_context *device = bits->ops.device;
    const uint64_t bytes = band.count * dense_buffers_row_bytes(bits);
    dense_plain cells;
    if (!converts_bands(bits))
        return dense_buffers_plain(bits, &cells, err) &&
               device_copy(device, cells.buffer, plain_row(bits, band.first), band.buffer,
                           band.offset, bytes, err);
    return fit_bands(bits, band.count, err) &&
           device_copy(device, bits->stepper.buffers[bits->stepper.current],
                       arranged_row(bits, band.first), bits->bands[0], arranged_row(bits, 0),
                       band.count * bits->layout.plan.row_bytes, err) &&
           convert_band(bits, "restore", 0, err) &&
           device_copy(device, bits->bands[1], 0, band.buffer, band.offset, bytes, err);
}

bool dense_buffers_put_band(dense_buffers *bits, dense_band band, gridstep_error *err)
{
    device_context *device = bits->ops.device;
    const uint64_t bytes = band.count * dense_buffers_row_bytes(bits);
    dense_plain cells;
    if (!converts_bands(bits))
        return dense_buffers_edit(bits, &cells, err) &&
               device_copy(device, band.buffer, band.offset, cells.buffer,
                           plain_row(bits, band.first), bytes, err);
    bits->steps_until_mend = 0;
    return fit_bands(bits, band.count, err) &&
           device_copy(device, band.buffer, band.offset, bits->bands[1], 0, bytes, err) &&
           convert_band(bits, "arrange", 1, err) &&
           device_copy(device, bits->bands[0], arranged_row(bits, 0),
                       bits->stepper.buffers[bits->stepper.current], arranged_row(bits, band.first),
                       band.count * bits->layout.plan.row_bytes, err);
}
