/* The language's own elementary functions. Each is written out as exact and correctly rounded
 * operations, so its bits depend on no driver or C library. docs/models.md gives their accuracy. */
#ifndef LANGUAGE_FUNCTIONS_H
#define LANGUAGE_FUNCTIONS_H

#include "model/code.h"

/* The arguments are float32 or float64, both the same, and so is the result. */
model_ref language_exp(model_code *code, model_ref x);
model_ref language_log(model_code *code, model_ref x);
model_ref language_sin(model_code *code, model_ref x);
model_ref language_cos(model_code *code, model_ref x);
model_ref language_tanh(model_code *code, model_ref x);
model_ref language_pow(model_code *code, model_ref x, model_ref y);

#endif
