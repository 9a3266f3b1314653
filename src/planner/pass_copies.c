#include "planner/pass_copies.h"

bool planner_runs_once(const core_model *model, int pass)
{
    for (int i = 0; i < model->pass_count; i++)
        if (model->passes[i].kind == CORE_PASS_JUMP &&
            (i < pass) == (model->passes[i].target > pass))
            return false;
    return true;
}

/* The value of the field's one store, with its pass; CORE_NONE if it has more or none. */
static core_ref find_only_store(const core_model *model, int field, int *pass)
{
    core_ref value = CORE_NONE;
    for (int i = 0; i < model->pass_count; i++)
        for (int n = 0; n < model->passes[i].store_count; n++) {
            const core_store store = model->passes[i].stores[n];
            if (store.kind != CORE_TO_ARRAY || store.index != field) continue;
            if (value != CORE_NONE) return CORE_NONE;
            value = store.value;
            *pass = i;
        }
    return value;
}

static bool flips(const codegen_stencil *stencil, const codegen_pass *pass, int array)
{
    return stencil->slot_of[array] != CORE_NONE && pass->flips >> stencil->slot_of[array] & 1;
}

int planner_source_of_copy(const codegen_stencil *stencil, const codegen_pass *all, int field)
{
    const core_model *model = stencil->model;
    int pass = 0;
    const core_ref value = find_only_store(model, field, &pass);
    if (value == CORE_NONE || model->passes[pass].kind != CORE_PASS_UPDATE ||
        !planner_runs_once(model, pass) || flips(stencil, &all[pass], field))
        return CORE_NONE;
    const core_node *node = &model->code.nodes[value];
    while (node->op == CORE_FLUSH) node = &model->code.nodes[node->args[0]];
    if (node->op != CORE_READ || node->offset[0] || node->offset[1] || node->offset[2] ||
        model->arrays[field].own_type || model->arrays[node->index].own_type)
        return CORE_NONE;
    for (int i = 0; i < model->pass_count; i++)
        if (flips(stencil, &all[i], node->index) != (i == pass)) return CORE_NONE;
    return node->index;
}
