/* Parses a text into statements. The caller frees the syntax, even after a failure. */
#ifndef LANGUAGE_STATEMENTS_H
#define LANGUAGE_STATEMENTS_H

#include "compiler/language/syntax.h"

/* The statements of an update, or of `integrate`. */
bool language_parse_statements(language_syntax *syntax);

/* Adds the item's one expression to the open terms. */
bool language_parse_item(language_syntax *syntax, const language_item *item);

/* The same for a part of an item's text, which a comma or its end follows. */
bool language_parse_word(language_syntax *syntax, language_word word);

#endif
