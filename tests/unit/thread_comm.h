/* Ranks that are threads of one process. As in MPI at its strictest, no send ends before its
 * receive has begun. */
#ifndef TESTS_THREAD_COMM_H
#define TESTS_THREAD_COMM_H

#include "gridstep.h"
#include "runtime/options.h"

enum { THREAD_COMM_MAX_RANKS = 7 };

/* Starts the other ranks, and gives rank 0's communicator. One job may run at a time. */
const gridstep_comm *thread_comm_start(int ranks, runtime_overrides tuning);

/* Dismisses them. */
void thread_comm_end(void);

#endif
