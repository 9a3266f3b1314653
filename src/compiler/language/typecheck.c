#include "compiler/language/typecheck.h"

#include "compiler/language/functions.h"

static core_ref apply(const language_checker *t, core_op op, core_ref a, core_ref b)
{
    return core_code_apply(t->code, op, a, b, 0);
}

static core_ref choose(const language_checker *t, core_ref condition, core_ref a, core_ref b)
{
    return core_code_apply(t->code, CORE_SELECT, condition, a, b);
}

static bool is_literal(const language_checker *t, core_ref ref, core_bits *bits)
{
    if (t->code->failure || t->code->nodes[ref].op != CORE_LITERAL) return false;
    *bits = t->code->nodes[ref].bits;
    return true;
}

/* The type that a value has as a number. */
static core_type type_of(const language_checker *t, language_value value)
{
    const core_type type = core_code_type(t->code, value.ref);
    if (type != CORE_BOOL) return type;
    return value.is_exact_truth ? CORE_INT64 : t->compute;
}

/* The type of an operation that keeps exact integers exact. */
static core_type common_type(const language_checker *t, const language_value *values, int count)
{
    core_type common = CORE_INT64;
    for (int i = 0; i < count; i++) {
        const core_type type = type_of(t, values[i]);
        if (type != CORE_INT64 && !core_is_real(common)) common = type;
    }
    return common;
}

/* The type of an operation that converts exact integers first. */
static core_type inexact_type(const language_checker *t, const language_value *values, int count)
{
    const core_type type = common_type(t, values, count);
    return type == CORE_INT64 ? t->compute : type;
}

static core_ref flush(const language_checker *t, core_ref ref, bool is_for_arithmetic)
{
    const core_type type = core_code_type(t->code, ref);
    if (!t->flushes || !core_is_real(type)) return ref;
    const core_op op = t->code->nodes[ref].op;
    if ((op >= CORE_ADD && op <= CORE_DIV) || op == CORE_FMA) return ref; /* flushed already */
    core_bits bits;
    if (!is_literal(t, ref, &bits))
        return core_code_add(t->code, (core_node){CORE_FLUSH, type, {ref}, is_for_arithmetic});
    const double value = core_value_of(type, bits);
    return core_is_subnormal(type, bits) ? core_code_real(t->code, type, 0 * value) : ref;
}

core_ref language_flush(const language_checker *checker, core_ref ref)
{
    return flush(checker, ref, true);
}

language_value language_materialise(const language_checker *checker, language_value value)
{
    if (!value.is_product) return value;
    return (language_value){apply(checker, CORE_MUL, value.ref, value.factor)};
}

static core_ref convert(const language_checker *t, language_value value, core_type type)
{
    const core_ref ref = language_materialise(t, value).ref;
    const core_type from = core_code_type(t->code, ref);
    core_bits bits;
    if (from == type) return ref;
    if (!core_is_real(from) && is_literal(t, ref, &bits))
        return core_code_integer(t->code, type, from == CORE_INT32 ? (int32_t)bits : (int64_t)bits);
    return core_code_add(t->code, (core_node){CORE_CONVERT, type, {ref}});
}

static core_ref truth_of(const language_checker *t, language_value value)
{
    const core_ref ref = language_materialise(t, value).ref;
    const core_type type = core_code_type(t->code, ref);
    if (type == CORE_BOOL) return ref;
    return apply(t, CORE_NOT_EQUAL, ref, core_code_integer(t->code, type, 0));
}

static core_ref negate(const language_checker *t, core_ref ref)
{
    const core_type type = core_code_type(t->code, ref);
    core_bits bits;
    if (!is_literal(t, ref, &bits)) return apply(t, CORE_NEG, ref, 0);
    if (core_is_real(type)) return core_code_real(t->code, type, -core_value_of(type, bits));
    return core_code_integer(t->code, type, (int64_t)(0 - bits));
}

/* Folds exact integers such as 2*8 - 1, so that kernels need no 64-bit arithmetic for them. */
static core_ref arithmetic(const language_checker *t, core_op op, const language_value *operands,
                           core_type type)
{
    const core_ref a = convert(t, operands[0], type), b = convert(t, operands[1], type);
    core_bits p, q;
    if (type != CORE_INT64 || op == CORE_REM || !is_literal(t, a, &p) || !is_literal(t, b, &q))
        return apply(t, op, a, b);
    const uint64_t sum = op == CORE_ADD ? p + q : p - q;
    return core_code_integer(t->code, type, (int64_t)(op == CORE_MUL ? p * q : sum));
}

static core_ref add_or_subtract(const language_checker *t, bool subtracts,
                                const language_value *operands)
{
    const core_type type = common_type(t, operands, 2);
    const language_value left = operands[0], right = operands[1];
    if (right.is_product) {
        const core_ref addend = convert(t, left, type);
        return core_code_apply(t->code, CORE_FMA, subtracts ? negate(t, right.ref) : right.ref,
                               right.factor, addend);
    }
    if (left.is_product) {
        const core_ref addend = convert(t, right, type);
        return core_code_apply(t->code, CORE_FMA, left.ref, left.factor,
                               subtracts ? negate(t, addend) : addend);
    }
    return arithmetic(t, subtracts ? CORE_SUB : CORE_ADD, operands, type);
}

static language_value multiply(const language_checker *t, const language_value *operands)
{
    const core_type type = common_type(t, operands, 2);
    if (!t->fuses || !core_is_real(type))
        return (language_value){arithmetic(t, CORE_MUL, operands, type)};
    const core_ref left = convert(t, operands[0], type);
    return (language_value){left, .is_product = true, .factor = convert(t, operands[1], type)};
}

static language_value compare(const language_checker *t, language_op op,
                              const language_value *operands)
{
    const core_type type = common_type(t, operands, 2);
    const core_ref a = convert(t, operands[0], type), b = convert(t, operands[1], type);
    language_value result = {.is_exact_truth = type == CORE_INT64};
    switch (op) {
    case LANGUAGE_LESS: result.ref = apply(t, CORE_LESS, a, b); break;
    case LANGUAGE_LESS_EQUAL: result.ref = apply(t, CORE_LESS_EQUAL, a, b); break;
    case LANGUAGE_GREATER: result.ref = apply(t, CORE_LESS, b, a); break;
    case LANGUAGE_GREATER_EQUAL: result.ref = apply(t, CORE_LESS_EQUAL, b, a); break;
    case LANGUAGE_EQUAL: result.ref = apply(t, CORE_EQUAL, a, b); break;
    default: result.ref = apply(t, CORE_NOT_EQUAL, a, b); break;
    }
    return result;
}

/* A NaN in `a` comes through because it fails the comparison; one in `b` needs a test. */
static core_ref extreme(const language_checker *t, bool is_min, core_ref a, core_ref b)
{
    core_ref takes_b = is_min ? apply(t, CORE_LESS, b, a) : apply(t, CORE_LESS, a, b);
    core_bits bits;
    if (core_is_real(core_code_type(t->code, b)) && !is_literal(t, b, &bits))
        takes_b = apply(t, CORE_OR, takes_b, apply(t, CORE_NOT_EQUAL, b, b));
    return choose(t, takes_b, b, a);
}

static core_ref magnitude(const language_checker *t, core_ref a)
{
    const core_type type = core_code_type(t->code, a);
    if (core_is_real(type)) return apply(t, CORE_ABS, a, 0);
    const core_ref is_negative = apply(t, CORE_LESS, a, core_code_integer(t->code, type, 0));
    return choose(t, is_negative, negate(t, a), a);
}

static core_ref logic(const language_checker *t, core_op op, const language_value *operands)
{
    const core_ref a = truth_of(t, operands[0]);
    return apply(t, op, a, op == CORE_NOT ? 0 : truth_of(t, operands[1]));
}

static core_ref choice(const language_checker *t, const language_value *operands)
{
    const core_type type = inexact_type(t, operands + 1, 2);
    const core_ref condition = truth_of(t, operands[0]), a = convert(t, operands[1], type);
    return choose(t, condition, a, convert(t, operands[2], type));
}

/* The one type of the operands and the result, for the operations of apply_uniform. */
static core_type uniform_type(const language_checker *t, language_op op,
                              const language_value *operands)
{
    if (op == LANGUAGE_PLUS || op == LANGUAGE_MINUS || op == LANGUAGE_REM)
        return common_type(t, operands, language_arity(op));
    if (language_is_real_function(op) || (op == LANGUAGE_DIV && !t->divides_integers))
        return t->real;
    return inexact_type(t, operands, language_arity(op));
}

static core_ref apply_uniform(const language_checker *t, language_op op,
                              const language_value *operands)
{
    const core_type type = uniform_type(t, op, operands);
    core_ref args[3] = {0};
    for (int i = 0; i < language_arity(op); i++) args[i] = convert(t, operands[i], type);
    const core_ref a = args[0], b = args[1];
    switch (op) {
    case LANGUAGE_MINUS: return negate(t, a);
    case LANGUAGE_COMPLEMENT: return apply(t, CORE_NOT, a, 0);
    case LANGUAGE_ABS: return magnitude(t, a);
    case LANGUAGE_FLOOR: return core_is_real(type) ? apply(t, CORE_FLOOR, a, 0) : a;
    case LANGUAGE_CEIL: return core_is_real(type) ? language_ceil(t->code, a) : a;
    case LANGUAGE_ROUND: return core_is_real(type) ? language_round(t->code, a) : a;
    case LANGUAGE_SIGN: return language_sign(t->code, a);
    case LANGUAGE_SQRT: return apply(t, CORE_SQRT, a, 0);
    case LANGUAGE_EXP: return language_exp(t->code, a);
    case LANGUAGE_LOG: return language_log(t->code, a);
    case LANGUAGE_SIN: return language_sin(t->code, a);
    case LANGUAGE_COS: return language_cos(t->code, a);
    case LANGUAGE_TAN: return language_tan(t->code, a);
    case LANGUAGE_ASIN: return language_asin(t->code, a);
    case LANGUAGE_ACOS: return language_acos(t->code, a);
    case LANGUAGE_ATAN: return language_atan(t->code, a);
    case LANGUAGE_SINH: return language_sinh(t->code, a);
    case LANGUAGE_COSH: return language_cosh(t->code, a);
    case LANGUAGE_TANH: return language_tanh(t->code, a);
    case LANGUAGE_ERF: return language_erf(t->code, a);
    case LANGUAGE_POW: return language_pow(t->code, a, b);
    case LANGUAGE_ATAN2: return language_atan2(t->code, a, b);
    case LANGUAGE_HYPOT: return language_hypot(t->code, a, b);
    case LANGUAGE_DIV: return apply(t, CORE_DIV, a, b);
    case LANGUAGE_REM: return apply(t, CORE_REM, a, b);
    case LANGUAGE_BIT_AND: return apply(t, CORE_AND, a, b);
    case LANGUAGE_BIT_OR: return apply(t, CORE_OR, a, b);
    case LANGUAGE_BIT_XOR: return apply(t, CORE_XOR, a, b);
    case LANGUAGE_SHIFT_LEFT: return apply(t, CORE_SHIFT_LEFT, a, b);
    case LANGUAGE_SHIFT_RIGHT: return apply(t, CORE_SHIFT_RIGHT, a, b);
    case LANGUAGE_MIN: return extreme(t, true, a, b);
    case LANGUAGE_MAX: return extreme(t, false, a, b);
    case LANGUAGE_CLAMP: return extreme(t, true, extreme(t, false, a, b), args[2]);
    default: return a;
    }
}

static language_value result_of(const language_checker *t, language_op op,
                                const language_value *operands)
{
    if (op >= LANGUAGE_LESS && op <= LANGUAGE_NOT_EQUAL) return compare(t, op, operands);
    switch (op) {
    case LANGUAGE_ADD: return (language_value){add_or_subtract(t, false, operands)};
    case LANGUAGE_SUB: return (language_value){add_or_subtract(t, true, operands)};
    case LANGUAGE_MUL: return multiply(t, operands);
    case LANGUAGE_NOT: return (language_value){logic(t, CORE_NOT, operands)};
    case LANGUAGE_AND: return (language_value){logic(t, CORE_AND, operands)};
    case LANGUAGE_OR: return (language_value){logic(t, CORE_OR, operands)};
    case LANGUAGE_CHOICE: return (language_value){choice(t, operands)};
    default: return (language_value){apply_uniform(t, op, operands)};
    }
}

/* How many of an operation's operands need an explicit flush. Arithmetic flushes its own. */
static int inspected_operands(language_op op)
{
    if (op == LANGUAGE_PLUS || op == LANGUAGE_MINUS || op == LANGUAGE_ABS ||
        (op >= LANGUAGE_ADD && op <= LANGUAGE_DIV))
        return 0;
    return op == LANGUAGE_CHOICE ? 1 : language_arity(op);
}

static language_value flushed(const language_checker *t, language_value value)
{
    value = language_materialise(t, value);
    value.ref = flush(t, value.ref, false);
    return value;
}

bool language_apply(const language_checker *checker, language_op op, language_value *operands)
{
    if (language_is_bitwise(op) && core_is_real(common_type(checker, operands, language_arity(op))))
        return false;
    for (int i = 0; checker->flushes && i < inspected_operands(op); i++)
        operands[i] = flushed(checker, operands[i]);
    operands[0] = result_of(checker, op, operands);
    if (op == LANGUAGE_REM) operands[0] = flushed(checker, operands[0]);
    return true;
}

core_ref language_to_number(const language_checker *checker, language_value value)
{
    return convert(checker, value, inexact_type(checker, &value, 1));
}

core_ref language_to_store(const language_checker *checker, language_value value)
{
    return convert(checker, flushed(checker, value), checker->compute);
}

core_ref language_stored(const language_checker *checker, core_type type, core_ref ref)
{
    if (type == checker->compute) return ref;
    if (type != CORE_UINT8 || checker->compute != CORE_INT32)
        return core_code_add(
            checker->code,
            (core_node){CORE_NARROW, checker->compute, {ref}, .index = (int32_t)type});
    const core_ref mask = core_code_integer(checker->code, CORE_INT32, UINT8_MAX);
    return apply(checker, CORE_AND, ref, mask);
}
