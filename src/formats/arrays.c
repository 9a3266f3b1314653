#include "formats/arrays.h"

formats_array formats_array_of(const formats_view *view, int index)
{
    const core_model *model = view->state.job.model;
    formats_array array = {.name = model ? model->arrays[index].name : "cells",
                           .index = index,
                           .type = model ? model->type : CORE_UINT8,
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
