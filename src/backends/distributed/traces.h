/* Collects the probes' values on rank 0. */
#ifndef DISTRIBUTED_TRACES_H
#define DISTRIBUTED_TRACES_H

#include "backends/distributed/requests.h"

/* Writes a row for each of the `steps` steps that the ranks have just taken. */
bool slab_gather_traces(slab_rank *root, const core_model *model, uint64_t steps, char *to,
                        gridstep_error *err);

#endif
