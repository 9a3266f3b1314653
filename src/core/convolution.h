/* How a convolution is cut into tiles and computed. That follows from the sides of its weights
 * alone, so its bits do not depend on the device, the batch or the ranks.
 * docs/reference/reproducibility.md defines the arithmetic. */
#ifndef CORE_CONVOLUTION_H
#define CORE_CONVOLUTION_H

#include "core/model.h"

enum { CORE_MAX_WEIGHTS_RADIUS = 256 };

/* A spectrum is stored as the transpose of a matrix with this many columns, so that work-items
 * which each hold a row of it read neighbouring values. */
enum { CORE_SPECTRUM_COLUMNS = 16 };

/* A tile's first `valid` cells along each axis get results, and it starts `radius` before them.
 * A transform takes a block of two tiles, side by side along x, as its real and imaginary parts.
 * Blocks are aligned to the grid's first cell, which is at -model->origin. */
typedef struct {
    bool uses_fft;
    int radius[CORE_MAX_AXES];
    int bits[CORE_MAX_AXES]; /* a tile's side is 2 to this power */
    int valid[CORE_MAX_AXES], block[CORE_MAX_AXES];
    int64_t weights, points; /* how many it has, and how many a tile has */
    /* These follow the weights among the model's `table_values`. A direct sum has the weights
     * again, normalised and reversed. A transform has the real and the imaginary parts of its
     * twiddle factors, and then those of the weights' spectrum. */
    int64_t twiddles, coefficients;
} core_convolution;

core_convolution core_convolution_of(const core_model *model, int weights);

/* Where the first block starts along an axis, which is at the model's first cell or before. */
int64_t core_convolution_start(const core_model *model, const core_convolution *shape, int axis);

/* Widens the rows from *first to before *end, along the last axis and counted in the whole grid,
 * to those that their results' bits depend on. These may lie past the grid's sides. */
void core_convolution_rows(const core_model *model, int weights, int64_t *first, int64_t *end);

#endif
