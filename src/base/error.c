#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const char no_room_for_message[] = "out of memory";

void gridstep_error_clear(gridstep_error *err)
{
    if (!err) return;
    if (err->message != no_room_for_message) free((void *)err->message);
    *err = (gridstep_error){0};
}

void base_set_error(gridstep_error *err, gridstep_status status, const char *format, ...)
{
    char *message;
    va_list args;
    va_start(args, format);
    const bool formatted = vasprintf(&message, format, args) >= 0;
    va_end(args);
    gridstep_error_clear(err);
    *err = (gridstep_error){formatted ? message : no_room_for_message, status};
}

gridstep_status base_outcome(bool ok, gridstep_error *inner, gridstep_error *err)
{
    const gridstep_status status = ok ? GRIDSTEP_OK : inner->status;
    if (!ok && err) {
        gridstep_error_clear(err);
        *err = *inner;
    } else {
        gridstep_error_clear(inner);
    }
    return status;
}

void base_warn(base_warner warner, const char *format, ...)
{
    if (!warner.callback) return;
    char *message;
    va_list args;
    va_start(args, format);
    const bool formatted = vasprintf(&message, format, args) >= 0;
    va_end(args);
    warner.callback(warner.user, formatted ? message : format);
    if (formatted) free(message);
}
