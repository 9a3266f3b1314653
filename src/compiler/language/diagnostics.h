/* Diagnostics for text that is valid but almost certainly a mistake: habits from Python, and
 * YAML's changes to an expression. Each check fails with a message if it finds one. */
#ifndef LANGUAGE_DIAGNOSTICS_H
#define LANGUAGE_DIAGNOSTICS_H

#include "compiler/language/syntax.h"

/* A comment that runs on over the lines below it, because YAML has joined them. */
bool language_check_joined_lines(const language_syntax *syntax);

/* Python's `//`, which would start a comment. `after` is the end of an operand. */
bool language_check_floor_division(const language_syntax *syntax, const core_model *model,
                                   const char *after);

#endif
