/* Finds where two states differ. */
#ifndef CORE_COMPARE_H
#define CORE_COMPARE_H

#include <math.h>

#include "core/state.h"

/* The two are both of rules, or both arrays of one shape, and the expected one is first. Each of
 * its fields, or the one in `params`, is compared with its namesake. An array with an empty name
 * goes with any. */
bool core_compare(const core_state states[2], const gridstep_compare_params *params,
                  gridstep_comparison *result, gridstep_error *err);

/* -0 differs from 0 only within one type. A NaN's bits depend on what made it, so all are alike. */
static inline bool core_values_match(double a, double b, bool is_one_type)
{
    return a == b ? !is_one_type || !signbit(a) == !signbit(b) : isnan(a) && isnan(b);
}

/* Whether two values that do not match differ by more than is allowed. */
bool core_values_differ(const gridstep_compare_params *params, double expected, double got);

#endif
