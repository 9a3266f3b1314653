/* Turns the fields' boundaries into code, so that kernels which take several steps can treat every
 * grid as a torus. */
#include <stdlib.h>
#include <string.h>

#include "compiler/codegen/stencil.h"
#include "core/boundary.h"

typedef struct {
    core_code *code;
    core_node read;
} field_reader;

static core_ref value_at(void *context, const int32_t offset[CORE_MAX_AXES])
{
    field_reader *reader = context;
    memcpy(reader->read.offset, offset, sizeof reader->read.offset);
    return core_code_add(reader->code, reader->read);
}

static core_ref outside(void *context, core_edge side, const int32_t offset[CORE_MAX_AXES])
{
    (void)offset;
    const field_reader *reader = context;
    return core_code_add(reader->code,
                         (core_node){CORE_LITERAL, reader->read.type, .bits = side.outside});
}

static core_ref lower_read(codegen_stencil *s, core_node node)
{
    field_reader reader = {&s->edge_code, node};
    core_boundary_read read = {.code = &s->edge_code,
                               .min_size = s->min_size,
                               .max_size = s->max_size,
                               .value_at = value_at,
                               .outside = outside,
                               .context = &reader};
    memcpy(read.edges, s->model->arrays[node.index].edges, sizeof read.edges);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        read.places[axis] =
            core_code_add(read.code, (core_node){CORE_COORD, CORE_INT64, .index = axis});
    return core_read_with_boundary(&read, node.offset);
}

void codegen_stencil_lower_edges(codegen_stencil *stencil, const bool *needed)
{
    const core_model *model = stencil->model;
    core_ref *copies = calloc(model->code.count, sizeof *copies);
    if (!copies) {
        stencil->edge_code.failure = GRIDSTEP_NO_MEMORY;
        return;
    }
    for (size_t i = 0; i < model->code.count; i++) {
        if (!needed[i]) continue;
        core_node node = model->code.nodes[i];
        for (int a = 0; a < core_arity(node.op); a++) node.args[a] = copies[node.args[a]];
        const bool reads_slot = node.op == CORE_READ && stencil->slot_of[node.index] != CORE_NONE;
        copies[i] =
            reads_slot ? lower_read(stencil, node) : core_code_add(&stencil->edge_code, node);
    }
    for (int i = 0; i < model->field_count; i++)
        if (stencil->slot_of[i] != CORE_NONE) stencil->edge_next[i] = copies[model->arrays[i].next];
    free(copies);
}
