/* Turns the fields' boundaries into code, so that kernels which take several steps can treat every
 * grid as a torus. */
#include <stdlib.h>
#include <string.h>

#include "codegen/stencil.h"
#include "model/boundary.h"

typedef struct {
    model_code *code;
    model_node read;
} field_reader;

static model_ref value_at(void *context, const int32_t offset[MODEL_MOST_AXES])
{
    field_reader *reader = context;
    memcpy(reader->read.offset, offset, sizeof reader->read.offset);
    return model_code_add(reader->code, reader->read);
}

static model_ref outside(void *context, model_bits bits)
{
    const field_reader *reader = context;
    return model_code_add(reader->code,
                          (model_node){MODEL_LITERAL, reader->read.type, .bits = bits});
}

static model_ref lower_read(codegen_stencil *s, model_node node)
{
    field_reader reader = {&s->edge_code, node};
    model_boundary_read read = {.code = &s->edge_code,
                                .least = s->least,
                                .most = s->most,
                                .value_at = value_at,
                                .outside = outside,
                                .context = &reader};
    memcpy(read.edges, s->model->arrays[node.index].edges, sizeof read.edges);
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++)
        read.places[axis] =
            model_code_add(read.code, (model_node){MODEL_COORD, MODEL_INT64, .index = axis});
    return model_read_through(&read, node.offset);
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
        copies[i] =
            reads_slot ? lower_read(stencil, node) : model_code_add(&stencil->edge_code, node);
    }
    for (int i = 0; i < model->field_count; i++)
        if (stencil->slot_of[i] != MODEL_NONE)
            stencil->edge_next[i] = copies[model->arrays[i].next];
    free(copies);
}
