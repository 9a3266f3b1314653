/* Saving a simulation whole, and going on from there. formats/snapshot.h says what a state is. */
#ifndef SIM_SNAPSHOT_H
#define SIM_SNAPSHOT_H

#include "formats/snapshot.h"
#include "sim/model_sim.h"

/* Adds all that is needed to go on. The cells are read during archive_save, and must not change
 * before their turn there. */
bool sim_snapshot_add(gridstep_sim *sim, archive_writer *w, gridstep_error *err);

/* A simulation at the snapshot's own state, but for what `params` changes. The caller destroys *out
 * after a failure. */
bool sim_resume(const gridstep_sim_params *params, archive *a, const runtime_options *options,
                gridstep_sim **out, gridstep_error *err);

/* ---- The parts for rules, in rule_sim.c ---- */

bool sim_rule_resume(const gridstep_sim_params *params, archive *a, const runtime_options *options,
                     gridstep_sim **out, gridstep_error *err);

/* The box of the cells must lie on the grid. */
bool sim_rule_load_saved(gridstep_sim *sim, archive *a, snapshot_cells *cells, gridstep_error *err);

/* ---- The parts for models, in model_resume.c ---- */

/* What to compile. */
typedef struct {
    const char *text;
    language_overrides overrides; /* the size and the boundary */
    uint64_t seed;
} sim_resumption;

bool sim_model_resumption(const gridstep_sim_params *params, archive *a, sim_resumption *how,
                          gridstep_error *err);

/* Gives what was compiled its step and parameters, and marks the arrays that the snapshot is to
 * fill, which are all but those of --init. */
bool sim_model_restore(sim_model_sim *sim, const gridstep_sim_params *params, archive *a,
                       gridstep_error *err);

/* Both of those, and the compiling between them. */
bool sim_model_read_saved(sim_model_sim *sim, const gridstep_sim_params *params, archive *a,
                          gridstep_error *err);

/* The model as it was saved, or NULL for a rule. The caller frees *out, even after a failure. */
bool sim_saved_model(archive *a, core_model **out, gridstep_error *err);

/* Streams one array into the fields, and checks it. */
bool sim_model_load_saved(sim_model_sim *sim, archive *a, const char *prefix, int array,
                          gridstep_error *err);

/* Sets a bit of *stale for each constant that must be computed again, now that the simulation's
 * model differs from `as_saved` in its parameters, its boundary or the files that it names. */
bool sim_find_stale_constants(const sim_model_sim *sim, const core_model *as_saved,
                              bool has_new_boundary, archive *a, uint64_t *stale,
                              gridstep_error *err);

#endif
