/* language: a model's YAML and expressions to a core_model, with a compiler's messages.
 * Depends on model. Keeps no state. */
#ifndef LANGUAGE_LANGUAGE_H
#define LANGUAGE_LANGUAGE_H

#include "base/input.h"
#include "core/model.h"

/* What the user changes from outside the file. {0} changes nothing. */
typedef struct {
    uint64_t size[CORE_MAX_AXES]; /* the sides that are not given are 0 */
    const char *boundary;         /* as --boundary has it */
    const char *const *set;       /* "NAME=VALUE", up to a NULL */
    const char *const *init;      /* "NAME=FILE.npy", up to a NULL */

    /* For a model's text from a snapshot, with the boundary that replaced its own there, if any. */
    bool is_stored;
    const char *stored_boundary;
} language_overrides;

/* Whether the input, of which this consumes nothing, is a model rather than a pattern. */
bool language_recognises(base_input *in);

/* Paths in the model are relative to `folder`, which ends in a slash or is empty. The caller frees
 * *out with core_model_free. */
bool language_read(base_input *in, const char *folder, const language_overrides *overrides,
                   core_model **out, gridstep_error *err);

/* Gives a variant of the model another size, parameters and files; not another boundary, which is
 * compiled in. The caller frees *out, even after a failure, and before the model. */
bool language_vary(const core_model *model, const language_overrides *overrides, core_model **out,
                   gridstep_error *err);

#endif
