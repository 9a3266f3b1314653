#include "apps/cli/task.h"

#include <signal.h>

static void *run_task(void *context)
{
    cli_task *task = context;
    task->has_failed = !task->work(task->context, &task->failure);
    return NULL;
}

/* The thread starts with signals blocked, so that none interrupts one of its writes. */
void cli_task_start(cli_task *task, cli_task_fn *work, void *context)
{
    task->work = work;
    task->context = context;
    sigset_t stops, before;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, &before);
    task->has_thread = pthread_create(&task->thread, NULL, run_task, task) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!task->has_thread) run_task(task);
}

bool cli_task_wait(cli_task *task, gridstep_error *err)
{
    if (task->has_thread) pthread_join(task->thread, NULL);
    task->has_thread = false;
    const bool ok = !atomic_exchange(&task->has_failed, false);
    if (!ok) base_set_error(err, task->failure.status, "%s", task->failure.message);
    gridstep_error_clear(&task->failure);
    return ok;
}
