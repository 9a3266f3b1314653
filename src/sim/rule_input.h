/* Settles a rule's job from the parameters and the input, and holds its starting cells until a
 * backend takes them. It uses no device. */
#ifndef SIM_RULE_INPUT_H
#define SIM_RULE_INPUT_H

#include "formats/npy_cells.h"
#include "formats/snapshot.h"
#include "sim/inputs.h"

/* Start it with `inputs`, do not move it, and free it even after a failure. */
typedef struct {
    sim_inputs *inputs;
    core_job job; /* for the caller to take over */
    base_logger logger;
    bool may_crop; /* live cells off the grid are dropped, and not refused */

    /* The cells are those of the first of these that it has. */
    core_soup soup;
    snapshot_cells *saved; /* still in `snapshot` */
    npy_cells array;       /* still in `in` */
    core_pattern pattern;  /* placed on the grid */

    archive *snapshot;
    base_input in;
} sim_rule_input;

/* `in` is NULL if there is no input. With `streams`, a .npy file is taken over and is read only as
 * the backend takes its rows, for a grid that no one process may hold. */
bool sim_rule_read(sim_rule_input *input, const gridstep_sim_params *params, base_input *in,
                   bool streams, gridstep_error *err);

/* Starts from the state of a snapshot that has this prefix. With `streams`, the snapshot is
 * borrowed and the cells go straight from there to the backend, unless some lie off the grid. */
bool sim_rule_resume(sim_rule_input *input, const gridstep_sim_params *params, archive *a,
                     const char *prefix, bool streams, gridstep_error *err);

/* Gives the starting cells, and checks those that were streamed once the backend has taken them. */
bool sim_rule_start(sim_rule_input *input, const core_job *job, core_start *start,
                    gridstep_error *err);
bool sim_rule_finish(sim_rule_input *input, const core_job *job, gridstep_error *err);

void sim_rule_input_free(sim_rule_input *input);

#endif
