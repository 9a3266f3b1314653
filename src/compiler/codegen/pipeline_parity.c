/* Follows which integers of a pipeline are even. A checkerboard update leaves half of the cells
 * alone, and this tells which half, so that their operations can be left out. */
#include "compiler/codegen/pipeline.h"

bool codegen_takes_parity(const core_model *model)
{
    const core_node *nodes = model->stages->code.nodes;
    for (const core_node *node = nodes; node < nodes + model->stages->code.count; node++) {
        if (node->op != CORE_REM && node->op != CORE_AND) continue;
        const core_node *a = &nodes[node->args[0]], *b = &nodes[node->args[1]];
        if (a->op == CORE_CONVERT) a = &nodes[a->args[0]];
        if (a->type == CORE_INT64 && b->op == CORE_LITERAL &&
            b->bits == (node->op == CORE_REM ? 2 : 1))
            return true;
    }
    return false;
}

static bool is_literal(const codegen_value *value, core_bits bits)
{
    return value->kind == CODEGEN_OPERATION && value->node.op == CORE_LITERAL &&
           value->node.bits == bits;
}

static int parity_of(const codegen_pipeline *p, const codegen_value *v)
{
    const codegen_value *a = &p->values[v->args[0].value], *b = &p->values[v->args[1].value];
    const bool knows_both = a->parity != CORE_NONE && b->parity != CORE_NONE;
    const int first = p->shape.time_parity;
    if (core_is_real(v->node.type)) return CORE_NONE;
    switch (v->node.op) {
    case CORE_LITERAL: return (int)(v->node.bits % 2);
    case CORE_TIME: return first == CORE_NONE ? CORE_NONE : (first + v->step) % 2;
    case CORE_NEG:
    case CORE_CONVERT: return a->parity;
    case CORE_REM: return is_literal(b, 2) ? a->parity : CORE_NONE;
    case CORE_ADD:
    case CORE_SUB:
    case CORE_XOR: return knows_both ? a->parity ^ b->parity : CORE_NONE;
    case CORE_MUL: return knows_both ? a->parity & b->parity : CORE_NONE;
    default: return CORE_NONE;
    }
}

/* 0 or 1 if that is the operation's value, and otherwise CORE_NONE. The remainder of an odd number
 * may be -1. */
static int known_value(const codegen_pipeline *p, const codegen_value *v)
{
    const codegen_value *a = &p->values[v->args[0].value], *b = &p->values[v->args[1].value];
    const core_op op = v->node.op;
    if (!v->arity || a->parity == CORE_NONE) return CORE_NONE;
    if (op == CORE_NOT && v->node.type == CORE_BOOL) return !a->parity;
    if ((op == CORE_REM && v->parity == 0) || (op == CORE_AND && is_literal(b, 1)))
        return a->parity;
    if ((op != CORE_EQUAL && op != CORE_NOT_EQUAL) || b->parity == CORE_NONE) return CORE_NONE;
    if (a->parity != b->parity) return op == CORE_NOT_EQUAL;
    return is_literal(a, b->node.bits) && is_literal(b, a->node.bits) ? op == CORE_EQUAL
                                                                      : CORE_NONE;
}

/* The parity of a bool is its truth. */
int codegen_pipeline_fold(const codegen_pipeline *p, codegen_value *v)
{
    v->parity = parity_of(p, v);
    const int known = known_value(p, v);
    if (known != CORE_NONE)
        *v = (codegen_value){.node = {CORE_LITERAL, v->node.type, .bits = (core_bits)known},
                             .parity = known};
    const core_op op = v->node.op;
    const bool is_logic = v->node.type == CORE_BOOL && (op == CORE_AND || op == CORE_OR);
    for (int a = 0; a < (is_logic ? 2 : op == CORE_SELECT); a++) {
        const int truth = p->values[v->args[a].value].parity;
        if (truth == CORE_NONE) continue;
        if (op == CORE_SELECT) return truth ? 1 : 2;
        return truth == (op == CORE_OR) ? a : !a;
    }
    return CORE_NONE;
}
