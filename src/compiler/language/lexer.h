/* Splits the text of an init or of the update into tokens. */
#ifndef LANGUAGE_LEXER_H
#define LANGUAGE_LEXER_H

#include "compiler/language/source.h"

typedef enum {
    LANGUAGE_TOKEN_END,
    LANGUAGE_TOKEN_NAME,   /* with its ', if one follows */
    LANGUAGE_TOKEN_NUMBER, /* starts like a number; it may not be one */
    LANGUAGE_TOKEN_OPERATOR,
    LANGUAGE_TOKEN_OPEN_COMMENT, /* an unterminated comment */
    LANGUAGE_TOKEN_INVALID       /* a character that the language has no use for */
} language_token_kind;

typedef struct {
    language_token_kind kind;
    language_word word;
} language_token;

/* The first token at or after `at`. */
language_token language_lex(const char *at);

static inline const char *language_token_end(language_token token)
{
    return token.word.text + token.word.length;
}

/* How many bytes at the start of `text` make a name; 0 if none do. */
size_t language_name_length(const char *text);

#endif
