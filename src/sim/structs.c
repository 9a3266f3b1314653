#include "sim/structs.h"

#include <inttypes.h>
#include <string.h>

/* The size of a caller's struct, or 0 if it is not one that this release knows. */
static size_t size_of_struct(const void *given, size_t own_size, gridstep_error *err)
{
    size_t size = 0;
    if (given) memcpy(&size, given, sizeof size);
    if (size > sizeof size && size <= own_size && size % sizeof size == 0) return size;
    base_set_error(err, GRIDSTEP_INVALID, "%s",
                   size > own_size
                       ? "struct_size is too large; is libgridstep older than its header?"
                       : "set struct_size to the size of its struct");
    return 0;
}

bool sim_take_struct(const void *given, void *own, size_t own_size, gridstep_error *err)
{
    const size_t size = size_of_struct(given, own_size, err);
    if (!size) return false;
    memcpy(own, given, size);
    memcpy(own, &own_size, sizeof own_size);
    return true;
}

bool sim_give_struct(void *given, const void *own, size_t own_size, gridstep_error *err)
{
    const size_t size = size_of_struct(given, own_size, err), skip = sizeof size;
    if (size) memcpy((char *)given + skip, (const char *)own + skip, size - skip);
    return size != 0;
}

bool sim_block_of_cells(const gridstep_region *region, core_block *block, gridstep_error *err)
{
    *block = (core_block){.size = {0, 0, 1}};
    if (region->origin[2] != 0 || region->size[2] > 1)
        return base_invalid(err, "a rule's grid has two dimensions, not three");
    for (int axis = 0; axis < CORE_AXES; axis++) {
        const int64_t origin = region->origin[axis];
        if (origin < -2 * CORE_MAX_COORDINATE || origin > 2 * CORE_MAX_COORDINATE)
            return base_invalid(err, "a region must start within 2 * 10^18 of 0");
        if (region->size[axis] > 4 * CORE_MAX_COORDINATE)
            return base_invalid(err, "a region's side is limited to 4 * 10^18 cells");
        block->origin[axis] = origin;
        block->size[axis] = (int64_t)region->size[axis];
    }
    return true;
}

bool sim_block_of_array(const gridstep_region *region, const int64_t size[CORE_MAX_AXES],
                        core_block *block, gridstep_error *err)
{
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int64_t side = size[axis], origin = region ? region->origin[axis] : 0;
        const bool starts_inside = origin >= 0 && origin < side;
        const uint64_t room = starts_inside ? (uint64_t)(side - origin) : 0;
        const uint64_t length =
            !region || (axis == 2 && !region->size[2]) ? room : region->size[axis];
        if (!length || length > room)
            return base_invalid(
                err, "the region does not lie on the grid, where %c runs from 0 to %" PRId64,
                'x' + axis, side - 1);
        block->origin[axis] = origin;
        block->size[axis] = (int64_t)length;
    }
    return true;
}

gridstep_region sim_region_of(core_block block)
{
    gridstep_region region;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        region.origin[axis] = block.origin[axis];
        region.size[axis] = (uint64_t)block.size[axis];
    }
    return region;
}
