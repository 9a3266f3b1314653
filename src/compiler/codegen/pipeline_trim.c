/* Finds where each value of a pipeline is needed, and drops the boundaries that it cannot meet
 * there. */
#include <stdlib.h>

#include "base/numbers.h"
#include "compiler/codegen/pipeline.h"

/* The reader needs it in its own patches, moved by this many lanes and `ahead` iterations. */
static void note_use(codegen_pipeline *p, const codegen_value *reader, codegen_operand operand)
{
    codegen_value *value = &p->values[operand.value];
    const int moved[CODEGEN_DIRECTIONS] = {reader->lanes, 0, operand.ahead};
    for (int d = 0; d < CODEGEN_DIRECTIONS; d++) {
        const int before = reader->before[d] - moved[d], after = reader->after[d] + moved[d];
        value->before[d] = value->is_needed ? BASE_MAX(value->before[d], before) : before;
        value->after[d] = value->is_needed ? BASE_MAX(value->after[d], after) : after;
    }
    value->is_needed = true;
}

/* The last patch of a tile has at least a run of cells on the grid. */
static bool stays_inside(const codegen_pipeline *p, const codegen_value *select)
{
    const codegen_value *test = &p->values[select->args[0].value];
    if (select->kind != CODEGEN_OPERATION || select->node.op != CORE_SELECT ||
        test->kind != CODEGEN_PAST_SIDE)
        return false;
    const int d = codegen_direction(p->stencil->model, test->node.index / 2);
    const int patch = p->shape.patch[d];
    return test->node.index % 2 ? test->cell[d] + select->after[d] * patch < p->run[d]
                                : test->cell[d] - select->before[d] * patch >= 0;
}

/* Shrinks a load to the smallest aligned packet that has this cell too. */
static void cover(codegen_value *load, int x)
{
    int *first = &load->cell[CODEGEN_X];
    if (!load->cells) *first = x;
    for (load->cells = BASE_MAX(load->cells, 1); x < *first || x >= *first + load->cells;) {
        load->cells *= 2;
        *first &= -load->cells;
    }
}

void codegen_pipeline_trim(codegen_pipeline *p)
{
    for (size_t i = 0; i < p->result_count; i++)
        note_use(p, &(codegen_value){0}, p->results[i].operand);
    for (size_t i = p->count; i--;) {
        codegen_value *value = &p->values[i];
        if (!value->is_needed) continue;
        if (stays_inside(p, value)) {
            value->kind = CODEGEN_COPY;
            value->args[0] = value->args[2];
            value->arity = 1;
        }
        if (value->kind == CODEGEN_UNPACK)
            cover(&p->values[value->args[0].value], value->cell[CODEGEN_X]);
        for (int a = 0; a < value->arity; a++) note_use(p, value, value->args[a]);
        p->halo[0] = BASE_MAX(p->halo[0], value->before[CODEGEN_X]);
        p->halo[1] = BASE_MAX(p->halo[1], value->after[CODEGEN_X]);
        for (int d = 0; d < CODEGEN_DIRECTIONS; d++) {
            const int patches = BASE_MAX(abs(value->before[d]), abs(value->after[d]));
            p->reach[d] = BASE_MAX(p->reach[d], abs(value->cell[d]) + patches * p->shape.patch[d]);
        }
    }
}
