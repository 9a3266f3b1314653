/* Turns boundaries into code. A read that may leave the grid becomes "if the cell is at this place,
 * take that neighbour or this value instead". The stand-in is never farther than the read itself,
 * so kernels that take several steps can treat every grid as a torus. */
#include <stdlib.h>

#include "base/numbers.h"
#include "codegen/stencil.h"

/* The cell that stands in for one off a side of `size` cells. */
static int64_t stand_in(model_edge_kind kind, int64_t place, int64_t size)
{
    if (kind == MODEL_EDGE_NEAREST || size == 1) return BASE_CLAMP(place, 0, size - 1);
    const int64_t period = 2 * (size - 1), phase = llabs(place) % period;
    return phase < size ? phase : period - phase;
}

/* Applies the boundaries of `axis` and those before it. */
static model_ref lower_read(codegen_stencil *s, model_node read, int axis)
{
    model_code *code = &s->edge_code;
    if (axis < 0 || code->failure) return model_code_add(code, read);
    const int offset = read.offset[axis];
    const model_edge edge = s->model->arrays[read.index].edges[axis][offset > 0];
    model_ref value = lower_read(s, read, axis - 1);
    if (edge.kind == MODEL_EDGE_PERIODIC) return value;

    const int64_t size = s->model->size[axis];
    const model_ref coordinate =
        model_code_add(code, (model_node){MODEL_COORD, MODEL_INT64, .index = axis});
    for (int64_t depth = 0; depth < BASE_MIN(abs(offset), size); depth++) {
        const int64_t place = offset < 0 ? depth : size - 1 - depth;
        read.offset[axis] = (int32_t)(stand_in(edge.kind, place + offset, size) - place);
        const model_ref instead =
            edge.kind == MODEL_EDGE_FIXED
                ? model_code_add(code, (model_node){MODEL_LITERAL, read.type, .bits = edge.outside})
                : lower_read(s, read, axis - 1);
        const model_ref is_there = model_code_apply(
            code, MODEL_EQUAL, coordinate, model_code_integer(code, MODEL_INT64, place), 0);
        value = model_code_apply(code, MODEL_SELECT, is_there, instead, value);
    }
    return value;
}

void codegen_stencil_lower_edges(codegen_stencil *stencil, const bool *needed)
{
    const model_stencil *model = stencil->model;
    model_ref *copies = calloc(model->code.count, sizeof *copies);
    if (!copies) {
        stencil->edge_code.failure = GRIDSTEP_NO_MEMORY;
        return;
    }
    for (size_t i = 0; i < model->code.count; i++) {
        if (!needed[i]) continue;
        model_node node = model->code.nodes[i];
        for (int a = 0; a < model_arity(node.op); a++) node.args[a] = copies[node.args[a]];
        const bool reads_slot = node.op == MODEL_READ && stencil->slot_of[node.index] != MODEL_NONE;
        copies[i] = reads_slot ? lower_read(stencil, node, model->axes - 1)
                               : model_code_add(&stencil->edge_code, node);
    }
    for (int i = 0; i < model->field_count; i++)
        if (stencil->slot_of[i] != MODEL_NONE)
            stencil->edge_next[i] = copies[model->arrays[i].next];
    free(copies);
}
