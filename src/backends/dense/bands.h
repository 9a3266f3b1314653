/* Copies some rows of a lone member out of its buffers or into them, as slabs do with their halos.
 */
#ifndef DENSE_BANDS_H
#define DENSE_BANDS_H

#include "backends/dense/buffers.h"

/* Of a lone member in the plain layout, with its rim. */
uint64_t dense_buffers_row_bytes(const dense_buffers *bits);

/* Some of its rows, counted without the rim, and a place for them in another buffer. */
typedef struct {
    uint32_t first, count;
    device_buffer buffer;
    uint64_t offset;
} dense_band;

/* Each enqueues a copy, out or in. Where the family allows, no other rows are converted. */
bool dense_buffers_get_band(dense_buffers *bits, dense_band band, gridstep_error *err);
bool dense_buffers_put_band(dense_buffers *bits, dense_band band, gridstep_error *err);

#endif
