/* Ranks that are threads of one process. As in MPI at its strictest, no send ends before its
 * receive has begun. */
#ifndef TESTS_THREAD_LINK_H
#define TESTS_THREAD_LINK_H

#include "gridstep_slabs.h"
#include "runtime/options.h"

enum { THREAD_LINK_MAX_RANKS = 7 };

/* Starts the other ranks, and gives rank 0's link. One job may run at a time. Each rank keeps a
 * device of its own from job to job, and rank 0's is put in *tuning. */
const gridstep_link *thread_link_start(int ranks, runtime_tuning *tuning);

/* Dismisses them. */
void thread_link_end(void);

#endif
