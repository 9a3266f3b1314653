#include "compiler/language/names.h"

#include <math.h>
#include <string.h>

#include "compiler/language/lexer.h"

enum { BUILT_IN_SIZE = 3, BUILT_IN_TIME = 6 };
static const char *const built_in[] = {"x", "y", "z", "nx", "ny", "nz", "t", "pi", NULL};

static const char *const function_names[] = {"abs", "min", "max", "clamp", "floor", "sqrt",   "exp",
                                             "log", "sin", "cos", "tanh",  "pow",   "random", NULL};
static const language_op function_ops[] = {
    LANGUAGE_ABS,  LANGUAGE_MIN, LANGUAGE_MAX,   LANGUAGE_CLAMP, LANGUAGE_FLOOR,
    LANGUAGE_SQRT, LANGUAGE_EXP, LANGUAGE_LOG,   LANGUAGE_SIN,   LANGUAGE_COS,
    LANGUAGE_TANH, LANGUAGE_POW, LANGUAGE_RANDOM};

/* ---- Other languages' words ---- */

typedef struct {
    const char *words; /* each between blanks */
    const char *instead;
} advice;

static const char *advice_on(language_word word, const advice *list)
{
    const base_str sought = base_strf(" %.*s ", (int)word.length, word.text);
    for (; list->words; list++)
        if (strstr(list->words, sought.text)) return list->instead;
    return NULL;
}

const char *language_keyword_hint(language_word word)
{
    static const advice list[] = {
        {" if else elif then switch ", "choose a value with condition ? a : b"},
        {" for while do ", "the update is applied to every cell, so write out any other loop, with "
                           "offsets such as u[1,0]"},
        {" def function lambda return ",
         "name a value with a temporary, as in f = u*u; and read it at other cells, as in f[1,0]"},
        {" and ", "write &&"},
        {" or ", "write ||"},
        {" not ", "write !"},
        {0}};
    return advice_on(word, list);
}

bool language_refuse_keyword(const language_syntax *syntax, language_word word)
{
    return language_fail_at(syntax, word.text, "the language has no '%s'; %s",
                            language_printable(word).text, language_keyword_hint(word));
}

static const char *function_hint(language_word word)
{
    static const advice list[] = {{" tan ", "write sin(a)/cos(a)"},
                                  {" sinh ", "write (exp(a) - exp(-a))/2"},
                                  {" cosh ", "write (exp(a) + exp(-a))/2"},
                                  {" ceil ", "write -floor(-a)"},
                                  {" round rint ", "write floor(a + 0.5)"},
                                  {" sign sgn ", "write (a > 0) - (a < 0)"},
                                  {" hypot ", "write sqrt(a*a + b*b)"},
                                  {" ln ", "write log(a)"},
                                  {" log2 log10 ", "write log(a)/log(base)"},
                                  {" exp2 power ", "write pow(a, b)"},
                                  {" mod fmod ", "write a % b"},
                                  {" where select ", "write condition ? a : b"},
                                  {" minimum maximum clip ", "write min, max or clamp"},
                                  {" atan atan2 asin acos atanh asinh acosh arctan arctan2 arcsin "
                                   "arccos sinc cot erf cbrt expm1 log1p randn ",
                                   ""},
                                  {0}};
    return advice_on(word, list);
}

/* ---- Lookup ---- */

int language_find_array(const core_model *model, language_word name)
{
    for (int i = 0; i < model->array_count; i++)
        if (language_word_is(name, model->arrays[i].name)) return i;
    return CORE_NONE;
}

int language_find_param(const core_model *model, language_word name)
{
    for (int i = 0; i < model->param_count; i++)
        if (language_word_is(name, model->params[i].name)) return i;
    return CORE_NONE;
}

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

static bool are_same(language_word a, language_word b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

int language_find_statement(const language_syntax *syntax, language_word name)
{
    for (size_t i = 0; i < syntax->statement_count; i++)
        if (are_same(syntax->statements[i].name, name)) return (int)i;
    return CORE_NONE;
}

bool language_is_known(const language_syntax *syntax, const core_model *model, language_word name)
{
    return language_find_statement(syntax, name) != CORE_NONE ||
           language_find_param(model, name) != CORE_NONE ||
           language_find_array(model, name) != CORE_NONE || language_find(name, built_in) >= 0 ||
           language_find(name, function_names) >= 0;
}

static bool is_primed(language_word name)
{
    return name.text[name.length - 1] == '\'';
}

static bool is_assigned_later(language_word name)
{
    for (language_token token = language_lex(name.text + name.length);
         token.kind != LANGUAGE_TOKEN_END && token.kind != LANGUAGE_TOKEN_OPEN_COMMENT;) {
        const language_token next = language_lex(language_token_end(token));
        if (are_same(token.word, name) && language_word_is(next.word, "=")) return true;
        token = next;
    }
    return false;
}

static bool resolve_field(const language_syntax *syntax, const core_model *model,
                          language_word primed, int *field)
{
    const language_word name = {primed.text, primed.length - 1};
    *field = language_find_array(model, name);
    if (*field >= model->field_count)
        return language_fail_at(syntax, name.text, "'%s' is a constant, so it has no next state",
                                language_printable(name).text);
    if (*field != CORE_NONE) return true;
    language_suggestion suggestion = {name};
    language_consider_arrays(&suggestion, model, model->field_count);
    return language_fail_at(syntax, name.text, "unknown field '%s'%s",
                            language_printable(name).text,
                            language_hint(&suggestion, "; declare it under 'fields'").text);
}

static bool refuse_name(const language_syntax *syntax, const core_model *model, language_word name)
{
    const base_str shown = language_printable(name);
    if (is_primed(name)) {
        int field;
        if (!resolve_field(syntax, model, name, &field)) return false;
        return language_fail_at(syntax, name.text, "%s can be read only %s", shown.text,
                                syntax->init_array == CORE_NONE ? "after the line that sets it"
                                                                : "in the update");
    }
    if (is_assigned_later(name))
        return language_fail_at(syntax, name.text, "'%s' is used before the line that sets it",
                                shown.text);
    if (language_find(name, function_names) >= 0)
        return language_fail_at(syntax, name.text, "'%s' is a function, so it needs ( ) after it",
                                shown.text);
    if (language_keyword_hint(name)) return language_refuse_keyword(syntax, name);
    if (strstr(name.text, ".npy") && syntax->init_array != CORE_NONE)
        return language_fail_at(
            syntax, name.text,
            "an init is an expression; to load an array, write {file: NAME.npy}");
    language_suggestion suggestion = {name};
    for (size_t i = 0; i < syntax->statement_count; i++)
        language_consider(&suggestion, syntax->statements[i].name);
    language_consider_params(&suggestion, model);
    language_consider_arrays(&suggestion, model, model->array_count);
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

bool language_resolve_name(const language_syntax *syntax, const core_model *model,
                           language_term *term)
{
    const language_word name = term->word;
    term->op = LANGUAGE_STATEMENT;
    term->index = language_find_statement(syntax, name);
    if (term->index != CORE_NONE) return true;
    term->op = LANGUAGE_PARAM;
    term->index = language_find_param(model, name);
    if (term->index != CORE_NONE) return true;
    term->op = LANGUAGE_ARRAY;
    term->index = language_find_array(model, name);
    if (term->index != CORE_NONE)
        return syntax->init_array == CORE_NONE ||
               has_started(model, term->index, syntax->init_array) ||
               language_fail_at(syntax, name.text,
                                "'%s' has no value yet: the constants start first and then the "
                                "fields, each in the written order",
                                language_printable(name).text);
    const int which = language_find(name, built_in);
    if (which < 0) return refuse_name(syntax, model, name);
    resolve_built_in(which, term);
    return true;
}

/* A well-known function that the language lacks gets advice, not a spelling suggestion. */
static bool refuse_function(const language_syntax *syntax, language_word name)
{
    if (language_keyword_hint(name)) return language_refuse_keyword(syntax, name);
    const char *instead = function_hint(name);
    const language_word typed = instead ? language_word_of("") : name;
    return language_fail_at(syntax, name.text, "unknown function '%s'%s%s",
                            language_printable(name).text, instead && *instead ? "; " : "",
                            instead && *instead ? instead
                                                : language_choices(typed, function_names).text);
}

bool language_resolve_function(const language_syntax *syntax, language_term *term)
{
    const int found = language_find(term->word, function_names);
    if (found < 0) return refuse_function(syntax, term->word);
    term->op = function_ops[found];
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
    if (is_primed(name)) return resolve_field(syntax, model, name, &statement->array);
    statement->array = CORE_NONE;
    if (name.length >= CORE_NAME_SIZE && !syntax->source->is_stored)
        return language_fail_at(syntax, name.text, "a name can have at most %d characters",
                                CORE_NAME_SIZE - 1);
    const int array = language_find_array(model, name);
    if (array != CORE_NONE && array < model->field_count)
        return language_fail_at(syntax, name.text,
                                "'%s' is the field's old state; write %s' to set the next one",
                                shown.text, shown.text);
    if (array != CORE_NONE || language_find_param(model, name) != CORE_NONE)
        return language_fail_at(syntax, name.text, "'%s' is a %s, so the update cannot set it",
                                shown.text, array == CORE_NONE ? "parameter" : "constant");
    return true;
}
