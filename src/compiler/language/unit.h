/* A compilation unit: the parts of a model that its expressions are compiled from. */
#ifndef LANGUAGE_UNIT_H
#define LANGUAGE_UNIT_H

#include "compiler/language/document.h"
#include "core/model.h"

typedef struct {
    const language_source *source;
    core_model *model;                 /* complete but for its code */
    core_edge edges[CORE_MAX_AXES][2]; /* the model's own boundary, not an array's */
    const language_item *const *inits; /* one for each array, or NULL where it has none */
    const language_item *temporaries;  /* or NULL */
    bool may_lack_boundaries;          /* a temporary with no boundary defaults to `computed` */
    bool fuses;
} language_unit;

#endif
