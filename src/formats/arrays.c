#include "formats/arrays.h"

#include <stdlib.h>

enum { CHUNK_VALUES = 1 << 19 };

formats_array formats_array_of(const formats_view *view, int index)
{
    const core_model *model = view->state.job.model;
    formats_array array = {.name = model ? model->arrays[index].name : "cells",
                           .index = index,
                           .type = model ? core_array_type(model, index) : CORE_UINT8,
                           .is_constant = model && index >= model->field_count,
                           .block.size = {1, 1, 1}};
    const int only = model ? model->arrays[index].axis : CORE_NONE;
    for (int axis = model ? model->axes : CORE_AXES; axis--;) {
        if (only != CORE_NONE && only != axis) continue;
        array.axes[array.axis_count++] = axis;
        array.block.origin[axis] = view->region.origin[axis];
        array.block.size[axis] = view->region.size[axis];
    }
    return array;
}

npy_header formats_array_header(const formats_array *array)
{
    npy_header header = npy_header_of(array->type);
    header.axes = array->axis_count;
    for (int i = 0; i < header.axes; i++) header.shape[i] = array->block.size[array->axes[i]];
    return header;
}

uint64_t formats_arrays_bytes(const formats_view *view, int count, bool spreads)
{
    uint64_t total = 0;
    for (int i = 0; i < count; i++) {
        const formats_array array = formats_array_of(view, view->first_field + i);
        const uint64_t bytes = base_saturating_mul(
            formats_block_values(spreads ? view->region : array.block), core_type_size(array.type));
        total += BASE_MIN(bytes, UINT64_MAX - total);
    }
    return total;
}

/* An axis is cut into nearly equal parts, since NetCDF pads the last to the size of the others. */
core_block formats_chunk_after(core_block block, uint64_t done)
{
    core_block chunk;
    uint64_t room = CHUNK_VALUES;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const uint64_t side = (uint64_t)block.size[axis], at = done % side;
        const uint64_t part = base_ceil_div(side, base_ceil_div(side, room));
        chunk.origin[axis] = block.origin[axis] + (int64_t)at;
        chunk.size[axis] = (int64_t)BASE_MIN(part, side - at);
        room = part == side ? room / side : 1;
        done /= side;
    }
    return chunk;
}

void *formats_chunk_buffer(const formats_array *array)
{
    return malloc(formats_block_values(formats_chunk_after(array->block, 0)) *
                  core_type_size(array->type));
}
