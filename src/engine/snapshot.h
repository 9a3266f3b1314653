/* Saving a simulation whole, and going on from there. formats/snapshot.h says what a state is. */
#ifndef ENGINE_SNAPSHOT_H
#define ENGINE_SNAPSHOT_H

#include "engine/models/model_sim.h"
#include "formats/snapshot.h"

/* Adds all that is needed to go on. The cells are read during archive_save, and must not change
 * before their turn there. */
bool engine_snapshot_add(gridstep_sim *sim, archive_writer *w, gridstep_error *err);

/* A simulation at the snapshot's own state, but for what `params` changes. The caller destroys *out
 * after a failure. */
bool engine_resume(const gridstep_sim_params *params, archive *a, const engine_choices *choices,
                   gridstep_sim **out, gridstep_error *err);

/* ---- The parts for rules, in rule_sim.c ---- */

bool engine_rule_resume(const gridstep_sim_params *params, archive *a,
                        const engine_choices *choices, gridstep_sim **out, gridstep_error *err);

/* The box of the cells must lie on the grid. */
bool engine_rule_load_saved(gridstep_sim *sim, archive *a, snapshot_cells *cells,
                            gridstep_error *err);

/* ---- The parts for models, in model_resume.c ---- */

/* What to compile. */
typedef struct {
    const char *text;
    language_overrides overrides; /* the size and the boundary */
    uint64_t seed;
} engine_resumption;

bool engine_model_resumption(const gridstep_sim_params *params, archive *a, engine_resumption *how,
                             gridstep_error *err);

/* Gives what was compiled its step and parameters, and marks the arrays that the snapshot is to
 * fill, which are all but those of --init. */
bool engine_model_restore(engine_model_sim *sim, const gridstep_sim_params *params, archive *a,
                          gridstep_error *err);

/* Both of those, and the compiling between them. */
bool engine_model_read_saved(engine_model_sim *sim, const gridstep_sim_params *params, archive *a,
                             gridstep_error *err);

/* The model as it was saved, or NULL for a rule. The caller frees *out, even after a failure. */
bool engine_saved_model(archive *a, model_stencil **out, gridstep_error *err);

/* Streams one array into the fields, and checks it. */
bool engine_model_load_saved(engine_model_sim *sim, archive *a, const char *prefix, int array,
                             gridstep_error *err);

/* Sets a bit of *stale for each constant that must be computed again, now that the simulation's
 * model differs from `as_saved` in its parameters, its boundary or the files that it names. */
bool engine_find_stale_constants(const engine_model_sim *sim, const model_stencil *as_saved,
                                 bool has_new_boundary, archive *a, uint64_t *stale,
                                 gridstep_error *err);

#endif
