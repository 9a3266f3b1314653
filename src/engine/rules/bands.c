#include "engine/rules/bands.h"

uint64_t engine_bits_row_bytes(const engine_bits *bits)
{
    return 8 * model_row_words(engine_entry_box(bits->arena.entries)) *
           (uint64_t)model_planes_for(bits->arena.job.rules[0]->states);
}

/* A grid with a rim is converted whole for each fold anyway. */
static bool converts_bands(const engine_bits *bits)
{
    return bits->layout == ENGINE_ARRANGED && bits->arena.plan.row_bytes &&
           !bits->lineup->seams.interval;
}

/* Where a row is in the family's layout. */
static uint64_t arranged_row(const engine_bits *bits, uint32_t row)
{
    const uint64_t row_bytes = bits->arena.plan.row_bytes;
    const uint64_t all_rows = bits->arena.entries->size[MODEL_Y] * row_bytes;
    return (bits->arena.largest_bytes - all_rows) / 2 + row * row_bytes;
}

static uint64_t plain_row(const engine_bits *bits, uint32_t row)
{
    return (bits->arena.entries->rim[MODEL_Y] + row) * engine_bits_row_bytes(bits);
}

/* Makes the two buffers for bands hold a grid of so many rows. */
static bool fit_bands(engine_bits *bits, uint32_t rows, gridstep_error *err)
{
    device_context *device = bits->ops.device;
    engine_entry entry = *bits->arena.entries;
    entry.size[MODEL_Y] = rows;
    return engine_reserve(device, arranged_row(bits, rows) + arranged_row(bits, 0), &bits->bands[0],
                          err) &&
           engine_reserve(device, plain_row(bits, rows), &bits->bands[1], err) &&
           engine_reserve(device, sizeof entry, &bits->band_table, err) &&
           device_write(device, bits->band_table, 0, &entry, sizeof entry, err);
}

static bool convert_band(engine_bits *bits, const char *kernel, int from, gridstep_error *err)
{
    return engine_bits_convert(bits, kernel, bits->bands, from, bits->band_table,
                               bits->bands[0].bytes, err);
}

bool engine_bits_get_band(engine_bits *bits, engine_band band, gridstep_error *err)
{
    device_context *device = bits->ops.device;
    const uint64_t bytes = band.count * engine_bits_row_bytes(bits);
    engine_plain cells;
    if (!converts_bands(bits))
        return engine_bits_plain(bits, &cells, err) &&
               device_copy(device, cells.buffer, plain_row(bits, band.first), band.buffer,
                           band.offset, bytes, err);
    return fit_bands(bits, band.count, err) &&
           device_copy(device, bits->stepper.buffers[bits->stepper.current],
                       arranged_row(bits, band.first), bits->bands[0], arranged_row(bits, 0),
                       band.count * bits->arena.plan.row_bytes, err) &&
           convert_band(bits, "restore", 0, err) &&
           device_copy(device, bits->bands[1], 0, band.buffer, band.offset, bytes, err);
}

bool engine_bits_put_band(engine_bits *bits, engine_band band, gridstep_error *err)
{
    device_context *device = bits->ops.device;
    const uint64_t bytes = band.count * engine_bits_row_bytes(bits);
    engine_plain cells;
    if (!converts_bands(bits))
        return engine_bits_edit(bits, &cells, err) &&
               device_copy(device, band.buffer, band.offset, cells.buffer,
                           plain_row(bits, band.first), bytes, err);
    bits->steps_until_mend = 0;
    return fit_bands(bits, band.count, err) &&
           device_copy(device, band.buffer, band.offset, bits->bands[1], 0, bytes, err) &&
           convert_band(bits, "arrange", 1, err) &&
           device_copy(device, bits->bands[0], arranged_row(bits, 0),
                       bits->stepper.buffers[bits->stepper.current], arranged_row(bits, band.first),
                       band.count * bits->arena.plan.row_bytes, err);
}
