/* Messages at the foot of the grid, which go by themselves. */
#ifndef VIEWER_TOASTS_H
#define VIEWER_TOASTS_H

#include "apps/viewer/paint/kit.h"

enum { VIEWER_MAX_TOASTS = 3 };

typedef struct {
    char text[768];
    bool is_mistake;
    double until;
} viewer_toast;

/* Start it as {0}. */
typedef struct {
    viewer_toast items[VIEWER_MAX_TOASTS];
    size_t count;
} viewer_toasts;

/* A note takes the place of the last one; mistakes stay longer, and pile up. */
void viewer_toasts_add(viewer_toasts *toasts, const char *text, bool is_mistake);

/* Drops those whose time is up, and returns when the next one's is. */
double viewer_toasts_expire(viewer_toasts *toasts, double now);

/* `trouble`, unless it is empty, is a lasting message with some advice under it. */
void viewer_draw_toasts(viewer_kit *kit, const viewer_toasts *toasts, viewer_rect stage,
                        const char *trouble, const char *advice);

#endif
