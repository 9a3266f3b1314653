/* The language's own elementary functions. Each is written out as exact and correctly rounded
 * operations, so its bits depend on no driver or C library. docs/reference/reproducibility.md gives
 * their accuracy. */
#ifndef LANGUAGE_FUNCTIONS_H
#define LANGUAGE_FUNCTIONS_H

#include "core/code.h"

/* The arguments are float32 or float64, both the same, and so is the result. */
core_ref language_exp(core_code *code, core_ref x);
core_ref language_log(core_code *code, core_ref x);
core_ref language_sin(core_code *code, core_ref x);
core_ref language_cos(core_code *code, core_ref x);
core_ref language_tan(core_code *code, core_ref x);
core_ref language_sinh(core_code *code, core_ref x);
core_ref language_cosh(core_code *code, core_ref x);
core_ref language_tanh(core_code *code, core_ref x);
core_ref language_erf(core_code *code, core_ref x);
core_ref language_pow(core_code *code, core_ref x, core_ref y);

/* In functions_polar.c. */
core_ref language_asin(core_code *code, core_ref x);
core_ref language_acos(core_code *code, core_ref x);
core_ref language_atan(core_code *code, core_ref x);
core_ref language_atan2(core_code *code, core_ref y, core_ref x);
core_ref language_hypot(core_code *code, core_ref x, core_ref y);

/* In functions_whole.c. These are exact, and language_sign takes an integer too. */
core_ref language_ceil(core_code *code, core_ref x);
core_ref language_round(core_code *code, core_ref x);
core_ref language_sign(core_code *code, core_ref x);

#endif
