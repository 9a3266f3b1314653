#include "apps/viewer/state/toasts.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/numbers.h"

#define NOTE_SECONDS 3.0
#define ERROR_SECONDS 10.0

void viewer_toasts_add(viewer_toasts *toasts, const char *text, bool is_error)
{
    viewer_toast *items = toasts->items;
    if (toasts->count && !items[toasts->count - 1].is_error) toasts->count--;
    if (toasts->count == VIEWER_MAX_TOASTS)
        memmove(items, items + 1, --toasts->count * sizeof *items);
    viewer_toast *toast = &items[toasts->count++];
    snprintf(toast->text, sizeof toast->text, "%s", text);
    /* An error is not capitalised, since it may begin with a file's name. */
    if (!is_error) *toast->text = (char)toupper((unsigned char)*text);
    toast->is_error = is_error;
    toast->until = base_now() + (is_error ? ERROR_SECONDS : NOTE_SECONDS);
}

double viewer_toasts_expire(viewer_toasts *toasts, double now)
{
    double next = INFINITY;
    size_t kept = 0;
    for (size_t i = 0; i < toasts->count; i++) {
        if (toasts->items[i].until <= now) continue;
        next = fmin(next, toasts->items[i].until);
        if (kept++ != i) toasts->items[kept - 1] = toasts->items[i];
    }
    toasts->count = kept;
    return next;
}
