/* Rectangles of cells, in Golly's coordinates. */
#ifndef CORE_BOX_H
#define CORE_BOX_H

#include "base/numbers.h"

/* Coordinates and sizes that come from outside stay within this, so a few may be added freely. */
#define CORE_MAX_COORDINATE INT64_C(1000000000000000000)

enum { CORE_X, CORE_Y, CORE_AXES };

/* Empty if either size is 0. */
typedef struct {
    int64_t origin[CORE_AXES], size[CORE_AXES];
} core_box;

/* The cells whose coordinates are within the limit. */
#define CORE_MAX_BOX core_box_grown((core_box){.size = {1, 1}}, CORE_MAX_COORDINATE)

static inline int64_t core_box_end(core_box box, int axis)
{
    return box.origin[axis] + box.size[axis];
}

static inline bool core_box_is_empty(core_box box)
{
    return box.size[CORE_X] == 0 || box.size[CORE_Y] == 0;
}

static inline double core_box_area(core_box box)
{
    return (double)box.size[CORE_X] * (double)box.size[CORE_Y];
}

static inline core_box core_box_grown(core_box box, int64_t margin)
{
    for (int axis = 0; axis < CORE_AXES; axis++) {
        box.origin[axis] -= margin;
        box.size[axis] += 2 * margin;
    }
    return box;
}

static inline core_box core_box_intersect(core_box a, core_box b)
{
    core_box both;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const int64_t end = BASE_MIN(core_box_end(a, axis), core_box_end(b, axis));
        both.origin[axis] = BASE_MAX(a.origin[axis], b.origin[axis]);
        both.size[axis] = end - both.origin[axis];
        if (both.size[axis] <= 0) return (core_box){0};
    }
    return both;
}

static inline core_box core_box_union(core_box a, core_box b)
{
    if (core_box_is_empty(a)) return b;
    if (core_box_is_empty(b)) return a;
    core_box either;
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const int64_t end = BASE_MAX(core_box_end(a, axis), core_box_end(b, axis));
        either.origin[axis] = BASE_MIN(a.origin[axis], b.origin[axis]);
        either.size[axis] = end - either.origin[axis];
    }
    return either;
}

static inline bool core_box_contains(core_box outer, core_box inner)
{
    const core_box both = core_box_intersect(outer, inner);
    return core_box_is_empty(inner) ||
           (both.size[CORE_X] == inner.size[CORE_X] && both.size[CORE_Y] == inner.size[CORE_Y]);
}

#endif
