/* Applies what the user changes from outside the model's file. */
#ifndef LANGUAGE_OVERRIDES_H
#define LANGUAGE_OVERRIDES_H

#include "language/language.h"

#define LANGUAGE_TOO_LARGE "a model can have at most 2^48 cells"
bool language_is_too_large(const model_stencil *model);

/* The model has 0 axes if its file gives no size. */
bool language_override_size(model_stencil *model, const uint64_t size[MODEL_MOST_AXES],
                            gridstep_error *err);

/* `text` may be NULL. */
bool language_override_boundary(const model_stencil *model, const char *text,
                                model_edge edges[MODEL_MOST_AXES][2], gridstep_error *err);

/* --set and --init. */
bool language_override_values(model_stencil *model, const language_overrides *overrides,
                              gridstep_error *err);

#endif
