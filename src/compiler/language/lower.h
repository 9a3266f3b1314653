/* Lowers syntax trees to a model's list of typed operations. */
#ifndef LANGUAGE_LOWER_H
#define LANGUAGE_LOWER_H

#include "compiler/language/walls.h"

/* Gives the value of each statement in `roots`: in the type of what it sets, if it sets anything.
 */
bool language_lower(const language_syntax *syntax, const language_walls *walls, core_ref *roots);

#endif
