/* Settles a model's job from the parameters and a model's text or a snapshot. It uses no device. In
 * every call the caller frees the job or the model, even after a failure. */
#ifndef SIM_MODEL_INPUT_H
#define SIM_MODEL_INPUT_H

#include "formats/snapshot.h"
#include "sim/inputs.h"

bool sim_model_read(sim_inputs *inputs, const gridstep_sim_params *params, base_input *in,
                    core_job *job, gridstep_error *err);

/* Gives the job the snapshot's step and parameters too, and marks the arrays that the snapshot is
 * to fill. It has all of them, so the files that the model names are not read. */
bool sim_model_resume(sim_inputs *inputs, const gridstep_sim_params *params, archive *a,
                      core_job *job, gridstep_error *err);

/* What to compile to make a snapshot's model again. */
typedef struct {
    const char *text;
    language_overrides overrides; /* the size and the boundary */
    uint64_t seed;
} sim_model_source;

bool sim_model_source_of(const gridstep_sim_params *params, archive *a, sim_model_source *source,
                         gridstep_error *err);

/* The model as it was saved, or NULL for a rule. */
bool sim_saved_model(archive *a, bool with_probes, core_model **out, gridstep_error *err);

#endif
