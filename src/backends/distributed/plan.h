/* Whether a job can be cut into slabs, and how. */
#ifndef DISTRIBUTED_PLAN_H
#define DISTRIBUTED_PLAN_H

#include "backends/backend.h"
#include "backends/distributed/partition.h"
#include "backends/distributed/reach.h"

/* The partition gets the halo that the `init`s and any passes need. Other steps need reach->update
 * rows each. */
bool slab_plan(const core_job *job, const runtime_options *options, int ranks,
               slab_partition *partition, slab_reach *reach, gridstep_error *err);

#endif
