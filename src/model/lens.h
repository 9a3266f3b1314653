/* How a picture cuts a rectangle of cells into blocks, each of which gets one colour. */
#ifndef MODEL_LENS_H
#define MODEL_LENS_H

#include "model/rule.h"

/* Block i of an axis has the cells from edges[i] up to edges[i + 1], and at least one. */
typedef struct {
    int64_t count[MODEL_AXES];
    int64_t *edges[MODEL_AXES];
} model_lens;

/* Finds room for so many blocks. The caller frees *lens, even after a failure. */
bool model_lens_make(model_lens *lens, int64_t columns, int64_t rows, gridstep_error *err);

/* The same with squares, which start at the box's corner and are cut short at its far sides. */
bool model_lens_of_squares(model_lens *lens, model_box box, int64_t side, gridstep_error *err);
void model_lens_free(model_lens *lens);

/* Some of its rows, borrowed. */
model_lens model_lens_band(const model_lens *lens, int64_t first, int64_t most);

model_box model_lens_box(const model_lens *lens);

/* The longest side of a block. */
uint64_t model_lens_longest(const model_lens *lens, int axis);

static inline uint64_t model_lens_side(const model_lens *lens, int axis, int64_t i)
{
    return (uint64_t)(lens->edges[axis][i + 1] - lens->edges[axis][i]);
}

static inline size_t model_lens_blocks(const model_lens *lens)
{
    return (size_t)lens->count[MODEL_X] * (size_t)lens->count[MODEL_Y];
}

/* ---- Colours ---- */

/* Red, green, blue and alpha, in the order of memory. */
typedef uint32_t model_pixel;

static inline model_pixel model_pixel_of(const uint8_t rgb[3])
{
    return rgb[0] | (uint32_t)rgb[1] << 8 | (uint32_t)rgb[2] << 16 | UINT32_C(0xFF) << 24;
}

static inline uint8_t model_pixel_part(model_pixel pixel, int channel)
{
    return (uint8_t)(pixel >> 8 * channel);
}

/* The densities are a multiple of twice the 159 greys of a shrunk picture, so those round right. */
enum { MODEL_DENSITIES = 1272, MODEL_FULL_STRENGTH = 1 << 16 };

/* A block with no live cell has the colour of state 0. Any other has a density, which is its share
 * of live cells times MODEL_DENSITIES, rounded down. With two states, `shades` has the colour for
 * that. With more it has the strength with which the live cells' mean colour covers state 0's. */
typedef struct {
    model_pixel states[MODEL_MOST_STATES];
    uint32_t shades[MODEL_DENSITIES + 1];
} model_inks;

enum { MODEL_LEVELS = 256 };

/* The colours of a field, from the low end of its range to the high one, and then the colour of
 * what is not finite. */
typedef struct {
    model_pixel levels[MODEL_LEVELS + 1];
} model_palette;

/* 0 at the low end of the range, 1 at the high, and nothing beyond. */
double model_share(const double range[2], double value);

/* A value's place in a palette. */
int model_level(const double range[2], double value);

/* The mean of a field of integers is a whole number of these parts. */
enum { MODEL_MEAN_PARTS = 1 << 16 };

#endif
