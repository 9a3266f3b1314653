#include "apps/viewer/disconnect.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "apps/cli/cli.h"
#include "apps/cli/pocl.h"

/* Xlib's handlers are global and get no user pointer. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static viewer_worker *running_worker;

int viewer_disconnect_finish_worker(void)
{
    pthread_mutex_lock(&lock);
    const int status = running_worker ? viewer_worker_finish(running_worker) : CLI_EXIT_SYSTEM;
    running_worker = NULL;
    pthread_mutex_unlock(&lock);
    return status;
}

static int on_io_error(void *connection)
{
    (void)connection;
    fputs("gridstep: the connection to the display was lost\n", stderr);
    viewer_disconnect_finish_worker();
    cli_pocl_clean_up();
    fflush(stdout);
    _exit(CLI_EXIT_SYSTEM);
}

/* While the worker runs, a failed request means that the window was destroyed from outside. After
 * that, it is only a wake-up event that arrived after the window closed. */
static int on_request_error(void *connection, void *event)
{
    (void)event;
    pthread_mutex_lock(&lock);
    const bool is_running = running_worker != NULL;
    pthread_mutex_unlock(&lock);
    return is_running ? on_io_error(connection) : 0;
}

typedef void (*any_handler)(void);

static void install(void *xlib, const char *setter, any_handler handler)
{
    const void *symbol = dlsym(xlib, setter);
    any_handler (*set)(any_handler);
    memcpy((void *)&set, (const void *)&symbol, sizeof symbol);
    if (symbol) set(handler);
}

void viewer_disconnect_install(void)
{
    void *xlib = dlopen("libX11.so.6", RTLD_LAZY); /* stays loaded, for SDL to find */
    if (!xlib) return;
    install(xlib, "XSetIOErrorHandler", (any_handler)on_io_error);
    install(xlib, "XSetErrorHandler", (any_handler)on_request_error);
}

void viewer_disconnect_set_worker(viewer_worker *worker)
{
    pthread_mutex_lock(&lock);
    running_worker = worker;
    pthread_mutex_unlock(&lock);
}
