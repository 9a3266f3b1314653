/* The value of a cell past a fixed side, which may be an expression of that cell. */
#ifndef LANGUAGE_OUTSIDE_H
#define LANGUAGE_OUTSIDE_H

#include "compiler/language/syntax.h"

bool language_has_formula(const core_edge edges[CORE_MAX_AXES][2]);

/* The value of a side's compiled formula at a cell, with the time and the scalars that `reader`
 * sees. It is added to `code`. */
core_ref language_outside_value(const language_syntax *reader, core_edge side,
                                const core_ref cell[CORE_MAX_AXES], core_code *code);

/* Once all reads have been lowered, leaves the model's arrays with plain boundaries. */
void language_drop_formulas(core_model *model);

#endif
