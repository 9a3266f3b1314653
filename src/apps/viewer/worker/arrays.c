#include "apps/viewer/worker/arrays.h"

#include <math.h>
#include <stdlib.h>

#include "apps/cli/handles.h"
#include "base/error.h"
#include "base/numbers.h"

/* Past this many cells round a line, reading them one by one is quicker. */
enum { MAX_BLOCK = 1 << 20 };

gridstep_variable viewer_array(const gridstep_sim *sim, uint64_t index)
{
    gridstep_variable v = {.struct_size = sizeof v};
    if (gridstep_sim_variable(sim, index, &v, NULL) == GRIDSTEP_OK)
        return v.role <= GRIDSTEP_CONSTANT ? v : (gridstep_variable){0};
    if (index || !cli_report_of(sim).rule) return (gridstep_variable){0};
    return (gridstep_variable){
        .role = GRIDSTEP_FIELD, .type = GRIDSTEP_UINT8, .size = {1, 1, 1}, .bytes = 1};
}

size_t viewer_item_size(const gridstep_variable *array)
{
    return array->bytes / (array->size[0] * array->size[1] * array->size[2]);
}

gridstep_region viewer_array_region(const gridstep_variable *array, gridstep_region region)
{
    for (int axis = 0; array->name && axis < 3; axis++) {
        if (array->size[axis] > 1) continue;
        region.origin[axis] = 0;
        region.size[axis] = 1;
    }
    return region;
}

void *viewer_read(gridstep_sim *sim, const gridstep_variable *array, const gridstep_region *region,
                  gridstep_error *err)
{
    const size_t bytes = viewer_cells_of(region) * viewer_item_size(array);
    void *values = malloc(bytes);
    if ((values || base_out_of_memory(err)) &&
        gridstep_sim_read(sim, array->name, region, values, bytes, err) == GRIDSTEP_OK)
        return values;
    free(values);
    return NULL;
}

static bool is_on_grid(const gridstep_sim *sim, const gridstep_region *region)
{
    const gridstep_region grid = cli_report_of(sim).grid;
    return viewer_region_holds(&grid, region);
}

double viewer_value_at(gridstep_sim *sim, uint64_t index, const int64_t cell[3])
{
    const gridstep_variable array = viewer_array(sim, index);
    const gridstep_region place = viewer_region_between(cell, cell);
    const gridstep_region own = viewer_array_region(&array, place);
    max_align_t value;
    const bool is_known = array.role && is_on_grid(sim, &place) &&
                          gridstep_sim_read(sim, array.name, &own, &value, viewer_item_size(&array),
                                            NULL) == GRIDSTEP_OK;
    return is_known ? cli_value_at(array.type, &value, 0) : NAN;
}

static uint64_t index_in(const gridstep_region *block, const int64_t cell[3])
{
    uint64_t index = 0;
    for (int axis = 3; axis--;)
        if (block->size[axis] > 1)
            index = index * block->size[axis] + (uint64_t)(cell[axis] - block->origin[axis]);
    return index;
}

void viewer_sample_line(gridstep_sim *sim, uint64_t index, const int64_t from[3],
                        const int64_t to[3], size_t count, float *values)
{
    const gridstep_variable array = viewer_array(sim, index);
    const gridstep_region box = viewer_region_between(from, to);
    const gridstep_region block = viewer_array_region(&array, box);
    gridstep_error ignored = {0}; /* drawing the picture reports it */
    const bool is_small =
        array.role && viewer_cells_of(&block) <= MAX_BLOCK && is_on_grid(sim, &box);
    void *all = is_small ? viewer_read(sim, &array, &block, &ignored) : NULL;
    for (size_t i = 0; i < count; i++) {
        const double share = (double)i / (double)BASE_MAX(count - 1, 1);
        int64_t cell[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] = from[axis] + llround(share * (double)(to[axis] - from[axis]));
        values[i] = (float)(all ? cli_value_at(array.type, all, index_in(&block, cell))
                                : viewer_value_at(sim, index, cell));
    }
    free(all);
    gridstep_error_clear(&ignored);
}
