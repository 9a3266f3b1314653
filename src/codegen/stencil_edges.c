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

static model_ref exact(codegen_stencil *s, int64_t value)
{
    return model_code_integer(&s->edge_code, MODEL_INT64, value);
}

static model_ref side_of(codegen_stencil *s, int axis)
{
    return model_code_add(&s->edge_code, (model_node){MODEL_SIZE, MODEL_INT64, .index = axis});
}

/* a == b ? yes : no */
static model_ref if_equal(codegen_stencil *s, model_ref a, model_ref b, model_ref yes, model_ref no)
{
    const model_ref are_equal = model_code_apply(&s->edge_code, MODEL_EQUAL, a, b, 0);
    return model_code_apply(&s->edge_code, MODEL_SELECT, are_equal, yes, no);
}

static model_ref lower_read(codegen_stencil *s, model_node read, int axis);

/* What a read gives to a cell that is `depth` cells from the side that it crosses. Only a
 * reflection that reaches the far side depends on the size. */
static model_ref read_past(codegen_stencil *s, model_node read, int axis, model_edge edge,
                           int64_t depth)
{
    if (edge.kind == MODEL_EDGE_FIXED)
        return model_code_add(&s->edge_code,
                              (model_node){MODEL_LITERAL, read.type, .bits = edge.outside});
    const int offset = read.offset[axis];
    const int64_t largest = BASE_MIN(s->most[axis], abs(offset) + 1);
    const int64_t smallest =
        edge.kind == MODEL_EDGE_REFLECT ? BASE_CLAMP(s->least[axis], depth + 1, largest) : largest;
    model_ref value = 0;
    for (int64_t size = largest; size >= smallest; size--) {
        const int64_t place = offset < 0 ? depth : size - 1 - depth;
        read.offset[axis] = (int32_t)(stand_in(edge.kind, place + offset, size) - place);
        const model_ref there = lower_read(s, read, axis - 1);
        value =
            size == largest ? there : if_equal(s, side_of(s, axis), exact(s, size), there, value);
    }
    return value;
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

    const model_ref coordinate =
        model_code_add(code, (model_node){MODEL_COORD, MODEL_INT64, .index = axis});
    for (int64_t depth = 0; depth < BASE_MIN(abs(offset), s->most[axis]); depth++) {
        const model_ref place = offset < 0 ? exact(s, depth)
                                           : model_code_apply(code, MODEL_SUB, side_of(s, axis),
                                                              exact(s, depth + 1), 0);
        value = if_equal(s, coordinate, place, read_past(s, read, axis, edge, depth), value);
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
