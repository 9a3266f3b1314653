#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "reference/reference.h"

static uint8_t *new_cells(model_box box, gridstep_error *err)
{
    const double needed = 2 * model_box_area(box);
    uint8_t *cells = base_memory_has(needed) ? calloc((size_t)model_box_area(box) + 1, 1) : NULL;
    if (!cells)
        base_set_error(err, GRIDSTEP_NO_MEMORY,
                       "the reference needs %s of memory for %" PRId64 "x%" PRId64
                       " cells, and this machine has %s",
                       base_bytes(needed).text, box.size[MODEL_X], box.size[MODEL_Y],
                       base_bytes((double)base_memory_limit()).text);
    return cells;
}

static void replace_cells(reference_grid *grid, model_box box, uint8_t *cells)
{
    free(grid->cells);
    grid->box = box;
    grid->cells = cells;
}

bool reference_clear(reference_grid *grid, model_box box, gridstep_error *err)
{
    box = model_domain_extent(&grid->domain, box);
    uint8_t *cells = new_cells(box, err);
    if (cells) replace_cells(grid, box, cells);
    return cells != NULL;
}

model_box reference_live_box(const reference_grid *grid)
{
    model_box live = {0};
    const model_box box = grid->box;
    for (int64_t y = box.origin[MODEL_Y]; y < model_box_end(box, MODEL_Y); y++) {
        const uint8_t *row = reference_cell(grid, box.origin[MODEL_X], y);
        const uint8_t *first = memchr(row, 1, (size_t)box.size[MODEL_X]);
        const uint8_t *last = memrchr(row, 1, (size_t)box.size[MODEL_X]);
        if (!first) continue;
        const int64_t x = box.origin[MODEL_X] + (first - row);
        live = model_box_union(live, (model_box){{x, y}, {last - first + 1, 1}});
    }
    return live;
}

/* The state of any cell, on the grid or just off it. */
static unsigned state_at(const reference_grid *grid, int64_t x, int64_t y)
{
    int64_t at[MODEL_AXES] = {x, y};
    bool stored = true;
    for (int axis = MODEL_Y; axis >= MODEL_X; axis--) {
        const model_axis side = grid->domain.axes[axis];
        const int64_t start = grid->box.origin[axis], end = model_box_end(grid->box, axis);
        if (at[axis] >= start && at[axis] < end) continue;
        if (side.boundary == MODEL_FIXED) return side.outside;
        if (side.boundary == MODEL_PERIODIC) at[axis] = at[axis] < start ? end - 1 : start;
        if (side.boundary == MODEL_UNBOUNDED) stored = false;
    }
    return stored ? *reference_cell(grid, at[MODEL_X], at[MODEL_Y]) : 0;
}

static uint8_t next_state(const reference_grid *grid, int64_t x, int64_t y)
{
    const model_box box = grid->box;
    const bool interior = x > box.origin[MODEL_X] && x + 1 < model_box_end(box, MODEL_X) &&
                          y > box.origin[MODEL_Y] && y + 1 < model_box_end(box, MODEL_Y);
    unsigned block = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            block = 2 * block + (interior ? *reference_cell(grid, x + dx, y + dy)
                                          : state_at(grid, x + dx, y + dy));
    return model_map_get(&grid->rule->maps[0], block);
}

bool reference_step(reference_grid *grid, gridstep_error *err)
{
    /* Along an unbounded axis, life spreads by one cell at most. */
    model_box box = model_domain_is_finite(&grid->domain) ? grid->box : reference_live_box(grid);
    for (int axis = 0; axis < MODEL_AXES; axis++) {
        box.origin[axis] -= 1;
        box.size[axis] += 2;
    }
    box = model_domain_extent(&grid->domain, box);

    uint8_t *next = new_cells(box, err), *cell = next;
    if (!next) return false;
    const reference_grid old = *grid; /* a copy, which the stores below cannot alias */
    for (int64_t y = box.origin[MODEL_Y]; y < model_box_end(box, MODEL_Y); y++)
        for (int64_t x = box.origin[MODEL_X]; x < model_box_end(box, MODEL_X); x++)
            *cell++ = next_state(&old, x, y);
    replace_cells(grid, box, next);
    return true;
}
