#include "compiler/codegen/chains.h"

#include <stdlib.h>

bool codegen_literal_bits(const core_code *code, core_ref ref, core_bits *bits)
{
    const core_node *node = &code->nodes[ref];
    const bool negates = node->op == CORE_NEG && core_is_real(node->type);
    if (negates) node = &code->nodes[node->args[0]];
    *bits = node->bits ^ (core_bits)negates << (8 * core_type_size(node->type) - 1);
    return node->op == CORE_LITERAL && node->type != CORE_BOOL;
}

const core_node *codegen_operand_node(const core_code *code, core_ref ref)
{
    const core_node *node = &code->nodes[ref];
    const bool is_flushed_read =
        node->op == CORE_FLUSH && node->index && code->nodes[node->args[0]].op == CORE_READ;
    return is_flushed_read ? &code->nodes[node->args[0]] : node;
}

bool codegen_is_table_operand(const core_code *code, core_ref ref)
{
    core_bits bits;
    return codegen_operand_node(code, ref)->op == CORE_READ ||
           codegen_literal_bits(code, ref, &bits);
}

/* A table holds offsets in 16 bits. */
static bool is_near_read(const core_node *node)
{
    for (int axis = 0; axis < CORE_MAX_AXES; axis++)
        if (abs(node->offset[axis]) > INT16_MAX) return false;
    return node->op == CORE_READ;
}

/* Returns which argument is the accumulator: the latest one that cannot come from a table.
 * Returns -1 if the node is not a link. */
static int carried_by(const core_code *code, const core_node *node)
{
    int carried = -1, reads = 0, near_reads = 0;
    for (int a = 0; a < core_arity(node->op); a++) {
        const core_ref arg = node->args[a];
        for (int b = 0; b < a; b++)
            if (node->args[b] == arg) return -1;
        reads += codegen_operand_node(code, arg)->op == CORE_READ;
        near_reads += is_near_read(codegen_operand_node(code, arg));
        if (!codegen_is_table_operand(code, arg) && (carried < 0 || arg > node->args[carried]))
            carried = a;
    }
    const bool is_link = carried >= 0 && reads && reads == near_reads &&
                         core_code_type(code, node->args[carried]) == node->type;
    return is_link ? carried : -1;
}

static bool operands_match(const core_code *code, core_ref first, core_ref second)
{
    const core_node *a = codegen_operand_node(code, first), *b = codegen_operand_node(code, second);
    if (!codegen_is_table_operand(code, first) || !codegen_is_table_operand(code, second))
        return first == second;
    return (a->op == CORE_READ) == (b->op == CORE_READ) && a->index == b->index &&
           (code->nodes[first].op == CORE_FLUSH) == (code->nodes[second].op == CORE_FLUSH);
}

static bool links_match(const core_code *code, const core_node *a, const core_node *b, int carried)
{
    bool alike = a->op == b->op && a->index == b->index;
    for (int i = 0; alike && i < core_arity(a->op); i++)
        alike = i == carried || operands_match(code, a->args[i], b->args[i]);
    return alike;
}

static void count_uses(const core_code *code, const core_ref *roots, int count, int *uses)
{
    for (int i = 0; i < count; i++) uses[roots[i]]++;
    for (size_t i = code->count; i--;)
        for (int a = 0; uses[i] && a < core_arity(code->nodes[i].op); a++)
            uses[code->nodes[i].args[a]]++;
}

codegen_link *codegen_find_links(const core_code *code, const core_ref *roots, int count)
{
    int *uses = calloc(code->count + 1, sizeof *uses);
    codegen_link *links = uses ? calloc(code->count + 1, sizeof *links) : NULL;
    if (links) count_uses(code, roots, count, uses);
    for (size_t i = 0; links && i < code->count; i++) {
        const core_node *node = &code->nodes[i];
        const int carried = carried_by(code, node);
        if (carried < 0) continue;
        const core_ref before = node->args[carried];
        const bool continues = uses[before] == 1 && links[before].carried == carried &&
                               links_match(code, node, &code->nodes[before], carried);
        links[i] = (codegen_link){1 + (continues ? links[before].length : 0), carried};
    }
    free(uses);
    return links;
}
