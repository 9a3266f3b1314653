/* Compiles what is computed before the first step: the arrays' inits, and the formulas of
 * parameters, scalars, the spacing, weights and boundaries. */
#ifndef LANGUAGE_STARTS_H
#define LANGUAGE_STARTS_H

#include "compiler/language/walls.h"

/* `walls` are those of the update, or {0} if that is not known yet. */
bool language_compile_inits(language_unit *unit, const language_walls *walls);

/* A parameter of the type CORE_BOOL takes that of its formula. */
bool language_compile_param(language_unit *unit, int param, const language_item *formula);

/* Compiles a number that may use any parameter. It has the type that its expression has. */
bool language_compile_formula(language_unit *unit, const language_item *formula, core_ref *value);

/* The same for the `init` of weights, whose coordinates are the offset. */
bool language_compile_weight(language_unit *unit, const language_item *formula, core_ref *value);

/* Compiles the expressions of its fixed sides. */
bool language_compile_boundary(language_unit *unit, core_edge edges[CORE_MAX_AXES][2]);

/* Reads the keys `spacing` and `order`, either of which may be NULL. */
bool language_compile_spacing(language_unit *unit, const language_item *spacing,
                              const language_item *order, int params);

#endif
