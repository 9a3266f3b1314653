/* Ranks that are threads of one process, and share one device. As in MPI at its strictest, no send
 * ends before its receive has begun. */
#ifndef DISTRIBUTED_THREADS_H
#define DISTRIBUTED_THREADS_H

#include "runtime/options.h"

enum { SLAB_MAX_THREADS = 64 };

typedef struct slab_threads slab_threads;

/* Starts all the ranks but the caller, which is rank 0. The caller ends *threads, even after a
 * failure. */
bool slab_threads_start(int ranks, runtime_overrides tuning, slab_threads **threads,
                        gridstep_error *err);

/* Rank 0's communicator. */
const gridstep_comm *slab_threads_comm(const slab_threads *threads);

/* Dismisses the ranks and waits for them. Accepts NULL. */
void slab_threads_end(slab_threads *threads);

#endif
