#include "backends/dense/bands.h"

uint64_t dense_buffers_row_bytes(const dense_buffers *buffers)
{
    return 8 * core_row_words(dense_entry_box(buffers->layout.entries)) *
           (uint64_t)core_planes_for(buffers->layout.job.rules[0]->states);
}

/* A grid with a halo is unpacked whole each time that the halo is filled, so bands gain nothing. */
static bool converts_bands(const dense_buffers *buffers)
{
    return buffers->packing == DENSE_PACKED && buffers->layout.plan.row_bytes &&
           !buffers->config->halo_plan.interval;
}

/* The byte offset of a row in the family's layout. */
static uint64_t packed_row(const dense_buffers *buffers, uint32_t row)
{
    const uint64_t row_bytes = buffers->layout.plan.row_bytes;
    const uint64_t all_rows = buffers->layout.entries->size[CORE_Y] * row_bytes;
    return (buffers->layout.largest_bytes - all_rows) / 2 + row * row_bytes;
}

static uint64_t plain_row(const dense_buffers *buffers, uint32_t row)
{
    return (buffers->layout.entries->halo[CORE_Y] + row) * dense_buffers_row_bytes(buffers);
}

/* Makes the two band buffers large enough for a grid of `rows` rows. */
static bool fit_bands(dense_buffers *buffers, uint32_t rows, gridstep_error *err)
{
    device_context *device = buffers->ops.device;
    dense_entry entry = *buffers->layout.entries;
    entry.size[CORE_Y] = rows;
    return runtime_reserve(device, packed_row(buffers, rows) + packed_row(buffers, 0),
                           &buffers->bands[0], err) &&
           runtime_reserve(device, plain_row(buffers, rows), &buffers->bands[1], err) &&
           runtime_reserve(device, sizeof entry, &buffers->band_table, err) &&
           device_write(device, buffers->band_table, 0, &entry, sizeof entry, err);
}

static bool convert_band(dense_buffers *buffers, const char *kernel, int from, gridstep_error *err)
{
    return dense_buffers_convert(buffers, kernel, buffers->bands, from, buffers->band_table,
                                 buffers->bands[0].bytes, err);
}

bool dense_buffers_get_band(dense_buffers *buffers, dense_band band, gridstep_error *err)
{
    device_context *device = buffers->ops.device;
    const uint64_t bytes = band.count * dense_buffers_row_bytes(buffers);
    dense_plain cells;
    if (!converts_bands(buffers))
        return dense_buffers_plain(buffers, &cells, err) &&
               device_copy(device, cells.buffer, plain_row(buffers, band.first), band.buffer,
                           band.offset, bytes, err);
    return fit_bands(buffers, band.count, err) &&
           device_copy(device, buffers->stepper.buffers[buffers->stepper.current],
                       packed_row(buffers, band.first), buffers->bands[0], packed_row(buffers, 0),
                       band.count * buffers->layout.plan.row_bytes, err) &&
           convert_band(buffers, "unpack", 0, err) &&
           device_copy(device, buffers->bands[1], 0, band.buffer, band.offset, bytes, err);
}

bool dense_buffers_put_band(dense_buffers *buffers, dense_band band, gridstep_error *err)
{
    device_context *device = buffers->ops.device;
    const uint64_t bytes = band.count * dense_buffers_row_bytes(buffers);
    dense_plain cells;
    if (!converts_bands(buffers))
        return dense_buffers_edit(buffers, &cells, err) &&
               device_copy(device, band.buffer, band.offset, cells.buffer,
                           plain_row(buffers, band.first), bytes, err);
    buffers->wrap_halo_steps_left = 0;
    return fit_bands(buffers, band.count, err) &&
           device_copy(device, band.buffer, band.offset, buffers->bands[1], 0, bytes, err) &&
           convert_band(buffers, "pack", 1, err) &&
           device_copy(device, buffers->bands[0], packed_row(buffers, 0),
                       buffers->stepper.buffers[buffers->stepper.current],
                       packed_row(buffers, band.first), band.count * buffers->layout.plan.row_bytes,
                       err);
}
