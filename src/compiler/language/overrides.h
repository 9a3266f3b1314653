/* Applies what the user changes from outside the model's file. */
#ifndef LANGUAGE_OVERRIDES_H
#define LANGUAGE_OVERRIDES_H

#include "core/model.h"

/* {0} changes nothing. */
typedef struct {
    uint64_t size[CORE_MAX_AXES]; /* the sides that are not given are 0 */
    const char *boundary;         /* as params->boundary has it */
    const char *const *set;       /* "NAME=VALUE", up to a NULL */
    const char *const *init;      /* "NAME=FILE.npy", up to a NULL */
    const char *stop;             /* a condition, or NULL */
    bool samples_probes;

    /* For a model's text from a snapshot, with the boundary that replaced its own there, if any. */
    bool is_stored;
    const char *stored_boundary;
} language_overrides;

/* Gives a variant of the model another size, parameters and files; not another boundary or stop
 * condition, which are compiled in. The caller frees *out, even after a failure, and before the
 * model. */
bool language_vary(const core_model *model, const language_overrides *overrides, core_model **out,
                   gridstep_error *err);

#define LANGUAGE_TOO_LARGE "a model can have at most 2^48 cells"
bool language_is_too_large(const core_model *model);

/* The model has 0 axes if its file gives no size. */
bool language_override_size(core_model *model, const uint64_t size[CORE_MAX_AXES],
                            gridstep_error *err);

/* `text` may be NULL. */
bool language_override_boundary(const core_model *model, const char *text,
                                core_edge edges[CORE_MAX_AXES][2], gridstep_error *err);

/* Applies the `set` and `init` lists. */
bool language_override_values(core_model *model, const language_overrides *overrides,
                              gridstep_error *err);

#endif
