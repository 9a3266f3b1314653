/* The language's own elementary functions. Each is written out as exact and correctly rounded
 * operations, so its bits depend on no driver or C library. docs/models.md gives their accuracy. */
#ifndef LANGUAGE_FUNCTIONS_H
#define LANGUAGE_FUNCTIONS_H

#include "core/code.h"

/* The arguments are float32 or float64, both the same, and so is the result. */
core_ref language_exp(core_code *code, core_ref x);
core_ref language_log(core_code *code, core_ref x);
core_ref language_sin(core_code *code, core_ref x);
core_ref language_cos(core_code *code, core_ref x);
core_ref language_tanh(core_code *code, core_ref x);
core_ref language_pow(core_code *code, core_ref x, core_ref y);

#endif
