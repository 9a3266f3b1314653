/* The built-in functions by name, and advice on those that other languages have. */
#ifndef LANGUAGE_BUILTINS_H
#define LANGUAGE_BUILTINS_H

#include "compiler/language/ops.h"
#include "compiler/language/source.h"

/* The first ends with a NULL, and the second has the same order. */
extern const char *const language_function_names[];
extern const language_op language_function_ops[];

/* What to write instead of a well-known function, which may be empty; NULL for any other word. */
const char *language_function_hint(language_word word);

typedef struct {
    const char *words; /* each between blanks */
    const char *instead;
} language_tip;

/* The list ends with {0}. NULL if it lacks the word. */
const char *language_tip_on(language_word word, const language_tip *list);

#endif
