/* What a program must know about a simulation's files so as to lose none of them. Private, as
 * gridstep_private.h is, and with the same conventions. */
#ifndef GRIDSTEP_FILES_H
#define GRIDSTEP_FILES_H

#include "gridstep.h"

/* ---- Files that are read ---- */

typedef enum {
    GRIDSTEP_SOURCE_RULE,      /* a rule file */
    GRIDSTEP_SOURCE_INIT,      /* an array of --init */
    GRIDSTEP_SOURCE_MODEL_FILE /* an array that a model's `file:` names */
} gridstep_source_kind;

/* A file that a simulation starts from, besides its input. */
typedef struct {
    gridstep_source_kind kind;
    const char *path;
    const char *field; /* that it starts; NULL if it is not a field's */
} gridstep_source;

/* The strings last only for the call. */
typedef bool gridstep_source_fn(void *user, const gridstep_source *source, gridstep_error *err);

bool gridstep_sim_sources(gridstep_sim *sim, gridstep_source_fn *take, void *user,
                          gridstep_error *err);

/* The same for what gridstep_check would read with this model. One that is not valid has none. */
bool gridstep_model_sources(const char *path, gridstep_source_fn *take, void *user,
                            gridstep_error *err);

/* The same for a rule that the user names, beside this input, which may be NULL. */
bool gridstep_rule_sources(const gridstep_sim_params *params, const char *input,
                           gridstep_source_fn *take, void *user, gridstep_error *err);

/* ---- Sizes ---- */

/* The least that gridstep_sim_save will write at any step: 0 where that depends on the cells. Fails
 * if the format cannot hold the cells as they are now. */
bool gridstep_sim_output_bytes(gridstep_sim *sim, const char *path,
                               const gridstep_save_params *params, uint64_t *bytes,
                               gridstep_error *err);

/* The same for what gridstep_recorder_create would record. */
uint64_t gridstep_recording_bytes(gridstep_sim *sim, uint64_t steps, uint64_t every);

/* ---- Saving over the input ---- */

/* Whether a picture of a rule's cells is sure to have a pixel for each, for so many steps. */
bool gridstep_sim_fits_picture(gridstep_sim *sim, uint64_t steps);

/* Whether the file `input` holds only a state, in the format that gridstep_sim_save would write to
 * `output`, which is a name of the same file. If not, the message says what would be lost. */
bool gridstep_holds_plain_state(const char *input, const char *output, gridstep_error *err);

/* gridstep_sim_save over such a file. A pattern keeps its comments, and the text after its cells.
 */
bool gridstep_sim_save_over(gridstep_sim *sim, const char *path, const gridstep_save_params *params,
                            gridstep_error *err);

#endif
