#include "apps/cli/errand.h"

#include <signal.h>

static void *run_errand(void *context)
{
    cli_errand *errand = context;
    errand->has_failed = !errand->work(errand->context, &errand->failure);
    return NULL;
}

/* The thread is born deaf to signals, so that none cuts one of its writes short. */
void cli_errand_start(cli_errand *errand, cli_errand_fn *work, void *context)
{
    errand->work = work;
    errand->context = context;
    sigset_t stops, before;
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stops, &before);
    errand->has_thread = pthread_create(&errand->thread, NULL, run_errand, errand) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!errand->has_thread) run_errand(errand);
}

bool cli_errand_wait(cli_errand *errand, gridstep_error *err)
{
    if (errand->has_thread) pthread_join(errand->thread, NULL);
    errand->has_thread = false;
    const bool ok = !atomic_exchange(&errand->has_failed, false);
    if (!ok) base_set_error(err, errand->failure.status, "%s", errand->failure.message);
    gridstep_error_clear(&errand->failure);
    return ok;
}
