#include "model/pattern.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SOUP_SIDE = 16 };

void model_pattern_free(model_pattern *pattern)
{
    model_cells_free(&pattern->cells);
    free(pattern->rule);
    free(pattern->name);
    base_text_free(&pattern->comments);
    *pattern = (model_pattern){0};
}

void model_pattern_take_tiles(model_pattern *pattern, model_tiles *tiles)
{
    model_cells *cells = &pattern->cells;
    cells->tiles = *tiles;
    *tiles = (model_tiles){tiles->planes};
    model_tiles_sort(&cells->tiles);
    model_tiles_measure(&cells->tiles, &cells->live);
    pattern->placement = MODEL_PLACE_AT_POSITION;
    pattern->has_position = true;
    pattern->position[MODEL_X] = pattern->position[MODEL_Y] = 0;
}

bool model_pattern_fit(model_pattern *pattern, int states, const char *file, base_warner warner,
                       gridstep_error *err)
{
    if (pattern->highest_state < states) return true;
    const model_sighting first = pattern->first_above[states - 1];
    const base_label cause = base_label_of("is %d, but the rule's states are 0 %s %d", first.state,
                                           states == 2 ? "and" : "to", states - 1);
    if (!first.line)
        return base_invalid(err, "%s: the value at [%" PRId64 ", %" PRId64 "] %s", file,
                            first.index[MODEL_Y], first.index[MODEL_X], cause.text);
    if (!pattern->forgives_states)
        return base_invalid(err, "%s:%" PRIu64 ": a cell's state %s%s", file, first.line,
                            cause.text,
                            states == 2 && pattern->states_hint ? pattern->states_hint : "");
    base_warn(warner,
              "%s:%" PRIu64 ": a cell's state %s; all such cells are read as 1, as in Golly", file,
              first.line, cause.text);
    model_cells_limit(&pattern->cells, states);
    return true;
}

/* A rule that cannot be parsed here, such as one in a file, still has a suffix that can. */
model_domain model_pattern_grid(const model_pattern *pattern)
{
    const char *colon = pattern->rule ? strrchr(pattern->rule, ':') : NULL;
    if (!colon) return pattern->domain;
    gridstep_error ignored = {0};
    const model_rule *rule = NULL;
    model_domain domain = {0};
    const bool ok = model_rule_parse(pattern->rule, &rule, &domain, &ignored) ||
                    model_domain_parse_suffix(colon + 1, &domain, &ignored);
    model_rule_release(rule);
    gridstep_error_clear(&ignored);
    return ok && model_domain_has_bounds(&domain) ? domain : pattern->domain;
}

void model_pattern_corner(const model_pattern *pattern, const model_domain *domain,
                          int64_t corner[MODEL_AXES])
{
    const model_box live = pattern->cells.live, placed = model_domain_place(domain, pattern->size);
    const bool stays =
        pattern->has_position || (pattern->placement == MODEL_PLACE_AT_ORIGIN &&
                                  model_box_contains(model_domain_extent(domain, live), live));
    for (int axis = 0; axis < MODEL_AXES; axis++)
        corner[axis] = stays ? pattern->position[axis] : placed.origin[axis];
}

uint64_t model_pattern_place(model_pattern *pattern, const model_domain *domain)
{
    model_cells *cells = &pattern->cells;
    model_pattern_corner(pattern, domain, cells->shift);

    /* From RLE, Golly also drops whatever is a grid's length or more from the box's own corner. */
    model_box grid = model_domain_extent(domain, model_cells_box(cells)), reach = cells->live;
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        grid.origin[axis] -= cells->shift[axis];
        if (!domain->axes[axis].size || pattern->placement != MODEL_PLACE_AS_RLE) continue;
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
