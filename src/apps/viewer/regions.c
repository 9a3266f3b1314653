#include "apps/viewer/regions.h"

#include <stdlib.h>

#include "base/numbers.h"

static uint64_t side_of(const gridstep_region *region, int axis)
{
    return axis == 2 ? BASE_MAX(region->size[axis], 1) : region->size[axis];
}

static int64_t end_of(const gridstep_region *region, int axis)
{
    return (int64_t)((uint64_t)region->origin[axis] + side_of(region, axis));
}

gridstep_region viewer_region_between(const int64_t a[3], const int64_t b[3])
{
    gridstep_region region;
    for (int axis = 0; axis < 3; axis++) {
        region.origin[axis] = BASE_MIN(a[axis], b[axis]);
        region.size[axis] = (uint64_t)llabs(a[axis] - b[axis]) + 1;
    }
    return region;
}

gridstep_region viewer_overlap(gridstep_region a, gridstep_region b)
{
    gridstep_region both;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t end = BASE_MIN(end_of(&a, axis), end_of(&b, axis));
        both.origin[axis] = BASE_MAX(a.origin[axis], b.origin[axis]);
        if (end <= both.origin[axis]) return (gridstep_region){0};
        both.size[axis] = (uint64_t)(end - both.origin[axis]);
    }
    return both;
}

uint64_t viewer_cells_of(const gridstep_region *region)
{
    return base_saturating_mul(base_saturating_mul(region->size[0], region->size[1]),
                               side_of(region, 2));
}

bool viewer_region_holds(const gridstep_region *outer, const gridstep_region *inner)
{
    for (int axis = 0; axis < 3; axis++)
        if (inner->origin[axis] < outer->origin[axis] || end_of(inner, axis) > end_of(outer, axis))
            return false;
    return true;
}

bool viewer_region_has(const gridstep_region *region, const int64_t cell[3])
{
    const gridstep_region one = viewer_region_between(cell, cell);
    return viewer_region_holds(region, &one);
}
