#include "viewer/lifeline.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

/* Xlib has one handler for the process, and passes it nothing of ours. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static viewer_worker *held;

int viewer_lifeline_finish(void)
{
    pthread_mutex_lock(&lock);
    const int status = held ? viewer_worker_finish(held) : CLI_EXIT_SYSTEM;
    held = NULL;
    pthread_mutex_unlock(&lock);
    return status;
}

static int on_loss(void *connection)
{
    (void)connection;
    fputs("gridstep: the connection to the display was lost\n", stderr);
    viewer_lifeline_finish();
    fflush(stdout);
    _exit(CLI_EXIT_SYSTEM);
}

void viewer_lifeline_hold(viewer_worker *worker)
{
    held = worker;
    void *xlib = dlopen("libX11.so.6", RTLD_LAZY | RTLD_NOLOAD); /* if SDL has loaded it */
    if (!xlib) return;
    const void *symbol = dlsym(xlib, "XSetIOErrorHandler");
    void *(*set_handler)(int (*)(void *));
    memcpy((void *)&set_handler, (const void *)&symbol, sizeof symbol);
    if (symbol) set_handler(on_loss);
    dlclose(xlib);
}
