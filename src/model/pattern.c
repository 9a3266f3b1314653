#include "model/pattern.h"

#include <inttypes.h>
#include <stdlib.h>

enum { DEFAULT_SOUP_SIDE = 16 };

void model_pattern_free(model_pattern *pattern)
{
    model_cells_free(&pattern->cells);
    free(pattern->rule);
    *pattern = (model_pattern){0};
}

uint64_t model_pattern_place(model_pattern *pattern, const model_domain *domain)
{
    model_cells *cells = &pattern->cells;
    const model_box placed = model_domain_place(domain, pattern->size);
    for (int axis = 0; axis < MODEL_AXES; axis++)
        cells->shift[axis] = pattern->has_position ? pattern->position[axis] : placed.origin[axis];

    /* Golly also drops whatever is a grid's length or more from the pattern's own corner. */
    model_box grid = model_domain_extent(domain, model_cells_box(cells)), reach = cells->live;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        grid.origin[axis] -= cells->shift[axis];
        if (!domain->axes[axis].size) continue;
        reach.origin[axis] = 0;
        reach.size[axis] = domain->axes[axis].size;
    }
    return model_cells_clip(cells, model_box_intersect(grid, reach));
}

bool model_soup_place(model_soup *soup, double density, const int64_t size[MODEL_AXES],
                      const model_domain *domain, gridstep_error *err)
{
    if (!(density >= 0 && density <= 1))
        return base_invalid(err, "a soup's density is from 0 to 1, not %g", density);
    int64_t sides[MODEL_AXES];
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        const int64_t room = domain->axes[axis].size;
        if (room && size[axis] > room)
            return base_invalid(err, "the soup is %" PRId64 " cells %s, but the grid only %" PRId64,
                                size[axis], axis == MODEL_X ? "wide" : "high", room);
        const int64_t usual = room ? room : DEFAULT_SOUP_SIDE;
        sides[axis] = size[axis] ? size[axis] : usual;
    }
    soup->box = model_domain_place(domain, sides);
    soup->threshold = (uint64_t)(density * 0x1p32); /* exact, and then rounded down */
    return true;
}
