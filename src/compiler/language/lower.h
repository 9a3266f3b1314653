/* Lowers the syntax trees of the inits and the update to a model's list of typed operations. */
#ifndef LANGUAGE_LOWER_H
#define LANGUAGE_LOWER_H

#include "compiler/language/unit.h"

/* These set each array's `init` and each field's `next`, respectively. */
bool language_lower_inits(const language_unit *unit);
bool language_lower_update(const language_unit *unit, const language_item *update);

#endif
