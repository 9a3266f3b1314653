/* The simulation of a model. */
#ifndef ENGINE_MODEL_SIM_H
#define ENGINE_MODEL_SIM_H

#include "engine/models/fields.h"
#include "engine/sim.h"
#include "formats/archive.h"
#include "formats/fields.h"
#include "language/language.h"

typedef struct {
    gridstep_sim base;
    model_stencil *model;
    engine_model_problem problem;
    engine_fields *fields;
    model_fault fault;
    bool has_changed; /* since the start */
} engine_model_sim;

static inline engine_model_sim *engine_as_model(gridstep_sim *sim)
{
    return (engine_model_sim *)sim;
}

static inline size_t engine_array_bytes(const model_stencil *model, int array)
{
    return (size_t)model_array_cells(model, array) * model_type_size(model->type);
}

static inline gridstep_type engine_public_type(model_type type)
{
    switch (type) {
    case MODEL_FLOAT32: return GRIDSTEP_FLOAT32;
    case MODEL_FLOAT64: return GRIDSTEP_FLOAT64;
    case MODEL_INT32: return GRIDSTEP_INT32;
    default: return GRIDSTEP_UINT8;
    }
}

/* For the calls that only a model answers. Fails for a rule, and if the fields are lost. */
bool engine_sim_has_fields(const gridstep_sim *sim, gridstep_error *err);

/* A simulation that has neither a model nor fields yet. */
bool engine_model_sim_new(const engine_choices *choices, gridstep_sim **out, gridstep_error *err);

/* Completes the report, once it has both. */
void engine_model_describe(engine_model_sim *sim);

/* Fails if the parameters hold what only a rule takes. */
bool engine_model_overrides(const gridstep_sim_params *params, const char *name,
                            language_overrides *overrides, gridstep_error *err);

/* As language_read, with paths relative to the input's folder. */
bool engine_model_read(base_input *in, const language_overrides *overrides, model_stencil **out,
                       gridstep_error *err);

/* Reading an array's file. The caller closes file->in and frees *values, even after a failure. */
bool engine_model_open_file(const model_stencil *model, int array, formats_array_file *file,
                            gridstep_error *err);
bool engine_model_read_file(formats_array_file *file, base_warner warner, void **values,
                            gridstep_error *err);

/* Gives a simulation that has a model its fields. `saved` has the arrays that are marked so. */
bool engine_model_start(engine_model_sim *sim, archive *saved, uint64_t seed,
                        const engine_choices *choices, gridstep_error *err);

/* Two parts of that: finding room for the arrays, and filling one from its open file. */
bool engine_model_open_fields(engine_model_sim *sim, uint64_t seed, const engine_choices *choices,
                              gridstep_error *err);
bool engine_model_load_file(engine_model_sim *sim, formats_array_file *file, gridstep_error *err);

/* Looks at the fields again, and keeps their first fault. */
bool engine_model_find_fault(engine_model_sim *sim, gridstep_error *err);

/* Both fail with GRIDSTEP_NOT_FINITE, and the second looks at the fields again. */
bool engine_model_is_finite(const engine_model_sim *sim, gridstep_error *err);
bool engine_model_inspect(engine_model_sim *sim, gridstep_error *err);

/* Such as "(5, 9)", for the cell at this place in C order. */
base_label engine_cell_text(const model_stencil *model, int64_t cell);

/* In variables.c. A NULL name is the first field. */
bool engine_find_field(const model_stencil *model, const char *name, int *field,
                       gridstep_error *err);

/* In model_view.c. */
bool engine_model_view(engine_model_sim *sim, const gridstep_save_params *params,
                       formats_view *view, gridstep_error *err);
bool engine_model_check_save(gridstep_sim *sim, const char *path,
                             const gridstep_save_params *params, gridstep_error *err);
bool engine_model_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                       gridstep_error *err);

/* In model_exchange.c. */
bool engine_model_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                          gridstep_error *err);

#endif
