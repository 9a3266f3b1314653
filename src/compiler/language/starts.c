#include "compiler/language/starts.h"

#include <stdlib.h>

#include "compiler/language/lower.h"
#include "compiler/language/statements.h"

static bool check_reads_no_cell(const language_syntax *syntax, const char *rule)
{
    for (const language_term *t = syntax->terms; t < syntax->terms + syntax->term_count; t++)
        if (t->op == LANGUAGE_ARRAY || language_is_random(t->op))
            return language_fail_at(syntax, t->word.text, "%s, but not '%s'", rule,
                                    language_printable(t->word).text);
    return true;
}

static bool check_formula(const language_syntax *syntax)
{
    if (syntax->kind == LANGUAGE_OUTSIDE)
        return check_reads_no_cell(syntax,
                                   "a boundary may use x, y, z, t, parameters, scalars and tables");
    if (syntax->is_weight)
        return check_reads_no_cell(syntax, "weights may use x, y, z, r and parameters");
    const language_word per_cell = syntax->statements[syntax->statement_count - 1].per_cell;
    return syntax->kind != LANGUAGE_FORMULA || !per_cell.text ||
           language_fail_at(syntax, per_cell.text,
                            "'%s' differs from cell to cell, but one number is needed here; an "
                            "array goes under 'constants'",
                            language_printable(per_cell).text);
}

/* Lowers the syntax's open terms if it `is_parsed`, and frees it. */
static bool finish(language_syntax syntax, bool is_parsed, const language_walls *walls,
                   core_ref *value)
{
    language_statement statement = language_temporary((language_word){syntax.item->text, 0}, true);
    if (syntax.kind == LANGUAGE_INIT) statement.array = syntax.index;
    bool ok = is_parsed && language_end_statement(&syntax, statement, 0) && check_formula(&syntax);
    /* A function's arguments are statements too, and are computed off the grid. */
    language_walls own = {0};
    core_ref *roots = calloc(syntax.statement_count + 1, sizeof *roots);
    ok = ok && (roots || base_out_of_memory(syntax.source->err)) &&
         language_find_walls(&syntax, &own);
    own.wraps_past_walls = walls->wraps_past_walls;
    ok = ok && language_lower(&syntax, &own, roots);
    if (ok) *value = roots[syntax.statement_count - 1];
    free(own.of);
    free(roots);
    language_syntax_free(&syntax);
    return ok;
}

/* Compiles the syntax's item, which is one expression. */
static bool compile(language_syntax syntax, const language_walls *walls, core_ref *value)
{
    const bool is_parsed = language_parse_item(&syntax, syntax.item);
    return finish(syntax, is_parsed, walls, value);
}

bool language_compile_boundary(language_unit *unit, core_edge edges[CORE_MAX_AXES][2])
{
    const language_source option = {"params->boundary", .err = unit->source->err};
    const language_item given = {LANGUAGE_SCALAR, .text = unit->boundary_option};
    for (int side = 0; side < 2 * CORE_MAX_AXES; side++) {
        core_edge *edge = &edges[side / 2][side % 2];
        if (!edge->formula) continue;
        const bool is_given = given.text && language_item_holds(&given, edge->formula);
        language_syntax syntax = {unit, is_given ? &option : unit->source,
                                  is_given ? &given : unit->root, LANGUAGE_OUTSIDE};
        const bool is_parsed =
            language_parse_word(&syntax, (language_word){edge->formula, edge->formula_length});
        core_ref value;
        if (!finish(syntax, is_parsed, &(language_walls){0}, &value)) return false;
        edge->outside = (core_bits)value;
    }
    return true;
}

bool language_compile_inits(language_unit *unit, const language_walls *walls)
{
    for (int i = 0; i < unit->model->array_count; i++)
        if (unit->inits[i] &&
            !compile((language_syntax){unit, unit->source, unit->inits[i], LANGUAGE_INIT, i}, walls,
                     &unit->model->arrays[i].init))
            return false;
    return true;
}

/* It may read the parameters, but not the scalars. */
static language_syntax formula_of(language_unit *unit, const language_item *item)
{
    const core_model *model = unit->model;
    int params = 0;
    while (params < model->param_count && !model->params[params].is_scalar) params++;
    return (language_syntax){unit, unit->source, item, LANGUAGE_FORMULA, params};
}

bool language_compile_formula(language_unit *unit, const language_item *formula, core_ref *value)
{
    return compile(formula_of(unit, formula), &(language_walls){0}, value);
}

/* Adds the temporary r = sqrt(x*x + y*y + z*z). */
static bool add_length(language_syntax *syntax)
{
    const language_word r = language_word_of("r");
    const int param = language_find_param(syntax->unit->model, r);
    if (param != CORE_NONE && param < syntax->index) return true;
    for (int axis = 0; axis < CORE_MAX_AXES; axis++) {
        for (int i = 0; i < 2; i++)
            if (!language_add_term(syntax, (language_term){LANGUAGE_COORD, r, axis})) return false;
        if (!language_add_op(syntax, LANGUAGE_MUL, r) ||
            (axis && !language_add_op(syntax, LANGUAGE_ADD, r)))
            return false;
    }
    return language_add_op(syntax, LANGUAGE_SQRT, r) &&
           language_end_statement(syntax, language_temporary(r, false), 0);
}

bool language_compile_weight(language_unit *unit, const language_item *formula, core_ref *value)
{
    language_syntax syntax = formula_of(unit, formula);
    syntax.is_weight = true;
    const bool is_parsed = add_length(&syntax) && language_parse_item(&syntax, formula);
    return finish(syntax, is_parsed, &(language_walls){0}, value);
}

/* It may read the first `params` parameters. */
static bool derive(language_unit *unit, const language_item *formula, int params, core_param *param)
{
    core_code *code = &unit->model->code;
    core_ref value;
    if (!compile((language_syntax){unit, unit->source, formula, LANGUAGE_FORMULA, params},
                 &(language_walls){0}, &value))
        return false;
    const core_type found = core_code_type(code, value);
    if (param->type == CORE_BOOL) param->type = core_is_real(found) ? found : CORE_INT32;
    param->formula = found == param->type
                         ? value
                         : core_code_add(code, (core_node){CORE_CONVERT, param->type, {value}});
    param->is_derived = true;
    return true;
}

bool language_compile_param(language_unit *unit, int param, const language_item *formula)
{
    return derive(unit, formula, param, &unit->model->params[param]);
}

/* ---- Spacing ---- */

/* Derivatives multiply by 1/h and 1/h^2, since a division at every cell would be slow. */
static bool add_spacing(language_unit *unit, const language_item *item, int params,
                        language_spacing *spacing)
{
    core_model *model = unit->model;
    const core_type real = language_real_type(model);
    int *powers = spacing->powers;
    for (int i = 0; i < 3; i++)
        if (!language_add_hidden(unit, item->place, real, &powers[i])) return false;
    if (!derive(unit, item, params, &model->params[*powers])) return false;
    const core_ref h = language_read_param(model, *powers),
                   one = core_code_real(&model->code, real, 1);
    const core_ref divisors[] = {h, core_code_apply(&model->code, CORE_MUL, h, h, 0)};
    for (int i = 1; i < 3; i++) {
        model->params[powers[i]].formula =
            core_code_apply(&model->code, CORE_DIV, one, divisors[i - 1], 0);
        model->params[powers[i]].is_derived = true;
    }
    return true;
}

static bool read_spacing(language_unit *unit, const language_item *item, int params)
{
    core_model *model = unit->model;
    const bool is_list = item->shape == LANGUAGE_LIST;
    if (is_list && item->count != model->axes)
        return language_fail(unit->source, item->place,
                             "a spacing is one number, or one for each of the %d axes",
                             model->axes);
    if (is_list) item = item->first;
    for (int axis = 0; axis < model->axes; axis++) {
        if (axis && is_list) item = item->next;
        if (axis && !is_list)
            unit->spacing[axis] = unit->spacing[0];
        else if (!add_spacing(unit, item, params, &unit->spacing[axis]))
            return false;
        model->spacing_formula[axis] = model->params[*unit->spacing[axis].powers].formula;
    }
    unit->has_spacing = true;
    return true;
}

bool language_compile_spacing(language_unit *unit, const language_item *spacing,
                              const language_item *order, int params)
{
    static const char *const orders[] = {"2", "4", "6", "8", "10", "12", "14", "16", NULL};
    const int found = order ? language_find(language_item_word(order), orders) : 0;
    if (found < 0)
        return language_fail(unit->source, order->place,
                             "the order is an even number from 2 to 16");
    if (spacing && !read_spacing(unit, spacing, params)) return false;
    unit->order = 2 * (found + 1);
    return true;
}
