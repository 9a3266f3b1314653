/* Copies some rows of a lone member out of its buffers or into them, as slabs do with their halos.
 */
#ifndef ENGINE_BANDS_H
#define ENGINE_BANDS_H

#include "engine/rules/bits.h"

/* Of a lone member in the plain layout, with its rim. */
uint64_t engine_bits_row_bytes(const engine_bits *bits);

/* Some of its rows, counted without the rim, and a place for them in another buffer. */
typedef struct {
    uint32_t first, count;
    device_buffer buffer;
    uint64_t offset;
} engine_band;

/* Each enqueues a copy, out or in. Where the family allows, no other rows are converted. */
bool engine_bits_get_band(engine_bits *bits, engine_band band, gridstep_error *err);
bool engine_bits_put_band(engine_bits *bits, engine_band band, gridstep_error *err);

#endif
