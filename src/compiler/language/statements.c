#include "compiler/language/statements.h"

#include "compiler/language/diagnostics.h"
#include "compiler/language/names.h"
#include "compiler/language/parser.h"

static language_parser parser_for(language_syntax *syntax, const char *text)
{
    return (language_parser){syntax, syntax->unit->model, language_lex(text), text};
}

/* ---- def ---- */

static bool take_name(language_parser *p, const char *what, language_word *name)
{
    const language_word word = p->token.word;
    if (p->token.kind != LANGUAGE_TOKEN_NAME || language_is_primed(word))
        return language_refuse_token(p, what);
    *name = language_advance(p);
    return true;
}

static bool parse_heading(language_parser *p, language_definition *function)
{
    if (!take_name(p, "the function's name", &function->name) || !language_expect(p, "("))
        return false;
    for (int *count = &function->argument_count; !language_accept(p, ")"); ++*count) {
        if (*count && !language_accept(p, ",")) return language_refuse_token(p, "',' or ')'");
        if (*count == LANGUAGE_MAX_ARGUMENTS)
            return language_fail_at(p->syntax, p->token.word.text,
                                    "a function can have at most %d arguments",
                                    LANGUAGE_MAX_ARGUMENTS);
        language_word *name = &function->arguments[*count];
        if (!take_name(p, "the name of an argument", name)) return false;
        for (const language_word *other = function->arguments; other < name; other++)
            if (language_words_equal(*other, *name))
                return language_fail_at(p->syntax, name->text, "'%s' is given twice",
                                        language_printable(*name).text);
    }
    if (!language_accept(p, "="))
        return language_refuse_token(p, "'=', as in def square(a) = a*a;");
    function->body = p->token.word.text;
    return true;
}

/* Parses the body once, to find its mistakes and its end, and then takes back what that added. */
static bool check_body(language_parser *p, const language_definition *function)
{
    language_syntax *syntax = p->syntax;
    const language_syntax before = *syntax;
    const int hidden_params = p->model->hidden_params;
    language_term arguments[LANGUAGE_MAX_ARGUMENTS];
    bool ok = language_add_real(syntax, 0, function->name) &&
              language_take_operand(syntax, before.open_count, function->name, &arguments[0]);
    for (int i = 1; ok && i < function->argument_count; i++) arguments[i] = arguments[0];
    ok = ok && language_parse_body(p, function, arguments);
    syntax->term_count = before.term_count;
    syntax->statement_count = before.statement_count;
    syntax->open_count = before.open_count;
    syntax->randoms = before.randoms;
    syntax->unit->model->hidden_params = hidden_params;
    return ok;
}

static bool parse_definition(language_parser *p)
{
    language_unit *unit = p->syntax->unit;
    language_definition function = {0};
    if (!parse_heading(p, &function)) return false;
    const language_word name = function.name;
    for (const language_definition *d = unit->definitions;
         d < unit->definitions + unit->definition_count; d++) {
        /* The text of `integrate` is parsed once for each stage. */
        if (d->body == function.body) return check_body(p, d);
        if (language_words_equal(d->name, name))
            return language_fail_at(p->syntax, name.text, "'%s' is defined twice",
                                    language_printable(name).text);
    }
    if (unit->definition_count == LANGUAGE_MAX_DEFINITIONS)
        return language_fail_at(p->syntax, name.text, "a model can define at most %d functions",
                                LANGUAGE_MAX_DEFINITIONS);
    unit->definitions[unit->definition_count] = function;
    return check_body(p, &unit->definitions[unit->definition_count++]);
}

/* ---- Assignments ---- */

static bool check_target(const language_parser *p, language_word name)
{
    if (!language_is_at(p, "=") && language_keyword_hint(name))
        return language_refuse_keyword(p->syntax, name);
    if (language_is_at(p, "("))
        return language_fail_at(p->syntax, name.text,
                                "to define a function, write 'def' before its name");
    if (!language_check_floor_division(p->syntax, p->model, p->last_end)) return false;
    if (language_is_at(p, "["))
        return language_fail_at(p->syntax, p->token.word.text,
                                "a statement sets a value at every cell, so it takes no offset; to "
                                "set some cells, write u' = x == 0 ? 1 : u;");
    return p->token.kind != LANGUAGE_TOKEN_NAME ||
           language_fail_at(p->syntax, name.text,
                            "a statement is NAME = VALUE; with nothing before the name");
}

static bool parse_assignment(language_parser *p, language_word name)
{
    language_statement statement = language_temporary(name, false);
    statement.is_rate = *name.text == 'd' && language_accept(p, "/");
    if (statement.is_rate ? !language_expect(p, "dt") : !check_target(p, name)) return false;
    const size_t first = p->syntax->open_count;
    return language_expect(p, "=") &&
           (statement.is_rate ? language_resolve_rate
                              : language_resolve_target)(p->syntax, p->model, &statement) &&
           language_parse_expression(p) && language_end_statement(p->syntax, statement, first);
}

static bool parse_statement(language_parser *p)
{
    if (p->token.kind != LANGUAGE_TOKEN_NAME)
        return language_refuse_token(p, "a statement, such as u' = u;");
    const language_word name = language_advance(p);
    const bool defines = language_word_is(name, "def") && !language_is_at(p, "=");
    if (!(defines ? parse_definition(p) : parse_assignment(p, name))) return false;
    if (p->token.kind == LANGUAGE_TOKEN_END || language_accept(p, ";")) return true;
    const language_token next = language_lex(language_token_end(p->token));
    if (p->token.kind == LANGUAGE_TOKEN_NAME && language_word_is(next.word, "="))
        return language_fail_at(p->syntax, p->last_end, "expected ';' after this statement");
    return language_refuse_token(p, "an operator or ';'");
}

bool language_parse_statements(language_syntax *syntax)
{
    language_parser p = parser_for(syntax, syntax->item->text);
    if (!language_check_joined_lines(syntax)) return false;
    while (p.token.kind != LANGUAGE_TOKEN_END)
        if (!language_accept(&p, ";") && !parse_statement(&p)) return false;
    return true;
}

bool language_parse_word(language_syntax *syntax, language_word word)
{
    language_parser p = parser_for(syntax, word.text);
    return language_parse_expression(&p) && (p.token.word.text >= word.text + word.length ||
                                             language_refuse_token(&p, "an operator"));
}

bool language_parse_item(language_syntax *syntax, const language_item *item)
{
    if (item->shape != LANGUAGE_SCALAR)
        return language_fail(syntax->source, item->place, "expected a number or an expression");
    language_parser p = parser_for(syntax, item->text);
    if ((item == syntax->item && !language_check_joined_lines(syntax)) ||
        !language_parse_expression(&p))
        return false;
    language_accept(&p, ";");
    return p.token.kind == LANGUAGE_TOKEN_END || language_refuse_token(&p, "an operator");
}
