/* What the C tests share. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "gridstep.h"

/* cmocka's failures jump away, but are not declared so. This tells compilers and analysers. */
#define check_fail(...)                                                                            \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

/* For a call that returns true on success and has `&err` among its arguments. */
#define check_ok(call)                                                                             \
    do {                                                                                           \
        gridstep_error err = {0};                                                                  \
        if (!(call)) check_fail("%s: %s", #call, err.message);                                     \
    } while (0)

static inline void check_error(gridstep_error *err, gridstep_status status, const char *part)
{
    if (err->status != status || !err->message || !strstr(err->message, part))
        check_fail("expected status %d with '%s', got %d with '%s'", status, part, err->status,
                   err->message ? err->message : "");
    gridstep_error_clear(err);
}

/* For a call with `&err` that must fail with this status, and with `part` in its message. */
#define check_fails(call, status, part)                                                            \
    do {                                                                                           \
        gridstep_error err = {0};                                                                  \
        assert_false(call);                                                                        \
        check_error(&err, status, part);                                                           \
    } while (0)

#define CORE_LIFE ((core_counts){.birth = 1 << 3, .survival = 1 << 2 | 1 << 3})

/* Random tests start from $GRIDSTEP_TEST_SEED, or else always from the same seed. */
static inline uint64_t check_seed(void)
{
    const char *text = getenv("GRIDSTEP_TEST_SEED");
    return text ? strtoull(text, NULL, 10) : 1;
}

static inline uint32_t check_random(uint64_t *state, uint32_t limit)
{
    *state = *state * 2862933555777941757U + 3037000493U;
    return (uint32_t)((*state >> 32) * limit >> 32);
}

#endif
