/* Writes the inits and the update out as a model's code. */
#ifndef LANGUAGE_COMPILE_H
#define LANGUAGE_COMPILE_H

#include "compiler/language/document.h"
#include "core/model.h"

typedef struct {
    const language_source *source;
    core_model *model;                 /* complete but for its code */
    core_edge edges[CORE_MAX_AXES][2]; /* the model's own boundary, not an array's */
    const language_item *const *inits; /* one for each array, or NULL where it has none */
    const language_item *temporaries;  /* or NULL */
    bool may_lack_boundaries;          /* a temporary that needs one is then `computed` */
    bool fuses;
} language_compiler;

/* The first sets each array's `init`, and the second each field's `next`. */
bool language_compile_inits(const language_compiler *compiler);
bool language_compile_update(const language_compiler *compiler, const language_item *update);

#endif
