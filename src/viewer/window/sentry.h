/* A thread that sleeps until a signal comes or a file is saved, and then wakes the window, which
 * can wait for neither. */
#ifndef VIEWER_SENTRY_H
#define VIEWER_SENTRY_H

#include "base/error.h"

typedef struct viewer_sentry viewer_sentry;

/* Call before any other thread starts, since it keeps the signals from them all. The caller
 * destroys *out, even after a failure. */
bool viewer_sentry_create(viewer_sentry **out, gridstep_error *err);
bool viewer_sentry_start(viewer_sentry *sentry, void (*wake)(void), gridstep_error *err);

/* Accepts NULL. */
void viewer_sentry_destroy(viewer_sentry *sentry);

/* Watches this file instead of the last, or none if the path is empty. False if it cannot. */
bool viewer_sentry_watch(viewer_sentry *sentry, const char *path);

/* Whether the file has been saved since the last call. */
bool viewer_sentry_saw_change(viewer_sentry *sentry);

#endif
