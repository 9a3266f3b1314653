/* Messages at the foot of the grid, which disappear after a while. */
#ifndef VIEWER_TOASTS_H
#define VIEWER_TOASTS_H

#include <stdbool.h>
#include <stddef.h>

enum { VIEWER_MAX_TOASTS = 3 };

typedef struct {
    char text[768];
    bool is_error;
    double until;
} viewer_toast;

/* Start it as {0}. */
typedef struct {
    viewer_toast items[VIEWER_MAX_TOASTS];
    size_t count;
} viewer_toasts;

/* A note replaces the last one; errors stay longer, and stack up. */
void viewer_toasts_add(viewer_toasts *toasts, const char *text, bool is_error);

/* Drops those whose time is up, and returns when the next one's is. */
double viewer_toasts_expire(viewer_toasts *toasts, double now);

#endif
