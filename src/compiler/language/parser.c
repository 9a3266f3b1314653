/* C's expressions, by precedence climbing. */
#include "compiler/language/parser.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "compiler/language/diagnostics.h"
#include "compiler/language/lexer.h"
#include "compiler/language/names.h"

typedef struct {
    language_syntax *syntax;
    const core_model *model;
    language_token token;
    const char *last_end; /* of the token before */
    int nesting, randoms;
} parser;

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

static language_word advance(parser *p)
{
    const language_word passed = p->token.word;
    p->last_end = language_token_end(p->token);
    p->token = language_lex(p->last_end);
    return passed;
}

static bool is_at(const parser *p, const char *symbol)
{
    return language_word_is(p->token.word, symbol);
}

static bool accept(parser *p, const char *symbol)
{
    if (!is_at(p, symbol)) return false;
    advance(p);
    return true;
}

static const operation *peek_operation(const parser *p, int lowest, int highest)
{
    for (const operation *o = operations; o < operations + BASE_COUNT(operations); o++)
        if (o->precedence >= lowest && o->precedence <= highest && is_at(p, o->symbol)) return o;
    return NULL;
}

static bool refuse_token(const parser *p, const char *expected)
{
    const char *at = p->token.word.text;
    if (p->token.kind == LANGUAGE_TOKEN_END)
        return language_fail_at(p->syntax, p->last_end, "expected %s, but the %s ends here",
                                expected, p->syntax->init_array == CORE_NONE ? "update" : "init");
    if (p->token.kind == LANGUAGE_TOKEN_OPEN_COMMENT)
        return language_fail_at(p->syntax, at, "this comment has no */ to end it");
    if (*at < ' ' || *at > '~')
        return language_fail_at(p->syntax, at,
                                "expected %s, not this character; outside comments, "
                                "expressions are plain ASCII",
                                expected);
    if (language_keyword_hint(p->token.word))
        return language_refuse_keyword(p->syntax, p->token.word);
    if (is_at(p, "**"))
        return language_fail_at(p->syntax, at, "there is no '**'; write pow(a, b), or a*a");
    return language_fail_at(p->syntax, at, "expected %s, not '%s'%s", expected,
                            language_printable(p->token.word).text,
                            is_at(p, "=") ? "; to compare, write '=='" : "");
}

static bool expect(parser *p, const char *symbol)
{
    return accept(p, symbol) || refuse_token(p, base_strf("'%s'", symbol).text);
}

static bool add_term(parser *p, language_term term)
{
    language_syntax *s = p->syntax;
    if (s->term_count == LANGUAGE_MAX_TERMS)
        return language_fail_at(s, term.word.text, "more than %d names, numbers and operations",
                                LANGUAGE_MAX_TERMS);
    language_term *terms = base_grow(s->terms, &s->term_capacity, s->term_count + 1, sizeof term);
    if (!terms) return base_out_of_memory(s->source->err);
    s->terms = terms;
    terms[s->term_count++] = term;
    return true;
}

static bool parse_number(parser *p)
{
    language_term term = {LANGUAGE_NUMBER, advance(p)};
    if (!language_parse_number(term.word, &term.number))
        return language_fail_at(p->syntax, term.word.text, "'%s' is not a number",
                                language_printable(term.word).text);
    return add_term(p, term);
}

static bool parse_distance(parser *p, int32_t *distance)
{
    const char *start = p->token.word.text;
    const bool is_negative = accept(p, "-");
    if (!is_negative) accept(p, "+");
    language_number number;
    if (!language_parse_number(p->token.word, &number) || !number.is_whole)
        return refuse_token(p, "an offset from the cell, which is a whole number such as -1");
    if (number.whole > CORE_MAX_RADIUS)
        return language_fail_at(p->syntax, start, "an offset can be at most %d cells",
                                CORE_MAX_RADIUS);
    *distance = (int32_t)(is_negative ? -number.whole : number.whole);
    advance(p);
    return true;
}

static bool parse_offset(parser *p, language_term *term)
{
    static const char *const examples[] = {"[1]", "[1,0]", "[1,0,0]"};
    const char *bracket = advance(p).text;
    const base_str name = language_printable(term->word);
    if (term->op != LANGUAGE_ARRAY && term->op != LANGUAGE_STATEMENT)
        return language_fail_at(p->syntax, bracket,
                                "'%s' takes no offset; only fields, constants and temporaries do",
                                name.text);
    int count = 0;
    do {
        if (!parse_distance(p, &term->offset[count++ % CORE_MAX_AXES])) return false;
    } while (accept(p, ","));
    if (!accept(p, "]")) return refuse_token(p, "',' or ']'");
    const int axes = p->model->axes;
    return count == axes ||
           language_fail_at(p->syntax, bracket,
                            "this offset has %d %s, but the model has %d, as in %s%s", count,
                            count == 1 ? "axis" : "axes", axes, name.text, examples[axes - 1]);
}

static bool parse_expression(parser *p);

static bool parse_call(parser *p, language_term term)
{
    if (language_find_array(p->model, term.word) != CORE_NONE &&
        !language_resolve_function(p->syntax, &term))
        return language_fail_at(p->syntax, p->last_end - 1,
                                "'%s' is not a function; an offset goes in [ ]",
                                language_printable(term.word).text);
    if (!language_resolve_function(p->syntax, &term)) return false;
    int count = 0;
    for (; !accept(p, ")"); count++) {
        if (count && !accept(p, ",")) return refuse_token(p, "',' or ')'");
        if (!parse_expression(p)) return false;
    }
    const int arity = language_arity(term.op);
    if (count != arity)
        return language_fail_at(p->syntax, term.word.text, "%s takes %d argument%s, not %d",
                                language_printable(term.word).text, arity, arity == 1 ? "" : "s",
                                count);
    if (term.op == LANGUAGE_RANDOM) term.index = p->randoms++;
    if (p->randoms > LANGUAGE_MAX_RANDOMS)
        return language_fail_at(p->syntax, term.word.text, "more than %d calls of random()",
                                LANGUAGE_MAX_RANDOMS);
    return add_term(p, term);
}

static bool parse_primary(parser *p)
{
    if (accept(p, "(")) return parse_expression(p) && expect(p, ")");
    if (p->token.kind == LANGUAGE_TOKEN_NUMBER) return parse_number(p);
    if (p->token.kind != LANGUAGE_TOKEN_NAME) return refuse_token(p, "a value");
    language_term term = {.word = advance(p)};
    if (accept(p, "(")) return parse_call(p, term);
    return language_resolve_name(p->syntax, p->model, &term) &&
           (!is_at(p, "[") || parse_offset(p, &term)) && add_term(p, term);
}

/* Every cycle of the grammar passes through here, which bounds the stack. A whole expression is not
 * nested in anything, so it does not count. */
static bool parse_nested(parser *p, bool (*parse)(parser *))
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
static bool take_operation(parser *p, const operation *o, language_word *word)
{
    *word = advance(p);
    if (!language_is_bitwise(o->op) || !core_is_real(p->model->type)) return true;
    const char *advice = "";
    if (o->op == LANGUAGE_BIT_XOR) advice = "; for a power, write pow(a, b), or a*a";
    if (o->op == LANGUAGE_BIT_AND) advice = "; did you mean '&&'?";
    if (o->op == LANGUAGE_BIT_OR) advice = "; did you mean '||'?";
    if (o->op == LANGUAGE_COMPLEMENT) advice = "; did you mean '!'?";
    return language_fail_at(p->syntax, word->text, "'%s' works on bits, in integer models only%s",
                            o->symbol, advice);
}

static bool parse_unary(parser *p)
{
    const operation *o = peek_operation(p, PREFIX, PREFIX);
    if (!o)
        return parse_primary(p) && language_check_floor_division(p->syntax, p->model, p->last_end);
    language_term term = {o->op};
    return take_operation(p, o, &term.word) && parse_nested(p, parse_unary) && add_term(p, term);
}

/* As in 0 < x < 9, which C takes for (0 < x) < 9. */
static bool chains_comparisons(const operation *first, const operation *second)
{
    return first->op >= LANGUAGE_LESS && first->op <= LANGUAGE_EQUAL &&
           first->precedence == second->precedence && *first->symbol == *second->symbol;
}

static bool parse_binary(parser *p, int lowest)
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
            !add_term(p, term))
            return false;
    }
}

static bool parse_choice(parser *p)
{
    if (!parse_binary(p, LOWEST)) return false;
    const language_term term = {LANGUAGE_CHOICE, p->token.word};
    return !accept(p, "?") ||
           (parse_expression(p) && expect(p, ":") && parse_expression(p) && add_term(p, term));
}

static bool parse_expression(parser *p)
{
    return parse_nested(p, parse_choice);
}

static bool parse_value_of(parser *p, language_statement statement)
{
    language_syntax *s = p->syntax;
    if (s->statement_count == LANGUAGE_MAX_STATEMENTS)
        return language_fail_at(s, statement.name.text, "the update has more than %d statements",
                                LANGUAGE_MAX_STATEMENTS);
    statement.first = s->term_count;
    if (!parse_expression(p)) return false;
    statement.end = s->term_count;
    language_statement *statements =
        base_grow(s->statements, &s->statement_capacity, s->statement_count + 1, sizeof statement);
    if (!statements) return base_out_of_memory(s->source->err);
    s->statements = statements;
    statements[s->statement_count++] = statement;
    return true;
}

static bool parse_statement(parser *p)
{
    if (p->token.kind != LANGUAGE_TOKEN_NAME)
        return refuse_token(p, "a statement, such as u' = u;");
    language_statement statement = {advance(p)};
    if (!is_at(p, "=") && language_keyword_hint(statement.name))
        return language_refuse_keyword(p->syntax, statement.name);
    if (is_at(p, "("))
        return language_fail_at(p->syntax, statement.name.text,
                                "a model cannot define functions; %s",
                                language_keyword_hint(language_word_of("def")));
    if (!language_check_floor_division(p->syntax, p->model, p->last_end)) return false;
    if (is_at(p, "["))
        return language_fail_at(p->syntax, p->token.word.text,
                                "a statement sets a value at every cell, so it takes no offset; to "
                                "set some cells, write u' = x == 0 ? 1 : u;");
    if (p->token.kind == LANGUAGE_TOKEN_NAME)
        return language_fail_at(p->syntax, statement.name.text,
                                "a statement is NAME = VALUE; with nothing before the name");
    if (!expect(p, "=") || !language_resolve_target(p->syntax, p->model, &statement) ||
        !parse_value_of(p, statement))
        return false;
    if (p->token.kind == LANGUAGE_TOKEN_END || accept(p, ";")) return true;
    const language_token next = language_lex(language_token_end(p->token));
    if (p->token.kind == LANGUAGE_TOKEN_NAME && language_word_is(next.word, "="))
        return language_fail_at(p->syntax, p->last_end, "expected ';' after this statement");
    return refuse_token(p, "an operator or ';'");
}

bool language_parse(language_syntax *syntax, const core_model *model)
{
    const char *text = syntax->item->text;
    parser p = {syntax, model, language_lex(text), text};
    if (!language_check_joined_lines(syntax)) return false;
    if (syntax->init_array != CORE_NONE) {
        if (!parse_value_of(&p, (language_statement){{text, 0}, syntax->init_array})) return false;
        accept(&p, ";");
        return p.token.kind == LANGUAGE_TOKEN_END || refuse_token(&p, "an operator");
    }
    while (p.token.kind != LANGUAGE_TOKEN_END)
        if (!accept(&p, ";") && !parse_statement(&p)) return false;
    return true;
}
