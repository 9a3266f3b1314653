/* The functions that work on a whole array and not on one value: central differences and grid
 * reductions. They are written out as terms. */
#ifndef LANGUAGE_OPERATORS_H
#define LANGUAGE_OPERATORS_H

#include "compiler/language/syntax.h"

/* The list ends with a NULL. Each takes one argument. */
extern const char *const language_operator_names[];

/* Replaces the open terms from `first` on, which are the argument, with the operator's value. */
bool language_apply_operator(language_syntax *syntax, language_word name, size_t first);

#endif
