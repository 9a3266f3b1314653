/* The simulation of a model. */
#ifndef SIM_MODEL_SIM_H
#define SIM_MODEL_SIM_H

#include "backends/fields.h"
#include "compiler/language/language.h"
#include "formats/archive.h"
#include "formats/fields.h"
#include "sim/sim.h"

typedef struct {
    gridstep_sim base;
    core_model *model;
    backend_model_problem problem;
    backend_fields *fields;
    core_fault fault;
    bool has_changed; /* since the start */
} sim_model_sim;

static inline sim_model_sim *sim_as_model(gridstep_sim *sim)
{
    return (sim_model_sim *)sim;
}

static inline size_t sim_array_bytes(const core_model *model, int array)
{
    return (size_t)core_array_cells(model, array) * core_type_size(model->type);
}

static inline gridstep_type sim_public_type(core_type type)
{
    switch (type) {
    case CORE_FLOAT32: return GRIDSTEP_FLOAT32;
    case CORE_FLOAT64: return GRIDSTEP_FLOAT64;
    case CORE_INT32: return GRIDSTEP_INT32;
    default: return GRIDSTEP_UINT8;
    }
}

/* For the calls that only a model answers. Fails for a rule, and if the fields are lost. */
bool sim_has_fields(const gridstep_sim *sim, gridstep_error *err);

/* A simulation that has neither a model nor fields yet. */
bool sim_model_sim_new(const runtime_options *options, gridstep_sim **out, gridstep_error *err);

/* Completes the report, once it has both. */
void sim_model_describe(sim_model_sim *sim);

/* Fails if the parameters hold what only a rule takes. */
bool sim_model_overrides(const gridstep_sim_params *params, const char *name,
                         language_overrides *overrides, gridstep_error *err);

/* As language_read, with paths relative to the input's folder. */
bool sim_model_read(base_input *in, const language_overrides *overrides, core_model **out,
                    gridstep_error *err);

/* Reading an array's file. The caller closes file->in and frees *values, even after a failure. */
bool sim_model_open_file(const core_model *model, int array, formats_array_file *file,
                         gridstep_error *err);
bool sim_model_read_file(formats_array_file *file, base_warner warner, void **values,
                         gridstep_error *err);

/* Gives a simulation that has a model its fields. `saved` has the arrays that are marked so. */
bool sim_model_start(sim_model_sim *sim, archive *saved, uint64_t seed,
                     const runtime_options *options, gridstep_error *err);

/* Two parts of that: finding room for the arrays, and filling one from its open file. */
bool sim_model_open_fields(sim_model_sim *sim, uint64_t seed, const runtime_options *options,
                           gridstep_error *err);
bool sim_model_load_file(sim_model_sim *sim, formats_array_file *file, gridstep_error *err);

/* Looks at the fields again, and keeps their first fault. */
bool sim_model_find_fault(sim_model_sim *sim, gridstep_error *err);

/* Both fail with GRIDSTEP_NOT_FINITE, and the second looks at the fields again. */
bool sim_model_is_finite(const sim_model_sim *sim, gridstep_error *err);
bool sim_model_inspect(sim_model_sim *sim, gridstep_error *err);

/* Such as "(5, 9)", for the cell at this place in C order. */
base_label sim_cell_text(const core_model *model, int64_t cell);

/* In variables.c. A NULL name is the first field. */
bool sim_find_field(const core_model *model, const char *name, int *field, gridstep_error *err);

/* In model_view.c. */
bool sim_model_view(sim_model_sim *sim, const gridstep_save_params *params, formats_view *view,
                    gridstep_error *err);
bool sim_model_check_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                          gridstep_error *err);
bool sim_model_save(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                    gridstep_error *err);

/* In model_exchange.c. */
bool sim_model_compare(gridstep_sim *a, gridstep_sim *b, gridstep_difference *difference,
                       gridstep_error *err);

#endif
