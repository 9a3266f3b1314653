#include "model/pattern.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_SOUP_SIDE = 16 };

void model_pattern_free(model_pattern *pattern)
{
    model_cells_free(&pattern->cells);
    free(pattern->rule);
    free(pattern->rule_fault);
    base_text_free(&pattern->embedded_rules);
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

bool model_pattern_check_states(const model_pattern *pattern, int states, const char *file,
                                gridstep_error *err)
{
    if (pattern->highest_state < states) return true;
    const model_sighting first = pattern->first_above[states - 1];
    const base_label cause = base_label_of("is %d, but the rule's states are 0 %s %d", first.state,
                                           states == 2 ? "and" : "to", states - 1);
    if (!first.line)
        return base_invalid(err, "%s: the value at [%" PRId64 ", %" PRId64 "] %s", file,
                            first.index[MODEL_Y], first.index[MODEL_X], cause.text);
    return base_invalid(err, "%s:%" PRIu64 ": a cell's state %s%s", file, first.line, cause.text,
                        states == 2 && pattern->states_hint ? pattern->states_hint : "");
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

/* The grid, counted from the corner of the pattern's own box, as its cells are. */
static model_box grid_around(const model_pattern *pattern, const model_domain *domain)
{
    int64_t corner[MODEL_AXES];
    model_pattern_corner(pattern, domain, corner);
    model_box grid = model_domain_extent(domain, pattern->cells.live);
    for (int axis = 0; axis < MODEL_AXES; axis++)
        if (domain->axes[axis].size) grid.origin[axis] -= corner[axis];
    return grid;
}

/* The box of the live cells that lie outside `grid`. */
static model_box box_outside(const model_cells *cells, model_box grid)
{
    model_box outside = {0};
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        model_box before = cells->live, after = cells->live, found;
        before.size[axis] = grid.origin[axis] - before.origin[axis];
        after.origin[axis] = model_box_end(grid, axis);
        after.size[axis] = model_box_end(cells->live, axis) - after.origin[axis];
        model_cells_count(cells, before, &found);
        outside = model_box_union(outside, found);
        model_cells_count(cells, after, &found);
        outside = model_box_union(outside, found);
    }
    return outside;
}

/* Such as "--size 26x20": a grid that is no smaller than this one, and holds the pattern. */
static base_label size_that_holds(const model_pattern *pattern, const model_domain *domain)
{
    const model_box live = pattern->cells.live;
    model_domain larger = *domain;
    /* A pattern without a position moves as the grid grows, so it may take a second try. */
    for (int tries = 0; model_domain_is_finite(domain) && tries < 2; tries++) {
        int64_t corner[MODEL_AXES], size[MODEL_AXES];
        model_pattern_corner(pattern, &larger, corner);
        for (int axis = 0; axis < MODEL_AXES; axis++) {
            const int64_t first = corner[axis] + live.origin[axis];
            const int64_t needed = tries || pattern->has_position
                                       ? BASE_MAX(-2 * first, 2 * (first + live.size[axis]) - 1)
                                       : BASE_MAX(pattern->size[axis], model_box_end(live, axis));
            size[axis] = BASE_CLAMP(needed, larger.axes[axis].size, MODEL_MAX_COORDINATE);
        }
        if (domain->axes[MODEL_X].boundary == MODEL_SPHERE)
            size[MODEL_X] = size[MODEL_Y] = BASE_MAX(size[MODEL_X], size[MODEL_Y]);
        model_domain_resize(&larger, size);
        if (model_box_contains(grid_around(pattern, &larger), live))
            return base_label_of("--size %" PRId64 "x%" PRId64, size[MODEL_X], size[MODEL_Y]);
    }
    return (base_label){"a larger grid"};
}

static base_label range_text(model_box box, int axis, int64_t shift)
{
    return base_label_of("%c from %" PRId64 " to %" PRId64, "xy"[axis], box.origin[axis] + shift,
                         model_box_end(box, axis) - 1 + shift);
}

bool model_pattern_check_room(const model_pattern *pattern, const model_domain *domain,
                              const char *file, gridstep_error *err)
{
    const model_cells *cells = &pattern->cells;
    const model_box grid = grid_around(pattern, domain);
    if (model_box_contains(grid, cells->live)) return true;
    const long double population = model_cells_population(cells);
    const long double lost = population - model_cells_count(cells, grid, &(model_box){0});
    const model_box outside = box_outside(cells, grid);
    int64_t corner[MODEL_AXES];
    model_pattern_corner(pattern, domain, corner);
    base_label sides[MODEL_AXES];
    for (int axis = 0; axis < MODEL_AXES; axis++)
        sides[axis] = domain->axes[axis].size ? range_text(grid, axis, corner[axis])
                                              : base_label_of("any %c", "xy"[axis]);
    return base_invalid(err,
                        "%s: %.0Lf live cell%s of %.0Lf %s off the grid, at %s and %s, while the "
                        "grid has %s and %s; give %s to keep all, or --crop to drop those",
                        file, lost, lost == 1 ? "" : "s", population, lost == 1 ? "is" : "are",
                        range_text(outside, MODEL_X, corner[MODEL_X]).text,
                        range_text(outside, MODEL_Y, corner[MODEL_Y]).text, sides[MODEL_X].text,
                        sides[MODEL_Y].text, size_that_holds(pattern, domain).text);
}

uint64_t model_pattern_place(model_pattern *pattern, const model_domain *domain)
{
    model_pattern_corner(pattern, domain, pattern->cells.shift);
    return model_cells_clip(&pattern->cells, grid_around(pattern, domain));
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
