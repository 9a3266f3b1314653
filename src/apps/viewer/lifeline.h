/* Xlib ends the program when its connection breaks, as when ssh drops or the window is killed. This
 * lets the worker write its files first. */
#ifndef VIEWER_LIFELINE_H
#define VIEWER_LIFELINE_H

#include "apps/viewer/worker/worker.h"

/* Call before the display is opened: SDL puts back what it found before it closes the display. */
void viewer_lifeline_rig(void);

/* Takes the worker. */
void viewer_lifeline_hold(viewer_worker *worker);

/* viewer_worker_finish for that worker. */
int viewer_lifeline_finish(void);

#endif
