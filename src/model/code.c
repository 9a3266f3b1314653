#include "model/code.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"

size_t model_type_size(model_type type)
{
    static const size_t sizes[] = {1, 1, 4, 8, 4, 8};
    return sizes[type];
}

const char *model_type_name(model_type type)
{
    static const char *const names[] = {"bool", "uint8", "int32", "int64", "float32", "float64"};
    return names[type];
}

int model_arity(model_op op)
{
    if (op < MODEL_RANDOM) return 0;
    if (op == MODEL_RANDOM || op == MODEL_FMA || op == MODEL_SELECT) return 3;
    return op <= MODEL_FLOOR || op == MODEL_NOT || op >= MODEL_CONVERT ? 1 : 2;
}

static bool are_equal(const model_node *a, const model_node *b)
{
    return a->op == b->op && a->type == b->type && a->index == b->index && a->bits == b->bits &&
           memcmp(a->args, b->args, sizeof a->args) == 0 &&
           memcmp(a->offset, b->offset, sizeof a->offset) == 0;
}

/* The slot that holds this node, or the empty one where it belongs. */
static model_ref *slot_for(const model_code *code, const model_node *node)
{
    const uint64_t odd = 0x9E3779B97F4A7C15;
    uint64_t hash =
        ((node->bits ^ node->bits >> 32) * odd + node->op) * odd + (uint32_t)node->index;
    for (int i = 0; i < 3; i++)
        hash = ((hash + (uint32_t)node->args[i]) * odd + (uint32_t)node->offset[i]) * odd;
    for (size_t i = hash * odd >> 32;; i++) {
        model_ref *slot = &code->slots[i % code->slot_count];
        if (!*slot || are_equal(&code->nodes[*slot - 1], node)) return slot;
    }
}

static bool make_room(model_code *code)
{
    model_node *nodes = base_grow(code->nodes, &code->capacity, code->count + 1, sizeof *nodes);
    if (!nodes) return false;
    code->nodes = nodes;
    if (2 * code->count < code->slot_count) return true;
    const size_t slot_count = 4 * code->count + 64;
    model_ref *slots = calloc(slot_count, sizeof *slots);
    if (!slots) return false;
    free(code->slots);
    code->slots = slots;
    code->slot_count = slot_count;
    for (size_t i = 0; i < code->count; i++) *slot_for(code, &nodes[i]) = (model_ref)i + 1;
    return true;
}

static bool is_settled(const model_code *code, const model_node *node)
{
    const model_op op = node->op;
    if (!model_arity(op)) return op == MODEL_LITERAL || op == MODEL_SIZE;
    const model_node *a = &code->nodes[node->args[0]], *b = &code->nodes[node->args[1]];
    if (op == MODEL_NEG || (op == MODEL_CONVERT && !model_is_real(a->type))) return a->is_settled;
    return op >= MODEL_ADD && op <= MODEL_MUL && node->type == MODEL_INT64 && a->is_settled &&
           b->is_settled;
}

model_ref model_code_add(model_code *code, model_node node)
{
    if (!code->failure && code->count == MODEL_MOST_NODES) code->failure = GRIDSTEP_INVALID;
    if (!code->failure && !make_room(code)) code->failure = GRIDSTEP_NO_MEMORY;
    if (code->failure) return 0;
    model_ref *slot = slot_for(code, &node);
    if (!*slot) {
        node.is_settled = is_settled(code, &node);
        code->nodes[code->count++] = node;
        *slot = (model_ref)code->count;
    }
    return *slot - 1;
}

model_type model_code_type(const model_code *code, model_ref ref)
{
    return (size_t)ref < code->count ? code->nodes[ref].type : MODEL_INT64;
}

model_ref model_code_apply(model_code *code, model_op op, model_ref a, model_ref b, model_ref c)
{
    const int arity = model_arity(op);
    const bool compares = op >= MODEL_LESS && op <= MODEL_NOT_EQUAL;
    const model_type type =
        compares ? MODEL_BOOL : model_code_type(code, op == MODEL_SELECT ? b : a);
    return model_code_add(code, (model_node){op, type, {a, arity > 1 ? b : 0, arity > 2 ? c : 0}});
}

model_ref model_code_integer(model_code *code, model_type type, int64_t value)
{
    model_bits bits = type == MODEL_INT64 ? (uint64_t)value : (uint32_t)value;
    /* Straight to float, since going through double would round twice. */
    if (type == MODEL_FLOAT32) bits = model_bits_of(type, (float)value);
    if (type == MODEL_FLOAT64) bits = model_bits_of(type, (double)value);
    return model_code_add(code, (model_node){MODEL_LITERAL, type, .bits = bits});
}

model_ref model_code_real(model_code *code, model_type type, double value)
{
    return model_code_add(code,
                          (model_node){MODEL_LITERAL, type, .bits = model_bits_of(type, value)});
}

model_ref model_code_at_side(model_code *code, int axis, bool is_high, int64_t depth)
{
    return model_code_add(code, (model_node){MODEL_AT_SIDE, MODEL_BOOL, .index = 2 * axis + is_high,
                                             .bits = (model_bits)depth});
}

void model_code_mark(const model_code *code, bool *needed)
{
    for (size_t i = code->count; i--;)
        for (int a = 0; needed[i] && a < model_arity(code->nodes[i].op); a++)
            needed[code->nodes[i].args[a]] = true;
}

void model_code_free(model_code *code)
{
    free(code->nodes);
    free(code->slots);
    *code = (model_code){0};
}

typedef union {
    float single;
    uint32_t narrow;
    double twice;
    uint64_t wide;
} pun;

model_bits model_bits_of(model_type type, double value)
{
    if (type == MODEL_FLOAT32) return (pun){.single = (float)value}.narrow;
    if (type == MODEL_FLOAT64) return (pun){.twice = value}.wide;
    return (uint64_t)(int64_t)value & UINT64_MAX >> (64 - 8 * model_type_size(type));
}

double model_value_of(model_type type, model_bits bits)
{
    if (type == MODEL_FLOAT32) return (pun){.narrow = (uint32_t)bits}.single;
    if (type == MODEL_FLOAT64) return (pun){.wide = bits}.twice;
    return type == MODEL_INT32 ? (double)(int32_t)bits : (double)(int64_t)bits;
}

bool model_is_subnormal(model_type type, model_bits bits)
{
    return model_is_real(type) && !(bits & model_bits_of(type, INFINITY)) &&
           bits & ~model_bits_of(type, -0.0);
}
