/* Shares out the points of injections and probes.
 *
 * A rank samples the points whose lower row is its own, and injects those that touch its rows. For
 * a chained injection it also repeats, in its halo, the earlier points that those depend on. */
#ifndef DISTRIBUTED_POINTS_H
#define DISTRIBUTED_POINTS_H

#include "backends/distributed/partition.h"
#include "backends/distributed/reach.h"

/* The halo that a rank needs for a pass with points, in rows. */
int64_t slab_points_halo(const core_model *model, const core_pass *pass, slab_pass_reach reach,
                         const slab_partition *partition, int rank);

/* Gives each such pass of a model from slab_unpack_model a new table, of the rank's points at their
 * places in its slab. Their numbers in the old table follow its last row. */
bool slab_keep_own_points(core_model *model, const slab_pass_reach *reach,
                          const slab_partition *partition, int rank, gridstep_error *err);

/* Fills in the rank that samples each of the values that the probes give after a step. */
void slab_find_samplers(const core_model *model, const slab_partition *partition, int *ranks);

#endif
