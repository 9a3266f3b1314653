/* A compilation unit: the parts of a model that its expressions are compiled from. */
#ifndef LANGUAGE_UNIT_H
#define LANGUAGE_UNIT_H

#include "compiler/language/document.h"
#include "core/model.h"

enum { LANGUAGE_MAX_DEFINITIONS = 128, LANGUAGE_MAX_ARGUMENTS = 16 };

/* A function that the model defines. Its body is parsed again for each call. */
typedef struct {
    language_word name, arguments[LANGUAGE_MAX_ARGUMENTS];
    int argument_count;
    const char *body;
} language_definition;

/* The hidden parameters that hold an axis's spacing h, 1/h and 1/h^2. */
typedef struct {
    int powers[3];
} language_spacing;

typedef struct {
    const language_source *source;
    const language_item *root;
    core_model *model;                 /* complete but for its code */
    core_edge edges[CORE_MAX_AXES][2]; /* the model's own boundary, not an array's */
    const char *boundary_option;       /* the text that replaces it, or NULL */
    const language_item *const *inits; /* one for each array, or NULL where it has none */
    const language_item *temporaries;  /* or NULL */
    bool may_lack_boundaries;          /* a temporary with no boundary defaults to `computed` */
    bool fuses;
    const language_item *probes; /* or NULL */
    bool samples_probes;         /* otherwise they are only checked */

    int order; /* of the derivatives; 0 until the spacing has been read */
    bool has_spacing;
    language_spacing spacing[CORE_MAX_AXES];

    /* What the passes so far have added. */
    language_definition definitions[LANGUAGE_MAX_DEFINITIONS];
    int definition_count;
    int randoms;                  /* calls of random functions */
    uint64_t convolution_results; /* a bit for each hidden array that holds one */
} language_unit;

/* CORE_NONE if it has no table, points or weights of this name. */
int language_find_table(const core_model *model, language_word name);

/* Checks that a key is a name that the model does not have yet, and copies it. */
bool language_declare(const language_source *source, const core_model *model,
                      const language_item *key, char name[CORE_NAME_SIZE]);

/* These give CORE_NONE if there is none of that name. */
int language_find_array(const core_model *model, language_word name);
int language_find_param(const core_model *model, language_word name);

/* Adds a hidden parameter. `place` is what an error points at. */
bool language_add_hidden(const language_unit *unit, language_offset place, core_type type,
                         int *param);

static inline core_type language_real_type(const core_model *model)
{
    return core_is_real(model->type) ? model->type : CORE_FLOAT32;
}

core_ref language_read_param(core_model *model, int param);

#endif
