/* Rectangles of cells, in Golly's coordinates. */
#ifndef MODEL_BOX_H
#define MODEL_BOX_H

#include "base/numbers.h"

/* Coordinates and sizes that come from outside stay within this, so a few may be added freely. */
#define MODEL_MAX_COORDINATE INT64_C(1000000000000000000)

enum { MODEL_X, MODEL_Y, MODEL_AXES };

/* Empty if either size is 0. */
typedef struct {
    int64_t origin[MODEL_AXES], size[MODEL_AXES];
} model_box;

/* The cells whose coordinates are within the limit. */
#define MODEL_REACH model_box_grown((model_box){.size = {1, 1}}, MODEL_MAX_COORDINATE)

static inline int64_t model_box_end(model_box box, int axis)
{
    return box.origin[axis] + box.size[axis];
}

static inline bool model_box_is_empty(model_box box)
{
    return box.size[MODEL_X] == 0 || box.size[MODEL_Y] == 0;
}

static inline double model_box_area(model_box box)
{
    return (double)box.size[MODEL_X] * (double)box.size[MODEL_Y];
}

static inline model_box model_box_grown(model_box box, int64_t margin)
{
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        box.origin[axis] -= margin;
        box.size[axis] += 2 * margin;
    }
    return box;
}

static inline model_box model_box_intersect(model_box a, model_box b)
{
    model_box both;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const int64_t end = BASE_MIN(model_box_end(a, axis), model_box_end(b, axis));
        both.origin[axis] = BASE_MAX(a.origin[axis], b.origin[axis]);
        both.size[axis] = end - both.origin[axis];
        if (both.size[axis] <= 0) return (model_box){0};
    }
    return both;
}

static inline model_box model_box_union(model_box a, model_box b)
{
    if (model_box_is_empty(a)) return b;
    if (model_box_is_empty(b)) return a;
    model_box either;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const int64_t end = BASE_MAX(model_box_end(a, axis), model_box_end(b, axis));
        either.origin[axis] = BASE_MIN(a.origin[axis], b.origin[axis]);
        either.size[axis] = end - either.origin[axis];
    }
    return either;
}

static inline bool model_box_contains(model_box outer, model_box inner)
{
    const model_box both = model_box_intersect(outer, inner);
    return model_box_is_empty(inner) ||
           (both.size[MODEL_X] == inner.size[MODEL_X] && both.size[MODEL_Y] == inner.size[MODEL_Y]);
}

#endif
