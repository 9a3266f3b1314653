/* Parses expressions into the open terms of a syntax. */
#ifndef LANGUAGE_PARSER_H
#define LANGUAGE_PARSER_H

#include "compiler/language/lexer.h"
#include "compiler/language/syntax.h"

typedef struct {
    language_syntax *syntax;
    const core_model *model; /* which gives the names */
    language_token token;
    const char *last_end; /* of the token before */
    int nesting;
    const language_definition *function; /* whose body this is, or NULL */
    const language_term *arguments;      /* of that function */
} language_parser;

/* Returns the token that it has passed. */
language_word language_advance(language_parser *p);
bool language_is_at(const language_parser *p, const char *symbol);
bool language_accept(language_parser *p, const char *symbol);

/* These fail with a message. */
bool language_refuse_token(const language_parser *p, const char *expected);
bool language_expect(language_parser *p, const char *symbol);
bool language_parse_expression(language_parser *p);

/* Adds the terms of a function's body. If the parser is at that body, it moves past it. */
bool language_parse_body(language_parser *p, const language_definition *function,
                         const language_term *arguments);

#endif
