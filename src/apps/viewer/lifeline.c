#include "apps/viewer/lifeline.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/cli.h"
#include "apps/cli/pocl.h"

/* Xlib's handlers are the whole process's, and are passed nothing of ours. */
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
    cli_pocl_clean_up();
    fflush(stdout);
    _exit(CLI_EXIT_SYSTEM);
}

/* While the worker runs, a refused request means that the window was destroyed from outside. Later
 * it is only a call to wake the loop that the window's closing overtook. */
static int on_refusal(void *connection, void *event)
{
    (void)event;
    pthread_mutex_lock(&lock);
    const bool is_running = held != NULL;
    pthread_mutex_unlock(&lock);
    return is_running ? on_loss(connection) : 0;
}

typedef void (*any_handler)(void);

static void install(void *xlib, const char *setter, any_handler handler)
{
    const void *symbol = dlsym(xlib, setter);
    any_handler (*set)(any_handler);
    memcpy((void *)&set, (const void *)&symbol, sizeof symbol);
    if (symbol) set(handler);
}

void viewer_lifeline_rig(void)
{
    void *xlib = dlopen("libX11.so.6", RTLD_LAZY); /* stays loaded, for SDL to find */
    if (!xlib) return;
    install(xlib, "XSetIOErrorHandler", (any_handler)on_loss);
    install(xlib, "XSetErrorHandler", (any_handler)on_refusal);
}

void viewer_lifeline_hold(viewer_worker *worker)
{
    pthread_mutex_lock(&lock);
    held = worker;
    pthread_mutex_unlock(&lock);
}
