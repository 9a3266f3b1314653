/* Finds text that is valid, but plainly does not mean what its writer thinks: mostly habits from
 * Python, and things that YAML does to an expression. These fail with a message if they find one.
 */
#ifndef LANGUAGE_SLIPS_H
#define LANGUAGE_SLIPS_H

#include "compiler/language/syntax.h"

/* A comment that runs on over the lines below it, because YAML has joined them. */
bool language_check_joined_lines(const language_syntax *syntax);

/* Python's `//`, which would start a comment. `after` is the end of an operand. */
bool language_check_floor_division(const language_syntax *syntax, const core_model *model,
                                   const char *after);

/* What the language has in place of another language's keyword or function; or NULL. */
const char *language_instead_of_keyword(language_word word);
const char *language_instead_of_function(language_word word);

/* Fails, for a word that language_instead_of_keyword knows. */
bool language_refuse_keyword(const language_syntax *syntax, language_word word);

#endif
