/* A thread that waits for a signal, a saved file or a notification from the worker, and then wakes
 * the window, since SDL can wait for none of those. */
#ifndef VIEWER_WATCHER_H
#define VIEWER_WATCHER_H

#include "base/error.h"

typedef struct viewer_watcher viewer_watcher;

/* Call before any other thread starts, since it blocks the signals in all but the watcher. The
 * caller destroys *out, even after a failure. */
bool viewer_watcher_create(viewer_watcher **out, gridstep_error *err);
bool viewer_watcher_start(viewer_watcher *watcher, void (*wake)(void), gridstep_error *err);

/* Accepts NULL. */
void viewer_watcher_destroy(viewer_watcher *watcher);

/* Wakes the window. Any thread may call it, since it does not touch the display. */
void viewer_watcher_notify(void *watcher);

/* Watches this file instead of the last, or none if the path is empty. False if it cannot. */
bool viewer_watcher_watch(viewer_watcher *watcher, const char *path);

/* Whether the file has been saved since the last call. */
bool viewer_watcher_saw_change(viewer_watcher *watcher);

#endif
