#include "features/census/cells.h"

#include <stdlib.h>

#include "base/memory.h"

void census_add_cell(census_cells *list, census_cell cell)
{
    if (list->failed) return;
    census_cell *cells = list->count < list->capacity ? list->cells
                                                      : base_grow(list->cells, &list->capacity,
                                                                  list->count + 1, sizeof cell);
    list->failed = !cells;
    if (!cells) return;
    list->cells = cells;
    cells[list->count++] = cell;
}

void census_free_cells(census_cells *list)
{
    free(list->cells);
    *list = (census_cells){0};
}

static int by_place(const void *first, const void *second)
{
    const census_cell *a = first, *b = second;
    return a->y != b->y ? a->y - b->y : a->x - b->x;
}

void census_sort_cells(census_cells *list)
{
    if (list->count) qsort(list->cells, list->count, sizeof *list->cells, by_place);
}

ptrdiff_t census_find_cell(const census_cells *list, census_cell cell)
{
    const census_cell *found =
        list->count ? bsearch(&cell, list->cells, list->count, sizeof cell, by_place) : NULL;
    return found ? found - list->cells : -1;
}

core_box census_box_of(const census_cells *list)
{
    if (!list->count) return (core_box){0};
    int32_t left = INT32_MAX, right = INT32_MIN;
    for (size_t i = 0; i < list->count; i++) {
        left = BASE_MIN(left, list->cells[i].x);
        right = BASE_MAX(right, list->cells[i].x);
    }
    const int32_t top = list->cells[0].y, bottom = list->cells[list->count - 1].y;
    return (core_box){{left, top}, {right - left + 1, bottom - top + 1}};
}

/* Each live cell sets its bit in the 3x3 blocks of the nine cells that see it. */
void census_step_cells(const core_map *map, const census_cells *list, census_cells *next)
{
    const core_box box = census_box_of(list);
    const int32_t left = (int32_t)box.origin[CORE_X] - 1, top = (int32_t)box.origin[CORE_Y] - 1;
    const int32_t width = (int32_t)box.size[CORE_X] + 2, height = (int32_t)box.size[CORE_Y] + 2;
    uint16_t *blocks = calloc((size_t)width * (size_t)height, sizeof *blocks);
    next->count = 0;
    next->failed |= !blocks || list->failed;
    for (size_t i = 0; blocks && i < list->count; i++) {
        const census_cell cell = list->cells[i];
        for (int bit = 0; bit < 9; bit++)
            blocks[(cell.y - top + bit / 3 - 1) * width + cell.x - left + bit % 3 - 1] |=
                (uint16_t)(1 << bit);
    }
    for (int32_t y = 0; blocks && y < height; y++)
        for (int32_t x = 0; x < width; x++)
            if (core_map_get(map, blocks[y * width + x]))
                census_add_cell(next, (census_cell){left + x, top + y});
    free(blocks);
}

bool census_is_moved(const census_cells *a, const census_cells *b, census_cell *shift)
{
    *shift = (census_cell){0};
    if (a->count != b->count) return false;
    if (a->count) *shift = (census_cell){b->cells->x - a->cells->x, b->cells->y - a->cells->y};
    for (size_t i = 0; i < a->count; i++)
        if (b->cells[i].x - a->cells[i].x != shift->x || b->cells[i].y - a->cells[i].y != shift->y)
            return false;
    return true;
}
