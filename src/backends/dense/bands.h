/* Copies a band of rows out of a single grid or into it. The distributed backend exchanges its
 * halos this way. */
#ifndef DENSE_BANDS_H
#define DENSE_BANDS_H

#include "backends/dense/buffers.h"

/* The bytes of a row in the plain layout, with its halo. */
uint64_t dense_buffers_row_bytes(const dense_buffers *buffers);

/* Some rows, counted without the halo, and their place in another buffer. */
typedef struct {
    uint32_t first, count;
    device_buffer buffer;
    uint64_t offset;
} dense_band;

/* Each enqueues a copy, out or in. Where the family allows, no other rows are converted. */
bool dense_buffers_get_band(dense_buffers *buffers, dense_band band, gridstep_error *err);
bool dense_buffers_put_band(dense_buffers *buffers, dense_band band, gridstep_error *err);

#endif
