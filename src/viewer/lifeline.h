/* Xlib ends the program when its connection breaks, as when ssh drops or the window is killed. This
 * lets the worker write its files first. */
#ifndef VIEWER_LIFELINE_H
#define VIEWER_LIFELINE_H

#include "viewer/worker/worker.h"

/* Takes the worker. Call once the display is open. */
void viewer_lifeline_hold(viewer_worker *worker);

/* viewer_worker_finish for that worker. */
int viewer_lifeline_finish(void);

#endif
