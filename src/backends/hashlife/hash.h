/* The hash of docs/reference/reproducibility.md, from a dag. */
#ifndef HASHLIFE_HASH_H
#define HASHLIFE_HASH_H

#include "backends/hashlife/leaves.h"
#include "core/dag/dag.h"
#include "core/stats.h"

/* Fills in the hash of stats that core_dag_measure has made. Each row of cells adds a term that
 * depends on its place, so equal squares save nothing, and it sets `lacks_hash` if they are many.
 */
bool hashlife_hash(const core_dag *dag, const hashlife_vectors *vectors, core_stats *stats,
                   gridstep_error *err);

#endif
