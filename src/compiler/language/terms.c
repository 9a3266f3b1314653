#include "compiler/language/terms.h"

#include <math.h>

#include "compiler/language/outside.h"
#include "compiler/language/random.h"

enum { FIRST_CONSTANT_SCOPE = 129 };

language_terms language_terms_for(const language_syntax *syntax, core_code *code,
                                  language_coordinate *coordinate, void *context)
{
    const core_model *model = syntax->unit->model;
    const language_checker checker = {.code = code,
                                      .compute = core_compute_type(model),
                                      .real = language_real_type(model),
                                      .divides_integers = !core_is_real(model->type) &&
                                                          !language_is_before_start(syntax),
                                      .fuses = syntax->unit->fuses,
                                      .flushes = model->flushes};
    return (language_terms){syntax, checker, coordinate, context};
}

/* ---- Leaves ---- */

static core_ref exact(const language_terms *t, int64_t value)
{
    return core_code_integer(t->checker.code, CORE_INT64, value);
}

static core_ref read_param(const language_terms *t, int param)
{
    const core_type type = t->syntax->unit->model->params[param].type;
    return core_code_add(t->checker.code, (core_node){CORE_PARAM, type, .index = param});
}

core_ref language_side(const language_terms *t, int axis)
{
    if (axis >= t->syntax->unit->model->axes) return exact(t, 1);
    return core_code_add(t->checker.code, (core_node){CORE_SIZE, CORE_INT64, .index = axis});
}

static core_ref random_call(const language_terms *t, const language_term *call)
{
    const int init_array = t->syntax->index, fields = t->syntax->unit->model->field_count;
    int scope = 0;
    if (t->syntax->kind == LANGUAGE_INIT)
        scope = init_array < fields ? 1 + init_array : FIRST_CONSTANT_SCOPE + init_array - fields;
    core_ref cell[CORE_MAX_AXES];
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) cell[axis] = t->coordinate(t->context, axis);
    return language_random(&t->checker, call->op, scope << 16 | call->index, cell);
}

static bool lower_number(const language_terms *t, const language_term *term, core_ref *ref)
{
    const core_type real = t->checker.real;
    const double value = term->number.real;
    if (!isfinite(core_value_of(real, core_bits_of(real, value))))
        return language_fail_at(t->syntax, term->word.text, "%s is too large for %s",
                                language_printable(term->word).text, core_type_name(real));
    *ref = term->number.is_whole ? exact(t, term->number.whole)
                                 : core_code_real(t->checker.code, real, value);
    return true;
}

static bool lower_leaf(const language_terms *t, const language_term *term, core_ref *ref)
{
    const core_node time = {language_is_before_start(t->syntax) ? CORE_LITERAL : CORE_TIME,
                            CORE_INT64};
    switch (term->op) {
    case LANGUAGE_NUMBER: return lower_number(t, term, ref);
    case LANGUAGE_COORD: *ref = t->coordinate(t->context, term->index); break;
    case LANGUAGE_SIZE: *ref = language_side(t, term->index); break;
    case LANGUAGE_PARAM: *ref = read_param(t, term->index); break;
    default:
        *ref = language_is_random(term->op) ? random_call(t, term)
                                            : core_code_add(t->checker.code, time);
    }
    return true;
}

/* ---- Tables ---- */

/* An index is rounded down. One that is NaN is off the table. */
static core_ref lower_index(const language_terms *t, language_value index, core_ref count,
                            core_ref *is_inside)
{
    core_code *code = t->checker.code;
    core_ref ref = language_materialise(&t->checker, index).ref;
    if (core_code_type(code, ref) == CORE_BOOL) ref = language_to_number(&t->checker, index);
    const core_type type = core_code_type(code, ref);
    ref = core_is_real(type) ? language_to_store(&(language_checker){code, type, type,
                                                                     .flushes = t->checker.flushes},
                                                 (language_value){ref})
                             : ref;
    const core_ref is_past_start =
        core_code_apply(code, CORE_LESS_EQUAL, core_code_integer(code, type, 0), ref, 0);
    if (type != CORE_INT64) ref = core_code_add(code, (core_node){CORE_CONVERT, CORE_INT64, {ref}});
    *is_inside = core_code_apply(code, CORE_AND, is_past_start,
                                 core_code_apply(code, CORE_LESS, ref, count, 0), 0);
    return ref;
}

/* Off the table, it reads the table's first value and then drops that. */
static core_ref lower_lookup(const language_terms *t, int table, const language_value indices[2])
{
    core_code *code = t->checker.code;
    const int params = t->syntax->unit->model->tables[table].params;
    const core_ref columns = read_param(t, params + CORE_TABLE_COLUMNS);
    core_ref is_inside, has_column;
    core_ref place =
        lower_index(t, indices[0], read_param(t, params + CORE_TABLE_ROWS), &is_inside);
    if (t->syntax->unit->model->tables[table].axes == 2) {
        const core_ref column = lower_index(t, indices[1], columns, &has_column);
        place = core_code_apply(code, CORE_ADD, core_code_apply(code, CORE_MUL, place, columns, 0),
                                column, 0);
        is_inside = core_code_apply(code, CORE_AND, is_inside, has_column, 0);
    }
    place = core_code_apply(code, CORE_SELECT, is_inside, place, exact(t, 0));
    place = core_code_apply(code, CORE_ADD, read_param(t, params + CORE_TABLE_START), place, 0);
    const core_ref value =
        core_code_add(code, (core_node){CORE_LOOKUP, t->checker.compute, {place}});
    return language_flush(&t->checker,
                          core_code_apply(code, CORE_SELECT, is_inside, value,
                                          core_code_integer(code, t->checker.compute, 0)));
}

/* ---- Terms and statements ---- */

bool language_lower_term(const language_terms *t, const language_term *term,
                         language_value *operands)
{
    if (term->op == LANGUAGE_TABLE) {
        *operands = (language_value){lower_lookup(t, term->index, operands)};
        return true;
    }
    if (language_arity(term->op))
        return language_apply(&t->checker, term->op, operands) ||
               language_fail_at(t->syntax, term->word.text,
                                "'%s' works on the bits of integers, but is given a real number",
                                language_printable(term->word).text);
    core_ref leaf;
    if (!lower_leaf(t, term, &leaf)) return false;
    *operands = (language_value){language_flush(&t->checker, leaf)};
    return true;
}

core_ref language_outside_term(const language_terms *t, const language_term *read, core_edge side,
                               const core_ref cell[CORE_MAX_AXES], core_type type)
{
    language_checker checker = t->checker;
    if (!side.formula) {
        const double fixed = core_value_of(checker.compute, side.outside);
        return language_flush(&checker, core_code_real(checker.code, type, fixed));
    }
    checker.compute = type;
    const core_ref value = language_to_store(
        &checker, (language_value){language_outside_value(t->syntax, side, cell, checker.code)});
    return read->op == LANGUAGE_STATEMENT &&
                   language_is_temporary(&t->syntax->statements[read->index])
               ? value
               : language_stored(&checker, t->syntax->unit->model->type, value);
}

/* A reduction of integers is exact, and any other has the model's real type. */
static core_ref convert_for_param(const language_terms *t, const language_statement *statement,
                                  language_value value)
{
    core_param *param = &t->syntax->unit->model->params[statement->param];
    const bool is_real = core_is_real(t->syntax->unit->model->type) ||
                         core_is_real(core_code_type(t->checker.code, value.ref));
    if (statement->store != CORE_TO_SCALAR) param->type = is_real ? t->checker.real : CORE_INT64;
    language_checker checker = t->checker;
    checker.compute = param->type;
    return language_to_store(&checker, value);
}

core_ref language_end_terms(const language_terms *t, const language_statement *statement,
                            language_value *value)
{
    const core_model *model = t->syntax->unit->model;
    *value = language_materialise(&t->checker, *value);
    if (language_is_temporary(statement)) return value->ref;
    if (statement->array == CORE_NONE) {
        *value = (language_value){convert_for_param(t, statement, *value)};
        return value->ref;
    }
    const core_ref ref = language_to_store(&t->checker, *value);
    const core_ref stored =
        language_stored(&t->checker, core_array_type(model, statement->array), ref);
    const bool has_own_type = model->arrays[statement->array].own_type;
    *value = (language_value){has_own_type ? language_flush(&t->checker, stored) : stored};
    /* The store converts too, but the check for NaN must see the value that it leaves. */
    return has_own_type ? stored : ref;
}
