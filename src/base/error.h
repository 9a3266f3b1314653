/* Failures and warnings. Inside the library a function returns false and fills in `err`, which is
 * never NULL there. The message is written where the cause is known. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "gridstep.h"

#define BASE_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* The format's arguments may include err's current message. */
void base_set_error(gridstep_error *err, gridstep_status status, const char *format, ...)
    BASE_PRINTF(3, 4);

/* `return base_fail(err, status, format, ...)`. A macro, so that analysers see the false. */
#define base_fail(...) (base_set_error(__VA_ARGS__), base_false())
#define base_invalid(err, ...) base_fail(err, GRIDSTEP_INVALID, __VA_ARGS__)
#define base_out_of_memory(err) base_fail(err, GRIDSTEP_NO_MEMORY, "out of memory")

static inline bool base_false(void)
{
    return false;
}

/* Returns the status of a public function, and moves *inner to the caller's err, which may be
 * NULL. */
gridstep_status base_return_status(bool ok, gridstep_error *inner, gridstep_error *err);

typedef struct {
    gridstep_warning_fn *callback; /* may be NULL */
    void *user;
} base_logger;

void base_warn(base_logger logger, const char *format, ...) BASE_PRINTF(2, 3);

#endif
