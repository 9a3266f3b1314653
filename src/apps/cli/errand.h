/* One piece of work at a time, on a thread of its own, while the caller goes on stepping. */
#ifndef CLI_ERRAND_H
#define CLI_ERRAND_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"

typedef bool cli_errand_fn(void *context, gridstep_error *err);

/* Start it as {0}. It must not move while it is under way. */
typedef struct {
    cli_errand_fn *work;
    void *context;
    pthread_t thread;
    bool has_thread;
    atomic_bool has_failed; /* the only member to be looked at before cli_errand_wait */
    gridstep_error failure;
} cli_errand;

/* The last must have been waited for. If there is no thread to be had, the work is done at once. */
void cli_errand_start(cli_errand *errand, cli_errand_fn *work, void *context);

/* Hands over its failure, if it had one. Succeeds at once if none was started. */
bool cli_errand_wait(cli_errand *errand, gridstep_error *err);

#endif
