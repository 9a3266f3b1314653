/* Studies a model: where its arrays lie, how far it reads, and what it costs. */
#include "codegen/stencil.h"

#include <stdlib.h>

#include "base/numbers.h"

static void lay_out(codegen_stencil *s)
{
    /* Whole cache lines, and an odd number of them, so that arrays do not fight for cache sets. */
    const model_stencil *model = s->model;
    for (int i = 0; i < model->array_count; i++) {
        const uint64_t cells = base_round_up((uint64_t)model_array_cells(model, i), 128) + 64;
        if (model->arrays[i].next == MODEL_NONE) {
            s->slot_of[i] = MODEL_NONE;
            s->start[i] = s->constant_cells;
            s->constant_cells += cells;
        } else {
            s->slot_stride = cells;
            s->start[i] = (uint64_t)s->slots * cells;
            s->slot_of[i] = s->slots++;
        }
    }
}

static int cost_of(const codegen_stencil *s, const model_node *node)
{
    switch (node->op) {
    case MODEL_READ: return s->slot_of[node->index] == MODEL_NONE ? 4 : 0;
    case MODEL_LITERAL:
    case MODEL_PARAM:
    case MODEL_NEG:
    case MODEL_ABS:
    case MODEL_BITCAST: return 0;
    case MODEL_DIV:
    case MODEL_SQRT: return 8;
    case MODEL_REM: return 30;
    case MODEL_RANDOM: return 80;
    default: return 1;
    }
}

static void note_reach(codegen_stencil *s, const model_node *read)
{
    const int slot = s->slot_of[read->index], last = s->model->axes - 1;
    if (slot == MODEL_NONE) return;
    for (int axis = 0; axis <= last; axis++) {
        s->reach[axis] = BASE_MAX(s->reach[axis], abs(read->offset[axis]));
        if (!read->offset[axis] || (last && axis == last)) continue;
        s->sideways_slots |= UINT64_C(1) << slot;
        if (last) s->sideways_plane = BASE_MAX(s->sideways_plane, read->offset[last]);
    }
}

/* Returns the cost of the needed nodes. */
static int survey(codegen_stencil *s, const model_code *code, const bool *needed)
{
    int cost = 0;
    for (size_t i = 0; i < code->count; i++) {
        if (!needed[i]) continue;
        cost += cost_of(s, &code->nodes[i]);
        if (code->nodes[i].op == MODEL_READ) note_reach(s, &code->nodes[i]);
    }
    return BASE_MAX(cost, 1);
}

static void note_needs(codegen_stencil *s, const model_node *node)
{
    if (node->op == MODEL_COORD) s->uses_place = true;
    if (node->op != MODEL_READ) return;
    s->reads++;
    const bool is_constant = s->slot_of[node->index] == MODEL_NONE;
    s->uses_place |= is_constant;
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++) {
        const bool wraps = s->model->arrays[node->index].edges[axis][0].kind == MODEL_EDGE_PERIODIC;
        if (wraps && !is_constant) continue;
        s->care[axis] = BASE_MAX(s->care[axis], abs(node->offset[axis]));
        if (node->offset[axis] && !is_constant) s->edge_operations = 1;
    }
}

/* Whether the field's next value is surely not finite when its own present one is not. */
static bool fault_persists(const model_stencil *model, int field, bool *spoiled)
{
    const model_ref next = model->arrays[field].next;
    for (model_ref i = 0; i <= next; i++) {
        const model_node *node = &model->code.nodes[i];
        const model_op op = node->op;
        spoiled[i] = op == MODEL_READ && node->index == field && !node->offset[0] &&
                     !node->offset[1] && !node->offset[2];
        const bool passes_on = (op >= MODEL_NEG && op <= MODEL_MUL) || op == MODEL_FMA;
        for (int a = 0; a < (passes_on ? model_arity(op) : op == MODEL_DIV); a++)
            spoiled[i] |= spoiled[node->args[a]];
    }
    return spoiled[next];
}

static bool survey_edges(codegen_stencil *s, const bool *needed)
{
    codegen_stencil_lower_edges(s, needed);
    if (s->edge_code.failure) return s->edge_code.failure != GRIDSTEP_NO_MEMORY;
    bool *edge_needed = calloc(s->edge_code.count + 1, sizeof *edge_needed);
    if (!edge_needed) return false;
    for (int i = 0; i < s->model->field_count; i++)
        if (s->slot_of[i] != MODEL_NONE) edge_needed[s->edge_next[i]] = true;
    model_code_mark(&s->edge_code, edge_needed);
    s->edge_operations = survey(s, &s->edge_code, edge_needed);
    free(edge_needed);
    return true;
}

bool codegen_stencil_study(const model_stencil *model, codegen_stencil *stencil,
                           gridstep_error *err)
{
    *stencil = (codegen_stencil){.model = model, .faults_persist = true};
    lay_out(stencil);
    const model_code *code = &model->code;
    bool *needed = calloc(2 * code->count + 1, sizeof *needed);
    if (!needed) return base_out_of_memory(err);
    for (int i = 0; i < model->field_count; i++) {
        if (stencil->slot_of[i] == MODEL_NONE) continue;
        needed[model->arrays[i].next] = true;
        stencil->faults_persist &= fault_persists(model, i, needed + code->count);
    }
    model_code_mark(code, needed);
    for (size_t i = 0; i < code->count; i++) {
        const model_node *node = &code->nodes[i];
        if (needed[i]) note_needs(stencil, node);
        if (node->type == MODEL_FLOAT32 && (node->op == MODEL_DIV || node->op == MODEL_SQRT))
            stencil->divides_float32 = true;
    }
    stencil->operations = survey(stencil, code, needed);
    const bool ok = !stencil->edge_operations || survey_edges(stencil, needed);
    free(needed);
    return ok || base_out_of_memory(err);
}

void codegen_stencil_free(codegen_stencil *stencil)
{
    model_code_free(&stencil->edge_code);
}
