#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/c_locale.h"

static const char out_of_memory_message[] = "out of memory";

void gridstep_error_clear(gridstep_error *err)
{
    if (!err) return;
    if (err->message != out_of_memory_message) free((void *)err->message);
    *err = (gridstep_error){0};
}

void base_set_error(gridstep_error *err, gridstep_status status, const char *format, ...)
{
    char *message;
    va_list args;
    va_start(args, format);
    const bool formatted = base_vasprintf(&message, format, args) >= 0;
    va_end(args);
    gridstep_error_clear(err);
    *err = (gridstep_error){formatted ? message : out_of_memory_message, status};
}

gridstep_status base_return_status(bool ok, gridstep_error *inner, gridstep_error *err)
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

void base_warn(base_logger logger, const char *format, ...)
{
    if (!logger.callback) return;
    char *message;
    va_list args;
    va_start(args, format);
    const bool formatted = base_vasprintf(&message, format, args) >= 0;
    va_end(args);
    logger.callback(logger.user, formatted ? message : format);
    if (formatted) free(message);
}
