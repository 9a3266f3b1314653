/* The front end: compiles a model's YAML and expressions to a core_model, with diagnostics that
 * point into the source. Keeps no state. */
#ifndef LANGUAGE_LANGUAGE_H
#define LANGUAGE_LANGUAGE_H

#include "base/input.h"
#include "compiler/language/overrides.h"

/* Whether the input is a model rather than a pattern. Consumes nothing. */
bool language_recognises(base_input *in);

/* Paths in the model are relative to `folder`, which ends in a slash or is empty. The caller frees
 * *out with core_model_free. */
bool language_read(base_input *in, const char *folder, const language_overrides *overrides,
                   core_model **out, gridstep_error *err);

#endif
