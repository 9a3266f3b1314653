#include "compiler/language/outside.h"

#include <stdlib.h>

bool language_has_formula(const core_edge edges[CORE_MAX_AXES][2])
{
    for (int side = 0; side < 2 * CORE_MAX_AXES; side++)
        if (edges[side / 2][side % 2].formula) return true;
    return false;
}

/* In a later stage of a time scheme, a scalar that it integrates stands for that stage's value. */
static int seen_param(const language_syntax *reader, int param)
{
    for (size_t i = 0; i < reader->statement_count; i++)
        if (reader->statements[i].param == param && reader->statements[i].stage)
            return reader->statements[i].stage;
    return param;
}

core_ref language_outside_value(const language_syntax *reader, core_edge side,
                                const core_ref cell[CORE_MAX_AXES], core_code *code)
{
    const core_code *compiled = &reader->unit->model->code;
    const core_ref root = (core_ref)side.outside;
    if (code->failure) return 0;
    bool *needed = calloc(compiled->count, sizeof *needed);
    core_ref *copies = calloc((size_t)root + 1, sizeof *copies);
    if (needed && copies) {
        needed[root] = true;
        core_code_mark(compiled, needed);
    } else {
        code->failure = GRIDSTEP_NO_MEMORY;
    }
    core_ref value = 0;
    for (core_ref i = 0; needed && copies && i <= root; i++) {
        if (!needed[i]) continue;
        core_node node = compiled->nodes[i];
        for (int a = 0; a < core_arity(node.op); a++) node.args[a] = copies[node.args[a]];
        if (node.op == CORE_PARAM) node.index = seen_param(reader, node.index);
        if (node.op == CORE_TIME && language_is_before_start(reader)) node.op = CORE_LITERAL;
        value = copies[i] = node.op == CORE_COORD ? cell[node.index] : core_code_add(code, node);
    }
    free(needed);
    free(copies);
    return value;
}

void language_drop_formulas(core_model *model)
{
    for (int i = 0; i < core_all_arrays(model); i++)
        for (int side = 0; side < 2 * CORE_MAX_AXES; side++) {
            core_edge *edge = &model->arrays[i].edges[side / 2][side % 2];
            if (edge->formula) *edge = (core_edge){edge->kind};
        }
}
