/* Turns parameters into a job, whatever the input is, and later gives a backend the starting cells.
 */
#ifndef SIM_START_H
#define SIM_START_H

#include "sim/rule_input.h"
#include "sim/sim.h"

/* Where a job's starting cells wait. Start it as {0}, and free it even after a failure. */
typedef struct {
    sim_rule_input *rule;
    sim_stop *stop;            /* of a rule, or NULL */
    archive *snapshot;         /* of a model; it belongs to the inputs */
    formats_array_file *files; /* of a model that is alone, for each array */
    gridstep_sim *parked;      /* a host copy to go on from, in place of those; borrowed */
} sim_start;

/* How much of an input may stay in its file until the backend takes it. */
typedef enum {
    SIM_READ_ALL,         /* the members of a batch cannot all keep files open */
    SIM_STREAM_SNAPSHOTS, /* and a model's arrays are opened at once, to find a mistake early */
    SIM_STREAM_ARRAYS     /* and a rule's .npy too */
} sim_streaming;

/* The caller frees *job, even after a failure. */
bool sim_start_read(sim_inputs *inputs, const gridstep_sim_params *params, sim_streaming streaming,
                    core_job *job, sim_start *start, gridstep_error *err);

/* Gives every member of a new group its cells. A model that starts with NaN or infinity is no
 * failure. *failed is set if one member is at fault. */
bool sim_start_group(sim_group *group, sim_start *const *starts, gridstep_sim **failed,
                     gridstep_error *err);

void sim_start_free(sim_start *start);

#endif
