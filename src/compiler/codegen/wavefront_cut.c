/* Finds the values that a step stores, and the stage in which each of its nodes is computed. */
#include "compiler/codegen/wavefront_cut.h"

#include <limits.h>

#include "base/numbers.h"

/* ---- Values ---- */

codegen_source codegen_source_of(const codegen_cutter *c, core_ref ref,
                                 const int past[CODEGEN_SIDES])
{
    const core_node *nodes = c->code->nodes;
    codegen_source found = {0};
    for (; nodes[ref].op == CORE_OFFSET; ref = nodes[ref].args[0])
        for (int axis = 0; axis < CORE_MAX_AXES; axis++)
            found.offset[axis] += nodes[ref].offset[axis];
    for (int side = 0; side < 2 * c->model->axes; side++) {
        const int own = side_of(c, side), depth = past[own] + distance_towards(found.offset, side);
        if (depth > 0 && !c->out->wraps[own / 2])
            found.walls[own] = (codegen_wall){depth, CORE_EDGE_COMPUTED};
    }
    for (int outer = CODEGEN_SIDES; is_ghost_boundary(c, &nodes[ref]) && nodes[ref].index < outer;
         ref = nodes[ref].args[0]) {
        outer = nodes[ref].index;
        codegen_wall *wall = &found.walls[side_of(c, outer)];
        wall->kind = (core_edge_kind)nodes[ref].bits;
        if (wall->kind == CORE_EDGE_FIXED)
            codegen_literal_bits(c->code, nodes[ref].args[1], &wall->outside);
    }
    found.node = ref;
    return found;
}

static bool can_share(const codegen_wall a[CODEGEN_SIDES], const codegen_wall b[CODEGEN_SIDES])
{
    for (int side = 0; side < CODEGEN_SIDES; side++)
        if (a[side].depth && b[side].depth &&
            (a[side].kind != b[side].kind || a[side].outside != b[side].outside))
            return false;
    return true;
}

int codegen_value_for(codegen_cutter *c, core_ref node, const codegen_wall walls[CODEGEN_SIDES])
{
    codegen_wavefront *w = c->out;
    int index = 0;
    while (index < w->value_count &&
           (w->values[index].node != node || !can_share(w->values[index].walls, walls)))
        index++;
    c->is_unfit |= index == CODEGEN_MAX_VALUES || !is_storable(c, node);
    if (c->is_unfit) return 0;
    codegen_stored_value *value = &w->values[index];
    if (index == w->value_count) {
        *value = (codegen_stored_value){.node = node, .stage = c->of[node].stage};
        w->value_count++;
    }
    for (int side = 0; side < CODEGEN_SIDES; side++)
        if (walls[side].depth > value->walls[side].depth) value->walls[side] = walls[side];
    return index;
}

core_ref codegen_next_node(const codegen_cutter *c, int array)
{
    const core_ref next = c->model->stages->next[array];
    if (next == CORE_NONE || c->code->nodes[next].op == CORE_OFFSET) return next;
    return codegen_source_of(c, next, (int[CODEGEN_SIDES]){0}).node;
}

/* ---- Stages ---- */

static void find_past(codegen_cutter *c)
{
    for (size_t i = c->code->count; i--;) {
        const core_node *node = &c->code->nodes[i];
        for (int a = 0; a < core_arity(node->op); a++) {
            int *past = c->of[node->args[a]].past;
            for (int side = 0; side < 2 * c->model->axes; side++) {
                const int own = side_of(c, side);
                if (c->out->wraps[own / 2] || (node->op == CORE_BOUNDARY && node->index == side &&
                                               (!a || node->bits != CORE_EDGE_FIXED)))
                    continue;
                const int more = node->op == CORE_OFFSET ? distance_towards(node->offset, side) : 0;
                past[own] = BASE_MAX(past[own], c->of[i].past[own] + more);
            }
        }
    }
}

static void find_earliest(codegen_cutter *c, core_ref ref)
{
    const core_node *node = &c->code->nodes[ref];
    codegen_node_facts *own = &c->of[ref];
    own->is_kept = is_read(c, ref) || node->op == CORE_RANDOM;
    if (is_read(c, ref)) {
        const codegen_source from = codegen_source_of(c, ref, own->past);
        if (c->code->nodes[from.node].op == CORE_READ &&
            codegen_value_for(c, from.node, from.walls) < c->out->array_count)
            return;
        c->of[from.node].is_output = true;
        own->earliest = c->of[from.node].earliest + 1;
        return;
    }
    int reads = 0;
    for (int a = 0; a < core_arity(node->op); a++) {
        const codegen_node_facts *argument = &c->of[node->args[a]];
        const bool is_cut = argument->terms >= c->max_terms && argument->is_output;
        own->earliest = BASE_MAX(own->earliest, argument->earliest + is_cut);
        own->is_kept |= argument->is_kept;
        if (!is_cut) own->terms = BASE_MAX(own->terms, argument->terms);
        reads += is_read(c, node->args[a]);
    }
    own->terms += reads;
    own->is_output = own->terms >= c->max_terms && is_storable(c, ref);
}

/* Outputs are made as early as they can be, and all else only when it is needed. */
static void place_late(codegen_cutter *c)
{
    for (size_t i = 0; i < c->code->count; i++) c->of[i].stage = CODEGEN_MAX_STAGES;
    for (core_ref i = (core_ref)c->code->count; i--;) {
        const core_node *node = &c->code->nodes[i];
        codegen_node_facts *own = &c->of[i];
        if (own->is_output || is_read(c, i)) own->stage = own->earliest;
        for (int a = 0; !is_read(c, i) && a < core_arity(node->op); a++) {
            codegen_node_facts *argument = &c->of[node->args[a]];
            argument->stage = BASE_MIN(argument->stage, own->stage);
            argument->uses++;
        }
    }
    for (core_ref i = 0; i < (core_ref)c->code->count; i++) {
        const core_node *node = &c->code->nodes[i];
        for (int a = 0; !is_read(c, i) && a < core_arity(node->op); a++)
            c->of[node->args[a]].later_uses += c->of[node->args[a]].stage < c->of[i].stage;
    }
}

/* A node moves to an earlier stage if it is then stored in place of an argument. So a sum such as
 * k1 + 2*k2 + 2*k3 is stored as it grows, and its terms are not. */
static void move_earlier(codegen_cutter *c, core_ref ref)
{
    const core_node *node = &c->code->nodes[ref];
    codegen_node_facts *own = &c->of[ref];
    if (is_read(c, ref) || !is_storable(c, ref)) return;
    int stage = 0;
    for (int a = 0; a < core_arity(node->op); a++)
        if (c->of[node->args[a]].is_kept) stage = BASE_MAX(stage, c->of[node->args[a]].stage);
    bool saves = false;
    for (int a = 0; a < core_arity(node->op); a++) {
        const codegen_node_facts *argument = &c->of[node->args[a]];
        saves |= argument->is_kept && argument->stage == stage && argument->later_uses == 1 &&
                 !argument->is_output && !is_read(c, node->args[a]);
    }
    if (!saves || stage >= own->stage) return;
    for (int a = 0; a < core_arity(node->op); a++)
        c->of[node->args[a]].later_uses -= c->of[node->args[a]].stage == stage;
    own->stage = stage;
    own->later_uses = own->uses;
}

/* Each addition of a sum waits for the one before. So a very long sum is cut into stages, which are
 * short enough for a processor to overlap the sums of several vectors. */
static int max_terms(const core_code *code)
{
    enum { LONG_SUM = 64, TERMS = 16 };
    int offsets = 0;
    for (size_t i = 0; i < code->count; i++) offsets += code->nodes[i].op == CORE_OFFSET;
    return offsets > LONG_SUM ? BASE_MAX(TERMS, offsets / (CODEGEN_MAX_STAGES - 8)) : INT_MAX;
}

void codegen_choose_stages(codegen_cutter *c)
{
    c->max_terms = max_terms(c->code);
    find_past(c);
    for (core_ref i = 0; i < (core_ref)c->code->count; i++) find_earliest(c, i);
    for (int field = 0; field < c->model->field_count; field++) {
        const core_ref next = codegen_next_node(c, field);
        if (next != CORE_NONE) c->of[next].is_output = true;
    }
    place_late(c);
    for (core_ref i = 0; i < (core_ref)c->code->count; i++) move_earlier(c, i);
}
