#include "core/convolution.h"

#include "base/numbers.h"

enum {
    MAX_DIRECT_WEIGHTS = 49,
    MIN_X_BITS = 4,     /* for the widest vector, and for CORE_SPECTRUM_COLUMNS */
    MIN_TILE_BITS = 12, /* 32 KiB in float32, which a GPU's local memory and a CPU's L1 hold */
    RADII_IN_TILE = 4   /* so that at least half of each side is valid */
};

static void choose_tile(int axes, core_convolution *shape)
{
    int *bits = shape->bits;
    bits[0] = MIN_X_BITS;
    for (int axis = 0; axis < axes; axis++)
        while (1 << bits[axis] < RADII_IN_TILE * shape->radius[axis]) bits[axis]++;
    while (bits[0] + bits[1] + bits[2] < MIN_TILE_BITS) {
        int shortest = 0;
        for (int axis = 1; axis < axes; axis++)
            if (bits[axis] < bits[shortest]) shortest = axis;
        bits[shortest]++;
    }
}

core_convolution core_convolution_of(const core_model *model, int weights)
{
    core_convolution shape = {.weights = 1, .points = 1};
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        shape.radius[axis] = model->tables[weights].radius[axis];
        shape.weights *= 2 * shape.radius[axis] + 1;
    }
    shape.uses_fft = shape.weights > MAX_DIRECT_WEIGHTS;
    choose_tile(model->axes, &shape);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int side = 1 << shape.bits[axis];
        shape.valid[axis] = shape.block[axis] = side - 2 * shape.radius[axis];
        shape.points *= side;
        if (shape.uses_fft) shape.twiddles = BASE_MAX(shape.twiddles, side);
    }
    if (shape.uses_fft) shape.block[0] *= 2;
    shape.coefficients = shape.uses_fft ? 2 * (shape.twiddles + shape.points) : shape.weights;
    return shape;
}

static int64_t round_down(int64_t place, int64_t unit)
{
    return place - (place % unit + unit) % unit;
}

int64_t core_convolution_start(const core_model *model, const core_convolution *shape, int axis)
{
    return round_down(model->origin[axis], shape->block[axis]) - model->origin[axis];
}

void core_convolution_rows(const core_model *model, int weights, int64_t *first, int64_t *end)
{
    const core_convolution shape = core_convolution_of(model, weights);
    const int last = model->axes - 1, unit = shape.uses_fft ? shape.block[last] : 1;
    *first = round_down(*first, unit) - shape.radius[last];
    *end = round_down(*end + unit - 1, unit) + shape.radius[last];
}
