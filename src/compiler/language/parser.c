/* C's expressions, by precedence climbing. */
#include "compiler/language/parser.h"

#include "base/numbers.h"
#include "compiler/language/convolve.h"
#include "compiler/language/diagnostics.h"
#include "compiler/language/names.h"
#include "compiler/language/operators.h"

typedef struct {
    const char *symbol;
    language_op op;
    int precedence;
} operation;

enum { LOWEST = 1, PREFIX = 11 };

static const operation operations[] = {
    {"||", LANGUAGE_OR, LOWEST},
    {"&&", LANGUAGE_AND, 2},
    {"|", LANGUAGE_BIT_OR, 3},
    {"^", LANGUAGE_BIT_XOR, 4},
    {"&", LANGUAGE_BIT_AND, 5},
    {"==", LANGUAGE_EQUAL, 6},
    {"!=", LANGUAGE_NOT_EQUAL, 6},
    {"<", LANGUAGE_LESS, 7},
    {"<=", LANGUAGE_LESS_EQUAL, 7},
    {">", LANGUAGE_GREATER, 7},
    {">=", LANGUAGE_GREATER_EQUAL, 7},
    {"<<", LANGUAGE_SHIFT_LEFT, 8},
    {">>", LANGUAGE_SHIFT_RIGHT, 8},
    {"+", LANGUAGE_ADD, 9},
    {"-", LANGUAGE_SUB, 9},
    {"*", LANGUAGE_MUL, 10},
    {"/", LANGUAGE_DIV, 10},
    {"%", LANGUAGE_REM, 10},
    {"+", LANGUAGE_PLUS, PREFIX},
    {"-", LANGUAGE_MINUS, PREFIX},
    {"!", LANGUAGE_NOT, PREFIX},
    {"~", LANGUAGE_COMPLEMENT, PREFIX},
};

language_word language_advance(language_parser *p)
{
    const language_word passed = p->token.word;
    p->last_end = language_token_end(p->token);
    p->token = language_lex(p->last_end);
    return passed;
}

bool language_is_at(const language_parser *p, const char *symbol)
{
    return language_word_is(p->token.word, symbol);
}

bool language_accept(language_parser *p, const char *symbol)
{
    if (!language_is_at(p, symbol)) return false;
    language_advance(p);
    return true;
}

static const operation *peek_operation(const language_parser *p, int lowest, int highest)
{
    for (const operation *o = operations; o < operations + BASE_COUNT(operations); o++)
        if (o->precedence >= lowest && o->precedence <= highest && language_is_at(p, o->symbol))
            return o;
    return NULL;
}

bool language_refuse_token(const language_parser *p, const char *expected)
{
    const char *at = p->token.word.text;
    if (p->token.kind == LANGUAGE_TOKEN_END)
        return language_fail_at(p->syntax, p->last_end, "expected %s, but the %s ends here",
                                expected, language_text_name(p->syntax));
    if (p->token.kind == LANGUAGE_TOKEN_OPEN_COMMENT)
        return language_fail_at(p->syntax, at, "this comment has no */ to end it");
    if (*at < ' ' || *at > '~')
        return language_fail_at(p->syntax, at,
                                "expected %s, not this character; outside comments, "
                                "expressions are plain ASCII",
                                expected);
    if (language_keyword_hint(p->token.word))
        return language_refuse_keyword(p->syntax, p->token.word);
    if (language_is_at(p, "**"))
        return language_fail_at(p->syntax, at, "there is no '**'; write pow(a, b), or a*a");
    return language_fail_at(p->syntax, at, "expected %s, not '%s'%s", expected,
                            language_printable(p->token.word).text,
                            language_is_at(p, "=") ? "; to compare, write '=='" : "");
}

bool language_expect(language_parser *p, const char *symbol)
{
    return language_accept(p, symbol) || language_refuse_token(p, base_strf("'%s'", symbol).text);
}

static bool parse_number(language_parser *p)
{
    language_term term = {LANGUAGE_NUMBER, language_advance(p)};
    if (!language_parse_number(term.word, &term.number))
        return language_fail_at(p->syntax, term.word.text, "'%s' is not a number",
                                language_printable(term.word).text);
    return language_add_term(p->syntax, term);
}

static bool parse_distance(language_parser *p, int32_t *distance)
{
    const char *start = p->token.word.text;
    const bool is_negative = language_accept(p, "-");
    if (!is_negative) language_accept(p, "+");
    language_number number;
    if (!language_parse_number(p->token.word, &number) || !number.is_whole)
        return language_refuse_token(p,
                                     "an offset from the cell, which is a whole number such as -1");
    if (number.whole > CORE_MAX_RADIUS)
        return language_fail_at(p->syntax, start, "an offset can be at most %d cells",
                                CORE_MAX_RADIUS);
    *distance = (int32_t)(is_negative ? -number.whole : number.whole);
    language_advance(p);
    return true;
}

static bool parse_offset(language_parser *p, language_term *term)
{
    static const char *const examples[] = {"[1]", "[1,0]", "[1,0,0]"};
    const char *bracket = language_advance(p).text;
    const base_str name = language_printable(term->word);
    if (term->op != LANGUAGE_ARRAY && term->op != LANGUAGE_STATEMENT)
        return language_fail_at(p->syntax, bracket,
                                "'%s' takes no offset; only fields, constants and temporaries do",
                                name.text);
    int count = 0;
    do {
        int32_t distance = 0;
        if (!parse_distance(p, &distance)) return false;
        term->offset[count++ % CORE_MAX_AXES] += distance;
    } while (language_accept(p, ","));
    if (!language_accept(p, "]")) return language_refuse_token(p, "',' or ']'");
    const int axes = p->model->axes;
    return count == axes ||
           language_fail_at(p->syntax, bracket,
                            "this offset has %d %s, but the model has %d, as in %s%s", count,
                            count == 1 ? "axis" : "axes", axes, name.text, examples[axes - 1]);
}

/* ---- Calls ---- */

/* The term for the argument of this name, in the body of a function that is being written out. */
static const language_term *find_argument(const language_parser *p, language_word name)
{
    for (int i = 0; p->function && i < p->function->argument_count; i++)
        if (language_words_equal(name, p->function->arguments[i])) return &p->arguments[i];
    return NULL;
}

/* A body can call only the functions before it, so none calls itself. */
static const language_definition *find_definition(const language_parser *p, language_word name)
{
    const language_unit *unit = p->syntax->unit;
    const language_definition *end =
        p->function ? p->function : unit->definitions + unit->definition_count;
    for (const language_definition *d = unit->definitions; d < end; d++)
        if (language_words_equal(name, d->name)) return d;
    return NULL;
}

/* With `operands`, each argument is taken off the open terms and put there. */
static bool parse_arguments(language_parser *p, language_word name, int arity,
                            language_term *operands)
{
    int count = 0;
    for (; !language_accept(p, ")"); count++) {
        if (count && !language_accept(p, ",")) return language_refuse_token(p, "',' or ')'");
        const size_t first = p->syntax->open_count;
        const language_word start = p->token.word;
        if (!language_parse_expression(p) ||
            (operands && count < arity &&
             !language_take_operand(p->syntax, first, start, &operands[count])))
            return false;
    }
    return count == arity ||
           language_fail_at(p->syntax, name.text, "%s takes %d argument%s, not %d",
                            language_printable(name).text, arity, arity == 1 ? "" : "s", count);
}

bool language_parse_body(language_parser *p, const language_definition *function,
                         const language_term *arguments)
{
    language_syntax *syntax = p->syntax;
    const size_t first_visible = syntax->first_visible;
    syntax->first_visible = syntax->statement_count;
    language_parser body = {syntax,         p->model,   language_lex(function->body),
                            function->body, p->nesting, function,
                            arguments};
    const bool ok = language_parse_expression(&body);
    syntax->first_visible = first_visible;
    if (p->token.word.text != function->body) return ok;
    p->token = body.token;
    p->last_end = body.last_end;
    return ok;
}

/* The arguments and the result are each like a temporary. */
static bool call_definition(language_parser *p, const language_definition *function,
                            language_word name)
{
    language_term arguments[LANGUAGE_MAX_ARGUMENTS], result;
    const size_t first = p->syntax->open_count;
    return parse_arguments(p, name, function->argument_count, arguments) &&
           language_parse_body(p, function, arguments) &&
           language_take_operand(p->syntax, first, name, &result) &&
           language_add_term(p->syntax, result);
}

static bool number_random_call(const language_parser *p, language_term *term)
{
    language_syntax *syntax = p->syntax;
    if (syntax->kind == LANGUAGE_FORMULA)
        return language_fail_at(syntax, term->word.text,
                                "a random number belongs to a cell, so it cannot be used here");
    if (syntax->is_repeated)
        return language_fail_at(syntax, term->word.text,
                                "random numbers change only between steps, so each round of "
                                "'repeat' would get the same; draw them into a field before it");
    term->index = syntax->randoms++;
    return syntax->randoms <= LANGUAGE_MAX_RANDOMS ||
           language_fail_at(syntax, term->word.text, "more than %d calls of random()",
                            LANGUAGE_MAX_RANDOMS);
}

static bool parse_convolution(language_parser *p, language_word call)
{
    const size_t first = p->syntax->open_count;
    if (!language_parse_expression(p)) return false;
    if (!language_accept(p, ",") || p->token.kind != LANGUAGE_TOKEN_NAME)
        return language_refuse_token(p, "the name of weights, as in convolve(u, ring)");
    return language_add_convolution(p->syntax, call, language_advance(p), first) &&
           language_expect(p, ")");
}

static bool parse_call(language_parser *p, language_term term)
{
    const language_definition *function = find_definition(p, term.word);
    if (function) return call_definition(p, function, term.word);
    if (language_word_is(term.word, "convolve")) return parse_convolution(p, term.word);
    const size_t first = p->syntax->open_count;
    if (language_find(term.word, language_operator_names) >= 0)
        return parse_arguments(p, term.word, 1, NULL) &&
               language_apply_operator(p->syntax, term.word, first);
    if (!language_resolve_function(p->syntax, &term))
        return language_find_array(p->model, term.word) != CORE_NONE &&
               language_fail_at(p->syntax, p->last_end - 1,
                                "'%s' is not a function; an offset goes in [ ]",
                                language_printable(term.word).text);
    return parse_arguments(p, term.word, language_arity(term.op), NULL) &&
           (!language_is_random(term.op) || number_random_call(p, &term)) &&
           language_add_term(p->syntax, term);
}

/* ---- Expressions ---- */

static bool parse_lookup(language_parser *p, language_term term)
{
    core_table *table = &p->syntax->unit->model->tables[term.index];
    if (table->is_weights)
        return language_fail_at(p->syntax, term.word.text,
                                "weights can only be convolved with, as in convolve(u, %s)",
                                table->name);
    if (p->syntax->kind == LANGUAGE_FORMULA)
        return language_fail_at(p->syntax, term.word.text,
                                "a table can be read only in an init or in a step");
    if (!language_accept(p, "["))
        return language_fail_at(p->syntax, term.word.text, "'%s' needs an index, as in %s[t]",
                                table->name, table->name);
    if (!language_parse_expression(p)) return false;
    const int axes = 1 + language_accept(p, ",");
    if (!(axes == 2 ? language_parse_expression(p)
                    : language_add_term(p->syntax, (language_term){LANGUAGE_NUMBER, term.word,
                                                                   .number.is_whole = true})) ||
        !language_expect(p, "]"))
        return false;
    if (table->is_points && axes != 2)
        return language_fail_at(p->syntax, term.word.text,
                                "points are read with a number and an axis, as in %s[i, 0]",
                                table->name);
    if (table->axes && table->axes != axes)
        return language_fail_at(p->syntax, term.word.text,
                                "'%s' is read with one index and with two", table->name);
    table->axes = axes;
    return language_add_term(p->syntax, term);
}

static bool parse_primary(language_parser *p)
{
    if (language_accept(p, "(")) return language_parse_expression(p) && language_expect(p, ")");
    if (p->token.kind == LANGUAGE_TOKEN_NUMBER) return parse_number(p);
    if (p->token.kind != LANGUAGE_TOKEN_NAME) return language_refuse_token(p, "a value");
    language_term term = {.word = language_advance(p)};
    if (language_accept(p, "(")) return parse_call(p, term);
    const language_term *argument = find_argument(p, term.word);
    if (argument) term = *argument;
    if (!argument && !language_resolve_name(p->syntax, p->model, &term)) return false;
    if (term.op == LANGUAGE_TABLE) return parse_lookup(p, term);
    return (!language_is_at(p, "[") || parse_offset(p, &term)) &&
           language_add_term(p->syntax, term);
}

/* Every cycle of the grammar passes through here, which bounds the stack. A whole expression is not
 * nested in anything, so it does not count. */
static bool parse_nested(language_parser *p, bool (*parse)(language_parser *))
{
    if (p->nesting > LANGUAGE_MAX_NESTING)
        return language_fail_at(p->syntax, p->token.word.text,
                                "the expression is nested more than %d deep; use temporaries",
                                LANGUAGE_MAX_NESTING);
    p->nesting++;
    const bool ok = parse(p);
    p->nesting--;
    return ok;
}

/* Rejects bitwise operators in a real model. The type check would too, but a habit from Python
 * such as a^2 gets a clearer message here. */
static bool take_operation(language_parser *p, const operation *o, language_word *word)
{
    *word = language_advance(p);
    if (!language_is_bitwise(o->op) || !core_is_real(p->model->type)) return true;
    const char *advice = "";
    if (o->op == LANGUAGE_BIT_XOR) advice = "; for a power, write pow(a, b), or a*a";
    if (o->op == LANGUAGE_BIT_AND) advice = "; did you mean '&&'?";
    if (o->op == LANGUAGE_BIT_OR) advice = "; did you mean '||'?";
    if (o->op == LANGUAGE_COMPLEMENT) advice = "; did you mean '!'?";
    return language_fail_at(p->syntax, word->text, "'%s' works on bits, in integer models only%s",
                            o->symbol, advice);
}

static bool parse_unary(language_parser *p)
{
    const operation *o = peek_operation(p, PREFIX, PREFIX);
    if (!o)
        return parse_primary(p) && language_check_floor_division(p->syntax, p->model, p->last_end);
    language_term term = {o->op};
    return take_operation(p, o, &term.word) && parse_nested(p, parse_unary) &&
           language_add_term(p->syntax, term);
}

/* As in 0 < x < 9, which C takes for (0 < x) < 9. */
static bool chains_comparisons(const operation *first, const operation *second)
{
    return first->op >= LANGUAGE_LESS && first->op <= LANGUAGE_EQUAL &&
           first->precedence == second->precedence && *first->symbol == *second->symbol;
}

static bool parse_binary(language_parser *p, int lowest)
{
    if (!parse_unary(p)) return false;
    for (const operation *before = NULL, *o;; before = o) {
        o = peek_operation(p, lowest, PREFIX - 1);
        if (!o) return true;
        if (before && chains_comparisons(before, o) && !p->syntax->source->is_stored)
            return language_fail_at(p->syntax, p->token.word.text,
                                    "comparisons do not chain; write a %s b && b %s c, or put the "
                                    "first in ( ) to compare its 1 or 0",
                                    before->symbol, o->symbol);
        language_term term = {o->op};
        if (!take_operation(p, o, &term.word) || !parse_binary(p, o->precedence + 1) ||
            !language_add_term(p->syntax, term))
            return false;
    }
}

static bool parse_choice(language_parser *p)
{
    if (!parse_binary(p, LOWEST)) return false;
    const language_term term = {LANGUAGE_CHOICE, p->token.word};
    return !language_accept(p, "?") ||
           (language_parse_expression(p) && language_expect(p, ":") &&
            language_parse_expression(p) && language_add_term(p->syntax, term));
}

bool language_parse_expression(language_parser *p)
{
    return parse_nested(p, parse_choice);
}
