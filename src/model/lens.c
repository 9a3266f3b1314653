#include "model/lens.h"

#include <math.h>
#include <stdlib.h>

bool model_lens_make(model_lens *lens, int64_t columns, int64_t rows, gridstep_error *err)
{
    int64_t *edges = calloc((size_t)(columns + rows + 2), sizeof *edges);
    *lens = (model_lens){{columns, rows}, {edges, edges ? edges + columns + 1 : NULL}};
    return edges || base_out_of_memory(err);
}

bool model_lens_of_squares(model_lens *lens, model_box box, int64_t side, gridstep_error *err)
{
    if (!model_lens_make(lens, (box.size[MODEL_X] - 1) / side + 1,
                         (box.size[MODEL_Y] - 1) / side + 1, err))
        return false;
    for (int axis = 0; axis < MODEL_AXES; axis++)
        for (int64_t i = 0; i <= lens->count[axis]; i++)
            lens->edges[axis][i] = box.origin[axis] + BASE_MIN(i * side, box.size[axis]);
    return true;
}

void model_lens_free(model_lens *lens)
{
    free(lens->edges[MODEL_X]);
    *lens = (model_lens){0};
}

model_lens model_lens_band(const model_lens *lens, int64_t first, int64_t most)
{
    return (model_lens){{lens->count[MODEL_X], BASE_MIN(most, lens->count[MODEL_Y] - first)},
                        {lens->edges[MODEL_X], lens->edges[MODEL_Y] + first}};
}

model_box model_lens_box(const model_lens *lens)
{
    model_box box;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        box.origin[axis] = lens->edges[axis][0];
        box.size[axis] = lens->edges[axis][lens->count[axis]] - box.origin[axis];
    }
    return box;
}

uint64_t model_lens_longest(const model_lens *lens, int axis)
{
    uint64_t longest = 0;
    for (int64_t i = 0; i < lens->count[axis]; i++)
        longest = BASE_MAX(longest, model_lens_side(lens, axis, i));
    return longest;
}

/* A range too wide for a double is halved. */
double model_share(const double range[2], double value)
{
    const double low = range[0], high = range[1], span = high - low;
    if (!(span > 0) || value <= low) return 0;
    if (value >= high) return 1;
    return isinf(span) ? (value / 2 - low / 2) / (high / 2 - low / 2) : (value - low) / span;
}

int model_level(const double range[2], double value)
{
    if (!isfinite(value)) return MODEL_LEVELS;
    const int level = (int)(MODEL_LEVELS * model_share(range, value));
    return BASE_MIN(level, MODEL_LEVELS - 1);
}
