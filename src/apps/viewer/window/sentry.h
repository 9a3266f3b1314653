/* A thread that sleeps until a signal comes, a file is saved or the worker rings, and then wakes
 * the window, which can wait for none of those. */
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

/* Any thread may call it, and so need not touch the display. */
void viewer_sentry_ring(void *sentry);

/* Watches this file instead of the last, or none if the path is empty. False if it cannot. */
bool viewer_sentry_watch(viewer_sentry *sentry, const char *path);

/* Whether the file has been saved since the last call. */
bool viewer_sentry_saw_change(viewer_sentry *sentry);

#endif
