#include "compiler/language/names.h"

#include <math.h>
#include <string.h>

#include "compiler/language/builtins.h"
#include "compiler/language/lexer.h"
#include "compiler/language/operators.h"

enum { BUILT_IN_SIZE = 3, BUILT_IN_TIME = 6 };
static const char *const built_in[] = {"x", "y", "z", "nx", "ny", "nz", "t", "pi", NULL};

/* ---- Other languages' words ---- */

const char *language_keyword_hint(language_word word)
{
    static const language_tip list[] = {
        {" if else elif then switch ", "choose a value with condition ? a : b"},
        {" for while do ", "the update is applied to every cell, so read others at offsets such as "
                           "u[1,0]; to iterate, use a 'repeat' pass"},
        {" function lambda return ",
         "define a function with a statement such as def square(a) = a*a;"},
        {" and ", "write &&"},
        {" or ", "write ||"},
        {" not ", "write !"},
        {0}};
    return language_tip_on(word, list);
}

bool language_refuse_keyword(const language_syntax *syntax, language_word word)
{
    return language_fail_at(syntax, word.text, "the language has no '%s'; %s",
                            language_printable(word).text, language_keyword_hint(word));
}

/* ---- Lookup ---- */

void language_consider_arrays(language_suggestion *suggestion, const core_model *model, int count)
{
    for (int i = 0; i < count; i++)
        language_consider(suggestion, language_word_of(model->arrays[i].name));
}

void language_consider_params(language_suggestion *suggestion, const core_model *model)
{
    for (int i = 0; i < model->param_count; i++)
        language_consider(suggestion, language_word_of(model->params[i].name));
}

int language_find_statement(const language_syntax *syntax, language_word name)
{
    for (size_t i = syntax->first_visible; i < syntax->statement_count; i++)
        if (!syntax->statements[i].is_hidden &&
            language_words_equal(syntax->statements[i].name, name))
            return (int)i;
    return CORE_NONE;
}

bool language_is_known(const language_syntax *syntax, const core_model *model, language_word name)
{
    return language_find_statement(syntax, name) != CORE_NONE ||
           language_find_param(model, name) != CORE_NONE ||
           language_find_array(model, name) != CORE_NONE || language_find(name, built_in) >= 0 ||
           language_find(name, language_function_names) >= 0;
}

bool language_is_primed(language_word name)
{
    return name.text[name.length - 1] == '\'';
}

static language_word unprimed(language_word name)
{
    return (language_word){name.text, name.length - 1};
}

static bool is_assigned_later(language_word name)
{
    for (language_token token = language_lex(name.text + name.length);
         token.kind != LANGUAGE_TOKEN_END && token.kind != LANGUAGE_TOKEN_OPEN_COMMENT;) {
        const language_token next = language_lex(language_token_end(token));
        if (language_words_equal(token.word, name) && language_word_is(next.word, "=")) return true;
        token = next;
    }
    return false;
}

/* Sets the statement's `array` to a field, or its `param` to a scalar. */
static bool resolve_state(const language_syntax *syntax, const core_model *model,
                          language_word name, language_statement *statement)
{
    statement->array = language_find_array(model, name);
    statement->param = language_find_param(model, name);
    if (statement->param != CORE_NONE)
        return model->params[statement->param].is_scalar ||
               language_fail_at(
                   syntax, name.text,
                   "'%s' is a parameter, so it has no next state; declare it under 'scalars'",
                   language_printable(name).text);
    if (statement->array >= model->field_count)
        return language_fail_at(syntax, name.text, "'%s' is a constant, so it has no next state",
                                language_printable(name).text);
    if (statement->array != CORE_NONE) return true;
    language_suggestion suggestion = {name};
    language_consider_arrays(&suggestion, model, model->field_count);
    for (int i = 0; i < model->param_count; i++)
        if (model->params[i].is_scalar)
            language_consider(&suggestion, language_word_of(model->params[i].name));
    return language_fail_at(
        syntax, name.text, "unknown field '%s'%s", language_printable(name).text,
        language_hint(&suggestion, "; declare it under 'fields' or 'scalars'").text);
}

static bool refuse_name(const language_syntax *syntax, const core_model *model, language_word name)
{
    const base_str shown = language_printable(name);
    if (language_is_primed(name)) {
        if (!resolve_state(syntax, model, unprimed(name), &(language_statement){0})) return false;
        return language_fail_at(syntax, name.text, "%s can be read only %s", shown.text,
                                syntax->kind == LANGUAGE_UPDATE ? "after the line that sets it"
                                                                : "in the update");
    }
    if (is_assigned_later(name))
        return language_fail_at(syntax, name.text, "'%s' is used before the line that sets it",
                                shown.text);
    if (language_find(name, language_function_names) >= 0)
        return language_fail_at(syntax, name.text, "'%s' is a function, so it needs ( ) after it",
                                shown.text);
    if (language_keyword_hint(name)) return language_refuse_keyword(syntax, name);
    if (strstr(name.text, ".npy") && syntax->kind == LANGUAGE_INIT)
        return language_fail_at(
            syntax, name.text,
            "an init is an expression; to load an array, write {file: NAME.npy}");
    language_suggestion suggestion = {name};
    for (size_t i = syntax->first_visible; i < syntax->statement_count; i++)
        if (!syntax->statements[i].is_hidden)
            language_consider(&suggestion, syntax->statements[i].name);
    language_consider_params(&suggestion, model);
    language_consider_arrays(&suggestion, model, model->array_count);
    for (int i = 0; i < model->table_count; i++)
        language_consider(&suggestion, language_word_of(model->tables[i].name));
    language_consider_all(&suggestion, built_in);
    return language_fail_at(syntax, name.text, "unknown name '%s'%s", shown.text,
                            language_hint(&suggestion, "").text);
}

static bool has_started(const core_model *model, int array, int starting)
{
    for (int n = 0; core_start_order(model, n) != starting; n++)
        if (core_start_order(model, n) == array) return true;
    return false;
}

static void resolve_built_in(int which, language_term *term)
{
    term->op = LANGUAGE_NUMBER;
    if (which < BUILT_IN_SIZE) {
        term->op = LANGUAGE_COORD;
        term->index = which;
    } else if (which < BUILT_IN_TIME) {
        term->op = LANGUAGE_SIZE;
        term->index = which - BUILT_IN_SIZE;
    } else if (which == BUILT_IN_TIME) {
        term->op = LANGUAGE_TIME;
    } else {
        term->number = (language_number){.real = M_PI};
    }
}

/* False if the word is none of hx, hy and hz. The spacing is derived after the parameters, so they
 * cannot read it. */
static bool resolve_spacing(const language_syntax *syntax, language_term *term)
{
    static const char *const names[] = {"hx", "hy", "hz", NULL};
    const language_unit *unit = syntax->unit;
    const int axis = language_find(term->word, names);
    if (axis < 0 || !unit->order) return false;
    *term = unit->has_spacing && axis < unit->model->axes
                ? (language_term){LANGUAGE_PARAM, term->word, *unit->spacing[axis].powers}
                : (language_term){LANGUAGE_NUMBER, term->word, .number.real = 1};
    return true;
}

bool language_resolve_name(const language_syntax *syntax, const core_model *model,
                           language_term *term)
{
    const language_word name = term->word;
    term->op = LANGUAGE_STATEMENT;
    term->index = language_find_statement(syntax, name);
    if (term->index != CORE_NONE) return true;
    term->op = LANGUAGE_PARAM;
    term->index = language_find_param(model, name);
    if (term->index != CORE_NONE)
        return syntax->kind != LANGUAGE_FORMULA || term->index < syntax->index ||
               language_fail_at(syntax, name.text,
                                "'%s' has no value yet: the parameters start first and then the "
                                "scalars, each in the written order",
                                language_printable(name).text);
    term->op = LANGUAGE_ARRAY;
    term->index = language_find_array(model, name);
    if (term->index != CORE_NONE)
        return syntax->kind != LANGUAGE_INIT || has_started(model, term->index, syntax->index) ||
               language_fail_at(syntax, name.text,
                                "'%s' has no value yet: the constants start first and then the "
                                "fields, each in the written order",
                                language_printable(name).text);
    term->op = LANGUAGE_TABLE;
    term->index = language_find_table(model, name);
    if (term->index != CORE_NONE) return true;
    if (syntax->kind == LANGUAGE_AT_POINTS && language_word_is(name, "i")) {
        *term = (language_term){LANGUAGE_PARAM, name, syntax->index};
        return true;
    }
    const int which = language_find(name, built_in);
    if (which < 0) return resolve_spacing(syntax, term) || refuse_name(syntax, model, name);
    resolve_built_in(which, term);
    return true;
}

/* A well-known function that the language lacks gets advice, not a spelling suggestion. */
static bool refuse_function(const language_syntax *syntax, language_word name)
{
    if (language_keyword_hint(name)) return language_refuse_keyword(syntax, name);
    const char *instead = language_function_hint(name);
    const language_word typed = instead ? language_word_of("") : name;
    language_suggestion suggestion = {typed};
    language_consider_all(&suggestion, language_operator_names);
    language_consider(&suggestion, language_word_of("convolve"));
    for (int i = 0; i < syntax->unit->definition_count; i++)
        if (!language_words_equal(name, syntax->unit->definitions[i].name))
            language_consider(&suggestion, syntax->unit->definitions[i].name);
    language_consider_all(&suggestion, language_function_names);
    const language_advice all = language_choices(typed, language_function_names);
    return language_fail_at(syntax, name.text, "unknown function '%s'%s%s",
                            language_printable(name).text, instead && *instead ? "; " : "",
                            instead && *instead    ? instead
                            : suggestion.best.text ? language_hint(&suggestion, "").text
                                                   : all.text);
}

bool language_resolve_function(const language_syntax *syntax, language_term *term)
{
    const int found = language_find(term->word, language_function_names);
    if (found < 0) return refuse_function(syntax, term->word);
    term->op = language_function_ops[found];
    return true;
}

bool language_resolve_target(const language_syntax *syntax, const core_model *model,
                             language_statement *statement)
{
    const language_word name = statement->name;
    const base_str shown = language_printable(name);
    if (language_find_statement(syntax, name) != CORE_NONE)
        return language_fail_at(syntax, name.text, "%s is set twice; a name is set only once",
                                shown.text);
    if (language_is_primed(name) && syntax->kind == LANGUAGE_RATES)
        return language_fail_at(
            syntax, name.text,
            "'integrate' takes rates, as in d%s/dt = ...; set %s in a pass of its own",
            language_printable(unprimed(name)).text, shown.text);
    if (language_is_primed(name)) return resolve_state(syntax, model, unprimed(name), statement);
    if (name.length >= CORE_NAME_SIZE && !syntax->source->is_stored)
        return language_fail_at(syntax, name.text, "a name can have at most %d characters",
                                CORE_NAME_SIZE - 1);
    if (language_find_table(model, name) != CORE_NONE)
        return language_fail_at(syntax, name.text, "'%s' is a table, so the update cannot set it",
                                shown.text);
    const int array = language_find_array(model, name);
    const int param = language_find_param(model, name);
    if (param == CORE_NONE ? array != CORE_NONE && array < model->field_count
                           : model->params[param].is_scalar)
        return language_fail_at(syntax, name.text,
                                "'%s' is the %s's old state; write %s' to set the next one",
                                shown.text, param == CORE_NONE ? "field" : "scalar", shown.text);
    if (array != CORE_NONE || param != CORE_NONE)
        return language_fail_at(syntax, name.text, "'%s' is a %s, so the update cannot set it",
                                shown.text, array == CORE_NONE ? "parameter" : "constant");
    return true;
}

bool language_resolve_rate(const language_syntax *syntax, const core_model *model,
                           language_statement *statement)
{
    const language_word name = {statement->name.text + 1, statement->name.length - 1};
    if (syntax->kind != LANGUAGE_RATES)
        return language_fail_at(
            syntax, statement->name.text,
            "a rate belongs in a pass such as {integrate: TEXT, method: rk4, dt: 0.1}");
    statement->is_hidden = true;
    if (!resolve_state(syntax, model, name, statement)) return false;
    for (const language_statement *s = syntax->statements;
         s && s < syntax->statements + syntax->statement_count; s++)
        if (s->is_rate && s->array == statement->array && s->param == statement->param)
            return language_fail_at(syntax, statement->name.text, "d%s/dt is set twice",
                                    language_printable(name).text);
    return (statement->param == CORE_NONE
                ? core_is_real(model->type) &&
                      core_is_real(core_array_type(model, statement->array))
                : core_is_real(model->params[statement->param].type)) ||
           language_fail_at(syntax, name.text, "'%s' is an integer, so it cannot be integrated",
                            language_printable(name).text);
}
