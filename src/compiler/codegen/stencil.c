/* Analyses a model: its slots, its radius and its cost. */
#include "compiler/codegen/stencil.h"

#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void note_size(codegen_stencil *s, const core_model *member)
{
    s->cells += (uint64_t)core_array_cells(member, 0);
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const int64_t side = member->size[axis];
        s->min_size[axis] = s->min_size[axis] ? BASE_MIN(s->min_size[axis], side) : side;
        s->max_size[axis] = BASE_MAX(s->max_size[axis], side);
        s->unit[axis] = common_divisor(s->unit[axis], side);
        s->sizes_differ |= s->min_size[axis] != s->max_size[axis];
    }
}

int codegen_node_cost(const core_code *code, const core_node *node)
{
    if (node->op == CORE_LOOKUP) return 8;
    bool is_folded = core_arity(node->op) ? node->op != CORE_RANDOM : node->is_settled;
    for (int a = 0; a < core_arity(node->op); a++)
        is_folded &= code->nodes[node->args[a]].is_settled;
    if (is_folded) return 0;
    switch (node->op) {
    case CORE_READ:
    case CORE_PARAM:
    case CORE_NEG:
    case CORE_ABS:
    case CORE_BITCAST: return 0;
    case CORE_FLUSH: return !node->index;
    case CORE_DIV:
    case CORE_SQRT: return 8;
    case CORE_REM: return 30;
    case CORE_RANDOM: return node->bits == CORE_RANDOM_FAST ? 30 : 80;
    default: return 1;
    }
}

static int cost_of(const codegen_stencil *s, const core_code *code, const core_node *node)
{
    const bool reads_constant = node->op == CORE_READ && s->slot_of[node->index] == CORE_NONE;
    return reads_constant ? 4 : codegen_node_cost(code, node);
}

static void note_reach(codegen_stencil *s, const core_node *read)
{
    const int slot = s->slot_of[read->index], last = s->model->axes - 1;
    if (slot == CORE_NONE) return;
    const uint64_t along = read->offset[0] != 0, across = read->offset[1] || read->offset[2];
    s->along_slots |= along << slot;
    s->across_slots |= across << slot;
    s->diagonal_slots |= (along & across) << slot;
    for (int axis = 0; axis <= last; axis++) {
        s->reach[axis] = BASE_MAX(s->reach[axis], abs(read->offset[axis]));
        if (!read->offset[axis] || (last && axis == last)) continue;
        s->sideways_slots |= UINT64_C(1) << slot;
        if (!last) continue;
        s->sideways_back = BASE_MIN(s->sideways_back, read->offset[last]);
        s->sideways_plane = BASE_MAX(s->sideways_plane, read->offset[last]);
    }
}

/* Returns the cost of the needed nodes. */
static int analyse_code(codegen_stencil *s, const core_code *code, const bool *needed)
{
    int cost = 0;
    for (size_t i = 0; i < code->count; i++) {
        if (!needed[i]) continue;
        cost += cost_of(s, code, &code->nodes[i]);
        if (code->nodes[i].op == CORE_READ) note_reach(s, &code->nodes[i]);
    }
    return BASE_MAX(cost, 1);
}

/* The cost of what is left of the update where every CORE_AT_SIDE is false. `needed` is scratch.
 */
static int interior_cost(const codegen_stencil *s, bool *needed)
{
    const core_code *code = &s->model->code;
    memset(needed, 0, code->count * sizeof *needed);
    for (int i = 0; i < s->model->field_count; i++)
        if (s->slot_of[i] != CORE_NONE) needed[s->model->arrays[i].next] = true;
    int cost = 0;
    for (size_t i = code->count; i--;) {
        const core_node *node = &code->nodes[i];
        if (!needed[i]) continue;
        const bool is_boundary =
            node->op == CORE_SELECT && code->nodes[node->args[0]].op == CORE_AT_SIDE;
        for (int a = is_boundary ? 2 : 0; a < core_arity(node->op); a++)
            needed[node->args[a]] = true;
        if (!is_boundary) cost += cost_of(s, code, node);
    }
    return BASE_MAX(cost, 1);
}

static void note_needs(codegen_stencil *s, const core_node *node, bool varies)
{
    if (node->op == CORE_COORD) s->uses_position = s->uses_coordinates = true;
    s->needs_subnormals |= node->op == CORE_REM && core_is_real(node->type);
    if (node->op == CORE_DIV || node->op == CORE_SQRT) s->divisions += varies;
    if (node->op == CORE_AT_SIDE) {
        s->boundary_depth[node->index / 2] =
            BASE_MAX(s->boundary_depth[node->index / 2], (int)node->bits + 1);
        s->tests_sides = true;
        s->edge_operations = 1;
    }
    if (node->op != CORE_READ) return;
    s->reads++;
    const bool is_constant = s->slot_of[node->index] == CORE_NONE;
    s->uses_position |= is_constant;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        const bool wraps = s->model->arrays[node->index].edges[axis][0].kind == CORE_EDGE_PERIODIC;
        if (wraps && !is_constant) continue;
        s->boundary_depth[axis] = BASE_MAX(s->boundary_depth[axis], abs(node->offset[axis]));
        if (is_constant) s->constant_reach = BASE_MAX(s->constant_reach, abs(node->offset[axis]));
        if (node->offset[axis] && !is_constant) s->edge_operations = 1;
    }
}

bool codegen_stays_non_finite(const core_code *code, core_ref next, int field, bool *is_non_finite)
{
    for (core_ref i = 0; i <= next; i++) {
        const core_node *node = &code->nodes[i];
        const core_op op = node->op;
        is_non_finite[i] = op == CORE_READ && node->index == field && !node->offset[0] &&
                           !node->offset[1] && !node->offset[2];
        const bool propagates = (op >= CORE_NEG && op <= CORE_MUL) || op == CORE_FMA;
        for (int a = 0; a < (propagates ? core_arity(op) : op == CORE_DIV || op == CORE_BOUNDARY);
             a++)
            is_non_finite[i] |= is_non_finite[node->args[a]];
    }
    return is_non_finite[next];
}

static bool analyse_edges(codegen_stencil *s, const bool *needed)
{
    codegen_stencil_lower_edges(s, needed);
    if (s->edge_code.failure) return s->edge_code.failure != GRIDSTEP_NO_MEMORY;
    bool *edge_needed = calloc(s->edge_code.count + 1, sizeof *edge_needed);
    if (!edge_needed) return false;
    for (int i = 0; i < s->model->field_count; i++)
        if (s->slot_of[i] != CORE_NONE) edge_needed[s->edge_next[i]] = true;
    core_code_mark(&s->edge_code, edge_needed);
    s->edge_operations = analyse_code(s, &s->edge_code, edge_needed);
    free(edge_needed);
    return true;
}

static void note_arrays(codegen_stencil *stencil)
{
    const core_model *model = stencil->model;
    for (int i = 0; i < core_all_arrays(model); i++)
        stencil->slot_of[i] = model->arrays[i].next == CORE_NONE ? CORE_NONE : stencil->slots++;
    for (int i = 0; i < model->field_count; i++)
        stencil->field_slots += stencil->slot_of[i] != CORE_NONE;
    for (int i = 0; i < model->array_count; i++)
        if (model->arrays[i].own_type) stencil->own_types |= 1U << model->arrays[i].own_type;
    stencil->needs_subnormals = stencil->own_types & (1U << CORE_FLOAT32 | 1U << CORE_FLOAT64);
}

bool codegen_stencil_analyse(const core_model *const *members, size_t count,
                             codegen_stencil *stencil, gridstep_error *err)
{
    const core_model *model = members[0];
    *stencil = (codegen_stencil){
        .members = members, .model = model, .member_count = count, .non_finite_persists = true};
    for (size_t i = 0; i < count; i++) note_size(stencil, members[i]);
    note_arrays(stencil);
    const core_code *code = &model->code;
    bool *needed = calloc(2 * code->count + 1, sizeof *needed);
    if (!needed) return base_out_of_memory(err);
    for (int i = 0; i < model->field_count; i++) {
        if (stencil->slot_of[i] == CORE_NONE) continue;
        needed[model->arrays[i].next] = true;
        stencil->non_finite_persists &=
            codegen_stays_non_finite(code, model->arrays[i].next, i, needed + code->count);
    }
    core_code_mark(code, needed);
    for (size_t i = 0; i < code->count; i++) {
        const core_node *node = &code->nodes[i];
        bool *varies = needed + code->count; /* from cell to cell */
        varies[i] = node->op == CORE_READ || node->op == CORE_COORD;
        for (int a = 0; a < core_arity(node->op); a++) varies[i] |= varies[node->args[a]];
        if (needed[i]) note_needs(stencil, node, varies[i]);
        stencil->needs_subnormals |=
            model->pass_count && node->op == CORE_REM && core_is_real(node->type);
        stencil->uses_float32 |= node->type == CORE_FLOAT32;
        if (node->type == CORE_FLOAT32 && (node->op == CORE_DIV || node->op == CORE_SQRT))
            stencil->divides_float32 = true;
    }
    analyse_code(stencil, code, needed);
    stencil->operations = interior_cost(stencil, needed + code->count);
    const bool ok = (!stencil->edge_operations || analyse_edges(stencil, needed)) &&
                    codegen_stencil_find_layouts(stencil);
    free(needed);
    return ok || base_out_of_memory(err);
}

void codegen_stencil_free(codegen_stencil *stencil)
{
    core_code_free(&stencil->edge_code);
}
