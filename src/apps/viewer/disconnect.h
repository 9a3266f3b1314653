/* Xlib ends the program when its connection breaks, as when ssh drops or the window is killed. This
 * module's handlers let the worker write its files first. */
#ifndef VIEWER_DISCONNECT_H
#define VIEWER_DISCONNECT_H

#include "apps/viewer/worker/worker.h"

/* Call before the display is opened, since SDL restores the handlers that it found when it closes
 * the display. */
void viewer_disconnect_install(void);

/* Takes ownership of the worker. */
void viewer_disconnect_set_worker(viewer_worker *worker);

/* Calls viewer_worker_finish on that worker, once, from whichever thread gets here first. */
int viewer_disconnect_finish_worker(void);

#endif
