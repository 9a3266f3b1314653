#include "core/stages.h"

#include <stdlib.h>

#include "base/numbers.h"

enum { SIDES = 2 * CORE_MAX_AXES };

typedef struct {
    bool is_needed;
    int32_t past[SIDES]; /* how far past each side */
    core_ref copy;
} use;

static void note_use(use *argument, const use *own, const core_node *node, bool is_outside)
{
    argument->is_needed = true;
    for (int side = 0; side < SIDES; side++) {
        int32_t past = own->past[side];
        if (node->op == CORE_OFFSET) past += (side % 2 ? 1 : -1) * node->offset[side / 2];
        if (node->op == CORE_BOUNDARY && node->index == side && !is_outside) past = 0;
        argument->past[side] = BASE_MAX(argument->past[side], past);
    }
}

static void find_uses(const core_stages *draft, use *uses)
{
    for (int i = 0; i < CORE_MAX_ARRAYS; i++)
        if (draft->next[i] != CORE_NONE) uses[draft->next[i]].is_needed = true;
    for (size_t i = draft->code.count; i--;) {
        const core_node *node = &draft->code.nodes[i];
        if (!uses[i].is_needed) continue;
        const bool lacks_outside = node->op == CORE_BOUNDARY &&
                                   (node->bits != CORE_EDGE_FIXED || !uses[i].past[node->index]);
        for (int a = 0; a < core_arity(node->op) - lacks_outside; a++)
            note_use(&uses[node->args[a]], &uses[i], node, a > 0);
    }
}

/* Leaves out the boundaries that change nothing. `walled` gets the axes that do not wrap. */
static core_ref copy_node(core_node node, const use *uses, const use *own, core_stages *stages,
                          bool walled[CORE_MAX_AXES])
{
    for (int a = 0; a < core_arity(node.op); a++) node.args[a] = uses[node.args[a]].copy;
    if (node.op == CORE_OFFSET && !node.offset[0] && !node.offset[1] && !node.offset[2])
        return node.args[0];
    if (node.op == CORE_BOUNDARY) {
        node.offset[0] = own->past[node.index];
        if (!node.offset[0]) return node.args[0];
        (node.bits == CORE_EDGE_PERIODIC ? stages->wraps : walled)[node.index / 2] = true;
        if (node.bits == CORE_EDGE_PERIODIC || node.bits == CORE_EDGE_COMPUTED) return node.args[0];
    }
    return core_code_add(&stages->code, node);
}

bool core_stages_finish(const core_stages *draft, core_stages **out)
{
    use *uses = calloc(draft->code.count + 1, sizeof *uses);
    core_stages *stages = calloc(1, sizeof *stages);
    bool ok = uses && stages, is_mixed = false, walled[CORE_MAX_AXES] = {0};
    if (ok) {
        find_uses(draft, uses);
        for (size_t i = 0; i < draft->code.count; i++)
            if (uses[i].is_needed)
                uses[i].copy = copy_node(draft->code.nodes[i], uses, &uses[i], stages, walled);
        for (int i = 0; i < CORE_MAX_ARRAYS; i++)
            stages->next[i] = draft->next[i] == CORE_NONE ? CORE_NONE : uses[draft->next[i]].copy;
        for (int axis = 0; axis < CORE_MAX_AXES; axis++)
            is_mixed |= stages->wraps[axis] && walled[axis];
        ok = !stages->code.failure;
    }
    free(uses);
    *out = ok && !is_mixed ? stages : NULL;
    if (stages && !*out) core_code_free(&stages->code);
    if (!*out) free(stages);
    return ok;
}

bool core_stages_copies(const core_stages *stages, int field)
{
    const core_node *node = &stages->code.nodes[stages->next[field]];
    while (node->op == CORE_FLUSH || node->op == CORE_BOUNDARY)
        node = &stages->code.nodes[node->args[0]];
    return node->op == CORE_READ && stages->next[node->index] != CORE_NONE;
}
