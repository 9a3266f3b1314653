/* Runs one function at a time on a background thread, while the caller goes on stepping. */
#ifndef CLI_TASK_H
#define CLI_TASK_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"

typedef bool cli_task_fn(void *context, gridstep_error *err);

/* Start it as {0}. It must not move while it is running. */
typedef struct {
    cli_task_fn *work;
    void *context;
    pthread_t thread;
    bool has_thread;
    atomic_bool has_failed; /* the only member that may be read before cli_task_wait */
    gridstep_error failure;
} cli_task;

/* The previous task must have been waited for. If no thread can be started, the work is done before
 * this returns. */
void cli_task_start(cli_task *task, cli_task_fn *work, void *context);

/* Returns the task's result. Succeeds at once if none was started. */
bool cli_task_wait(cli_task *task, gridstep_error *err);

#endif
