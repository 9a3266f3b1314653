/* Applies what the user changes from outside the model's file. */
#ifndef LANGUAGE_OVERRIDES_H
#define LANGUAGE_OVERRIDES_H

#include "compiler/language/language.h"

#define LANGUAGE_TOO_LARGE "a model can have at most 2^48 cells"
bool language_is_too_large(const core_model *model);

/* The model has 0 axes if its file gives no size. */
bool language_override_size(core_model *model, const uint64_t size[CORE_MAX_AXES],
                            gridstep_error *err);

/* `text` may be NULL. */
bool language_override_boundary(const core_model *model, const char *text,
                                core_edge edges[CORE_MAX_AXES][2], gridstep_error *err);

/* --set and --init. */
bool language_override_values(core_model *model, const language_overrides *overrides,
                              gridstep_error *err);

#endif
