/* The boundaries of what the update computes: a field's next value has the field's, and a
 * temporary has the one that the model's `temporaries` give it. */
#ifndef LANGUAGE_WALLS_H
#define LANGUAGE_WALLS_H

#include "compiler/language/syntax.h"

typedef struct {
    core_edge edges[CORE_MAX_AXES][2];
    bool meets_sides; /* it reads, directly or not, a statement whose boundary needs code */
} language_statement_walls;

typedef struct {
    language_statement_walls *of; /* one for each statement */
    /* A periodic value is computed from arrays or coordinates that are not periodic. It has to read
     * them on the far side of the grid, so the arrays' boundaries must be lowered to code too. */
    bool wraps_past_walls;
} language_walls;

/* Checks that each of the model's `temporaries` is set in some pass. */
bool language_check_temporaries(const language_syntax *passes, size_t count);

/* Fails if a temporary needs a boundary and has none. The caller frees walls->of, even then. */
bool language_find_walls(const language_syntax *update, language_walls *walls);

#endif
