/* The simulation of a model. */
#ifndef ENGINE_MODEL_SIM_H
#define ENGINE_MODEL_SIM_H

#include "engine/fields.h"
#include "engine/sim.h"
#include "formats/fields.h"

typedef struct {
    gridstep_sim base;
    model_stencil *model;
    engine_model_problem problem;
    engine_fields *fields;
    model_fault fault;
    bool has_changed; /* since the start */
    /* Counting reads a whole field, and a summary asks twice. Bit i says that censuses[i] holds. */
    uint64_t counted;
    model_field_census censuses[MODEL_MOST_ARRAYS];
} engine_model_sim;

static inline engine_model_sim *engine_as_model(gridstep_sim *sim)
{
    return (engine_model_sim *)sim;
}

static inline size_t engine_array_bytes(const model_stencil *model, int array)
{
    return (size_t)model_array_cells(model, array) * model_type_size(model->type);
}

/* For the calls that only a model answers. Fails for a rule, and if the fields are lost. */
bool engine_sim_has_fields(const gridstep_sim *sim, gridstep_error *err);

/* Forgets what was known about the fields. */
void engine_model_touch(engine_model_sim *sim);

/* Both fail with GRIDSTEP_NOT_FINITE, and the second looks at the fields again. */
bool engine_model_is_finite(const engine_model_sim *sim, gridstep_error *err);
bool engine_model_inspect(engine_model_sim *sim, gridstep_error *err);

/* Such as "(5, 9)", for the cell at this place in C order. */
base_label engine_cell_text(const model_stencil *model, int64_t cell);

/* In model_view.c. */
bool engine_find_field(const model_stencil *model, const char *name, int *field,
                       gridstep_error *err);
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
