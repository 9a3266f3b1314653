#include "backends/reference/evaluate.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "backends/reference/arrays.h"
#include "backends/reference/reference.h"

/* One node over one run of cells. */
typedef struct {
    const core_bits *a, *b, *c;
    core_bits *out;
    int count;
} operands;

/* Gives each cell `i` of `run` its value. */
#define GIVE_EACH(value)                                                                           \
    for (int i = 0; i < run.count; i++) run.out[i] = (value)

typedef union {
    float float32;
    uint32_t narrow;
    double float64;
    uint64_t wide;
} pun;

static float as_float(core_bits bits)
{
    return (pun){.narrow = (uint32_t)bits}.float32;
}

static double as_double(core_bits bits)
{
    return (pun){.wide = bits}.float64;
}

static core_bits of_float(float value)
{
    return (pun){.float32 = value}.narrow;
}

static core_bits of_double(double value)
{
    return (pun){.float64 = value}.wide;
}

/* Exact for both real types. */
static double as_real(core_type type, core_bits bits)
{
    return type == CORE_FLOAT32 ? (double)as_float(bits) : as_double(bits);
}

static int64_t as_integer(core_type type, core_bits bits)
{
    return type == CORE_INT32 ? (int32_t)bits : (int64_t)bits;
}

static int width_of(core_type type)
{
    return type == CORE_BOOL ? 1 : 8 * (int)core_type_size(type);
}

static core_bits all_ones(core_type type)
{
    return UINT64_MAX >> (64 - width_of(type));
}

static void float32_arithmetic(core_op op, operands run)
{
    const core_bits *a = run.a, *b = run.b, *c = run.c, sign = UINT64_C(1) << 31;
    switch (op) {
    case CORE_NEG: GIVE_EACH(a[i] ^ sign); break;
    case CORE_ABS: GIVE_EACH(a[i] & ~sign); break;
    case CORE_SQRT: GIVE_EACH(of_float(sqrtf(as_float(a[i])))); break;
    case CORE_FLUSH: GIVE_EACH(fabsf(as_float(a[i])) < FLT_MIN ? a[i] & sign : a[i]); break;
    case CORE_FLOOR: GIVE_EACH(of_float(floorf(as_float(a[i])))); break;
    case CORE_ADD: GIVE_EACH(of_float(as_float(a[i]) + as_float(b[i]))); break;
    case CORE_SUB: GIVE_EACH(of_float(as_float(a[i]) - as_float(b[i]))); break;
    case CORE_MUL: GIVE_EACH(of_float(as_float(a[i]) * as_float(b[i]))); break;
    case CORE_DIV: GIVE_EACH(of_float(as_float(a[i]) / as_float(b[i]))); break;
    case CORE_REM: GIVE_EACH(of_float(fmodf(as_float(a[i]), as_float(b[i])))); break;
    case CORE_FMA: GIVE_EACH(of_float(fmaf(as_float(a[i]), as_float(b[i]), as_float(c[i])))); break;
    default: abort();
    }
}

static void float64_arithmetic(core_op op, operands run)
{
    const core_bits *a = run.a, *b = run.b, *c = run.c, sign = UINT64_C(1) << 63;
    switch (op) {
    case CORE_NEG: GIVE_EACH(a[i] ^ sign); break;
    case CORE_ABS: GIVE_EACH(a[i] & ~sign); break;
    case CORE_SQRT: GIVE_EACH(of_double(sqrt(as_double(a[i])))); break;
    case CORE_FLUSH: GIVE_EACH(fabs(as_double(a[i])) < DBL_MIN ? a[i] & sign : a[i]); break;
    case CORE_FLOOR: GIVE_EACH(of_double(floor(as_double(a[i])))); break;
    case CORE_ADD: GIVE_EACH(of_double(as_double(a[i]) + as_double(b[i]))); break;
    case CORE_SUB: GIVE_EACH(of_double(as_double(a[i]) - as_double(b[i]))); break;
    case CORE_MUL: GIVE_EACH(of_double(as_double(a[i]) * as_double(b[i]))); break;
    case CORE_DIV: GIVE_EACH(of_double(as_double(a[i]) / as_double(b[i]))); break;
    case CORE_REM: GIVE_EACH(of_double(fmod(as_double(a[i]), as_double(b[i])))); break;
    case CORE_FMA:
        GIVE_EACH(of_double(fma(as_double(a[i]), as_double(b[i]), as_double(c[i]))));
        break;
    default: abort();
    }
}

/* Dividing by -1 is set apart because C leaves it undefined for the lowest integer. */
static core_bits quotient(int64_t a, int64_t b)
{
    if (b == 0) return 0;
    return b == -1 ? 0 - (uint64_t)a : (uint64_t)(a / b);
}

static core_bits rest(int64_t a, int64_t b)
{
    if (b == 0) return (uint64_t)a;
    return b == -1 ? 0 : (uint64_t)(a % b);
}

/* A negative count is a large one here, since counts are taken as unsigned. */
static core_bits shifted_left(core_bits a, core_bits count)
{
    return count < 64 ? a << count : 0;
}

static core_bits shifted_right(int64_t a, core_bits count)
{
    const uint64_t sign = a < 0 ? UINT64_MAX : 0;
    return count < 64 ? (((uint64_t)a ^ sign) >> count) ^ sign : sign;
}

/* Bools are integers of one bit. All are worked out in 64 bits and then cut to size. */
static void integer_arithmetic(core_op op, core_type type, operands run)
{
    const core_bits *a = run.a, *b = run.b, mask = all_ones(type);
    switch (op) {
    case CORE_NEG: GIVE_EACH((0 - a[i]) & mask); break;
    case CORE_ADD: GIVE_EACH((a[i] + b[i]) & mask); break;
    case CORE_SUB: GIVE_EACH((a[i] - b[i]) & mask); break;
    case CORE_MUL: GIVE_EACH((a[i] * b[i]) & mask); break;
    case CORE_DIV:
        GIVE_EACH(quotient(as_integer(type, a[i]), as_integer(type, b[i])) & mask);
        break;
    case CORE_REM: GIVE_EACH(rest(as_integer(type, a[i]), as_integer(type, b[i])) & mask); break;
    case CORE_NOT: GIVE_EACH(a[i] ^ mask); break;
    case CORE_AND: GIVE_EACH(a[i] & b[i]); break;
    case CORE_OR: GIVE_EACH(a[i] | b[i]); break;
    case CORE_XOR: GIVE_EACH(a[i] ^ b[i]); break;
    case CORE_SHIFT_LEFT: GIVE_EACH(shifted_left(a[i], b[i]) & mask); break;
    case CORE_SHIFT_RIGHT: GIVE_EACH(shifted_right(as_integer(type, a[i]), b[i]) & mask); break;
    default: abort();
    }
}

static void compare_reals(core_op op, core_type type, operands run)
{
    const core_bits *a = run.a, *b = run.b;
    switch (op) {
    case CORE_LESS: GIVE_EACH(as_real(type, a[i]) < as_real(type, b[i])); break;
    case CORE_LESS_EQUAL: GIVE_EACH(as_real(type, a[i]) <= as_real(type, b[i])); break;
    case CORE_EQUAL: GIVE_EACH(as_real(type, a[i]) == as_real(type, b[i])); break;
    case CORE_NOT_EQUAL: GIVE_EACH(as_real(type, a[i]) != as_real(type, b[i])); break;
    default: abort();
    }
}

static void compare_integers(core_op op, core_type type, operands run)
{
    const core_bits *a = run.a, *b = run.b;
    switch (op) {
    case CORE_LESS: GIVE_EACH(as_integer(type, a[i]) < as_integer(type, b[i])); break;
    case CORE_LESS_EQUAL: GIVE_EACH(as_integer(type, a[i]) <= as_integer(type, b[i])); break;
    case CORE_EQUAL: GIVE_EACH(a[i] == b[i]); break;
    case CORE_NOT_EQUAL: GIVE_EACH(a[i] != b[i]); break;
    default: abort();
    }
}

static core_bits convert_real(double value, core_type to)
{
    if (to == CORE_FLOAT32) return of_float((float)value);
    if (to == CORE_FLOAT64) return of_double(value);
    const core_bits highest = all_ones(to) >> 1, lowest = highest + 1;
    if (isnan(value)) return 0;
    if (value >= (double)lowest) return highest;
    if (value <= -(double)lowest) return lowest;
    return (uint64_t)(int64_t)value & all_ones(to);
}

static core_bits convert(core_bits bits, core_type from, core_type to)
{
    if (core_is_real(from)) return convert_real(as_real(from, bits), to);
    const int64_t value = as_integer(from, bits);
    if (to == CORE_FLOAT32) return of_float((float)value);
    if (to == CORE_FLOAT64) return of_double((double)value);
    return (uint64_t)value & all_ones(to);
}

/* random() and fast_random() of docs/reference/reproducibility.md, written from their definitions.
 */
static void draw(const core_node *node, const reference_state *state, operands run)
{
    const uint64_t key =
        reference_absorb(reference_absorb(state->seed, (uint64_t)node->index), state->time >> 32);
    const bool is_fast = node->bits == CORE_RANDOM_FAST;
    for (int i = 0; i < run.count; i++) {
        const uint32_t x = (uint32_t)run.a[i], word = x / 2 % 4;
        uint32_t words[4] = {is_fast ? x - 2 * word : x, (uint32_t)run.b[i], (uint32_t)run.c[i],
                             (uint32_t)state->time};
        reference_philox(words, key);
        const uint64_t bits =
            is_fast ? (uint64_t)words[word] << 32 : (uint64_t)words[0] << 32 | words[1];
        switch (node->type) {
        case CORE_FLOAT32: run.out[i] = of_float((float)(bits >> 40) * 0x1p-24F); break;
        case CORE_FLOAT64: run.out[i] = of_double((double)(bits >> 11) * 0x1p-53); break;
        default: run.out[i] = bits;
        }
    }
}

/* Does an operation that depends on its arguments alone. The first has the type `from`. */
static void operate(const core_node *node, core_type from, operands run)
{
    const core_op op = node->op;
    const bool compares = op >= CORE_LESS && op <= CORE_NOT_EQUAL;
    if (op == CORE_SELECT)
        GIVE_EACH(run.a[i] ? run.b[i] : run.c[i]);
    else if (op == CORE_BITCAST)
        GIVE_EACH(run.a[i]);
    else if (op == CORE_NARROW)
        GIVE_EACH(core_convert((core_type)node->index, from,
                               core_convert(from, (core_type)node->index, run.a[i])));
    else if (op == CORE_CONVERT)
        GIVE_EACH(convert(run.a[i], from, node->type));
    else if (compares)
        (core_is_real(from) ? compare_reals : compare_integers)(op, from, run);
    else if (core_is_real(from))
        (from == CORE_FLOAT32 ? float32_arithmetic : float64_arithmetic)(op, run);
    else
        integer_arithmetic(op, from, run);
}

/* How far a place is from a side, numbered as for CORE_AT_SIDE. */
static uint64_t depth_of(const core_model *model, int side, int64_t place)
{
    return (uint64_t)(side % 2 ? model->size[side / 2] - 1 - place : place);
}

/* Redoes a product or quotient at twice the size, where it is still normal and so has all its
 * places, to tell whether it is to become 0. A sum that small is exact. */
static void flush_results(const core_node *node, operands run)
{
    const core_op op = node->op;
    const core_type type = node->type;
    if (!core_is_real(type) || op < CORE_ADD || op > CORE_FMA || op == CORE_REM) return;
    const double min_normal = type == CORE_FLOAT32 ? FLT_MIN : DBL_MIN;
    for (int i = 0; i < run.count; i++) {
        const double size = fabs(as_real(type, run.out[i]));
        core_bits twice = core_bits_of(type, 2 * size);
        if (size == min_normal && op >= CORE_MUL) {
            const core_bits a = core_bits_of(type, 2 * as_real(type, run.a[i]));
            const core_bits c = core_bits_of(type, 2 * as_real(type, run.c[i]));
            operate(node, type, (operands){&a, &run.b[i], &c, &twice, 1});
        }
        if (fabs(as_real(type, twice)) < 2 * min_normal) run.out[i] &= core_bits_of(type, -0.0);
    }
}

static void evaluate_node(const core_node *node, const reference_state *state,
                          const int64_t start[CORE_MAX_AXES], operands run)
{
    const core_model *model = state->model;
    const int64_t at[] = {start[0] + node->offset[0], start[1] + node->offset[1],
                          start[2] + node->offset[2]};
    const int index = node->index;
    switch (node->op) {
    case CORE_LITERAL: break; /* set once, by reference_evaluator_make */
    case CORE_PARAM: GIVE_EACH(model->params[index].bits); break;
    case CORE_SIZE: GIVE_EACH((uint64_t)model->size[index]); break;
    case CORE_COORD: GIVE_EACH((uint64_t)(start[index] + (index == 0 ? i : 0))); break;
    case CORE_TIME: GIVE_EACH(state->time); break;
    case CORE_AT_SIDE:
        GIVE_EACH(depth_of(model, index, start[index / 2] + (index < 2 ? i : 0)) == node->bits);
        break;
    case CORE_READ:
        reference_read(model, index, state->arrays[index], at, run.count, run.out);
        break;
    case CORE_LOOKUP:
        for (int i = 0; i < run.count; i++)
            reference_load(model->type, model->table_values->values, (int64_t)run.a[i], 1,
                           &run.out[i]);
        break;
    case CORE_RANDOM: draw(node, state, run); break;
    default: operate(node, model->code.nodes[node->args[0]].type, run);
    }
    if (model->flushes) flush_results(node, run);
}

void reference_evaluate(reference_evaluator *evaluator, const reference_state *state,
                        const int64_t start[CORE_MAX_AXES], int count)
{
    core_bits(*values)[REFERENCE_LONGEST_RUN] = evaluator->values;
    for (size_t n = 0; n < evaluator->code->count; n++) {
        if (!evaluator->needed[n]) continue;
        const core_node *node = &evaluator->code->nodes[n];
        const core_ref *args = node->args;
        evaluate_node(
            node, state, start,
            (operands){values[args[0]], values[args[1]], values[args[2]], values[n], count});
    }
}

bool reference_evaluator_make(reference_evaluator *evaluator, const core_code *code,
                              const core_ref *roots, int root_count, gridstep_error *err)
{
    *evaluator = (reference_evaluator){code, calloc(code->count + 1, sizeof *evaluator->needed),
                                       calloc(code->count + 1, sizeof *evaluator->values)};
    if (!evaluator->needed || !evaluator->values) {
        reference_evaluator_free(evaluator);
        return base_out_of_memory(err);
    }
    for (int i = 0; i < root_count; i++)
        if (roots[i] != CORE_NONE) evaluator->needed[roots[i]] = true;
    core_code_mark(code, evaluator->needed);
    for (size_t n = 0; n < code->count; n++) {
        const operands run = {.out = evaluator->values[n], .count = REFERENCE_LONGEST_RUN};
        if (evaluator->needed[n] && code->nodes[n].op == CORE_LITERAL)
            GIVE_EACH(code->nodes[n].bits);
    }
    return true;
}

void reference_evaluator_free(reference_evaluator *evaluator)
{
    free(evaluator->needed);
    free(evaluator->values);
    *evaluator = (reference_evaluator){0};
}
