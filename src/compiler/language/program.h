/* Compiles a model's `update` and `stop` to its passes, or to each field's `next` if one plain pass
 * is all that it has. */
#ifndef LANGUAGE_PROGRAM_H
#define LANGUAGE_PROGRAM_H

#include "compiler/language/unit.h"

enum { LANGUAGE_MAX_PASSES = 256, LANGUAGE_MAX_REPEAT_DEPTH = 4 };

/* `stop` may be NULL. It lies in `stop_source`, which may be an option's. */
bool language_compile_program(language_unit *unit, const language_item *update,
                              const language_source *stop_source, const language_item *stop);

#endif
