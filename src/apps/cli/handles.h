/* Short forms of calls of gridstep.h that all the programs make. */
#ifndef CLI_HANDLES_H
#define CLI_HANDLES_H

#include "gridstep.h"

/* gridstep_sim_create in a context of its own, with a profiler and a communicator if they are not
 * NULL. */
bool cli_create_sim(gridstep_sim_params params, gridstep_profiler *profiler,
                    const gridstep_comm *comm, gridstep_sim **out, gridstep_error *err);

/* `index` is that of a field or a constant among the variables. */
const char *cli_field_name(const gridstep_sim *sim, uint64_t index);

bool cli_is_real(gridstep_type type);

/* One of the values that gridstep_sim_read gave. */
double cli_value_at(gridstep_type type, const void *values, uint64_t index);

/* A model's scalar, as it is now. */
typedef struct {
    const char *name;
    double value;
    bool is_whole;
} cli_scalar;

/* Gives the next scalar, from an *index of 0 on. False past the last. */
bool cli_next_scalar(const gridstep_sim *sim, uint64_t *index, cli_scalar *scalar);

/* Whether it is the model that failed, and the simulation holds the step at which it did. */
static inline bool cli_is_model_failure(gridstep_status status)
{
    return status == GRIDSTEP_NOT_FINITE || status == GRIDSTEP_NOT_CONVERGED;
}

gridstep_report cli_report_of(const gridstep_sim *sim);
gridstep_report cli_report_of_batch(const gridstep_batch *batch);

#endif
