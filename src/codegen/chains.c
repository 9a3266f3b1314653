#include "codegen/chains.h"

#include <stdlib.h>

bool codegen_literal_bits(const model_code *code, model_ref ref, model_bits *bits)
{
    const model_node *node = &code->nodes[ref];
    const bool negates = node->op == MODEL_NEG && model_is_real(node->type);
    if (negates) node = &code->nodes[node->args[0]];
    *bits = node->bits ^ (model_bits)negates << (8 * model_type_size(node->type) - 1);
    return node->op == MODEL_LITERAL && node->type != MODEL_BOOL;
}

bool codegen_is_tabled(const model_code *code, model_ref ref)
{
    model_bits bits;
    return code->nodes[ref].op == MODEL_READ || codegen_literal_bits(code, ref, &bits);
}

/* A table holds offsets in 16 bits. */
static bool is_near_read(const model_node *node)
{
    for (int axis = 0; axis < MODEL_MOST_AXES; axis++)
        if (abs(node->offset[axis]) > INT16_MAX) return false;
    return node->op == MODEL_READ;
}

/* The running value is the latest argument that no table could give. -1 if the node is no link. */
static int carried_by(const model_code *code, const model_node *node)
{
    int carried = -1, reads = 0, near_reads = 0;
    for (int a = 0; a < model_arity(node->op); a++) {
        const model_ref arg = node->args[a];
        for (int b = 0; b < a; b++)
            if (node->args[b] == arg) return -1;
        reads += code->nodes[arg].op == MODEL_READ;
        near_reads += is_near_read(&code->nodes[arg]);
        if (!codegen_is_tabled(code, arg) && (carried < 0 || arg > node->args[carried]))
            carried = a;
    }
    const bool is_link = carried >= 0 && reads && reads == near_reads &&
                         model_code_type(code, node->args[carried]) == node->type;
    return is_link ? carried : -1;
}

static bool play_one_part(const model_code *code, model_ref first, model_ref second)
{
    const model_node *a = &code->nodes[first], *b = &code->nodes[second];
    if (!codegen_is_tabled(code, first) || !codegen_is_tabled(code, second)) return first == second;
    return (a->op == MODEL_READ) == (b->op == MODEL_READ) && a->index == b->index;
}

static bool are_alike(const model_code *code, const model_node *a, const model_node *b, int carried)
{
    bool alike = a->op == b->op && a->index == b->index;
    for (int i = 0; alike && i < model_arity(a->op); i++)
        alike = i == carried || play_one_part(code, a->args[i], b->args[i]);
    return alike;
}

static void count_uses(const model_code *code, const model_ref *roots, int count, int *uses)
{
    for (int i = 0; i < count; i++) uses[roots[i]]++;
    for (size_t i = code->count; i--;)
        for (int a = 0; uses[i] && a < model_arity(code->nodes[i].op); a++)
            uses[code->nodes[i].args[a]]++;
}

codegen_link *codegen_find_links(const model_code *code, const model_ref *roots, int count)
{
    int *uses = calloc(code->count + 1, sizeof *uses);
    codegen_link *links = uses ? calloc(code->count + 1, sizeof *links) : NULL;
    if (links) count_uses(code, roots, count, uses);
    for (size_t i = 0; links && i < code->count; i++) {
        const model_node *node = &code->nodes[i];
        const int carried = carried_by(code, node);
        if (carried < 0) continue;
        const model_ref before = node->args[carried];
        const bool goes_on = uses[before] == 1 && links[before].carried == carried &&
                             are_alike(code, node, &code->nodes[before], carried);
        links[i] = (codegen_link){1 + (goes_on ? links[before].length : 0), carried};
    }
    free(uses);
    return links;
}
