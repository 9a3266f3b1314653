/* Writes an init or the update out as a model's code. */
#ifndef LANGUAGE_COMPILE_H
#define LANGUAGE_COMPILE_H

#include "language/document.h"
#include "model/stencil.h"

typedef struct {
    const language_source *source;
    model_stencil *model;           /* complete but for its code */
    bool periodic[MODEL_MOST_AXES]; /* by the model's own boundary, not an array's */
    bool fuses;
} language_compiler;

/* Sets the `init` of the array `starts`; or, if that is MODEL_NONE, the fields' `next`. */
bool language_compile(const language_compiler *compiler, const language_item *item, int starts);

#endif
