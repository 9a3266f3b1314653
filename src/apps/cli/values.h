/* Parses the kinds of value that options take. A message quotes the value, and leaves it to the
 * caller to name the option. */
#ifndef CLI_VALUES_H
#define CLI_VALUES_H

#include "base/error.h"

/* A whole number from `min` to `max`, which may be written like 1e6 or 2.5e3. */
bool cli_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count,
                     gridstep_error *err);

/* Such as 4096, 512M or 1.5GiB, in powers of 1024. At least 1. */
bool cli_parse_bytes(const char *text, uint64_t *bytes, gridstep_error *err);

/* W, WxH or WxHxD. Sides that are not given are 0. */
bool cli_parse_size(const char *text, uint64_t size[3], gridstep_error *err);

/* X,Y,W,H. */
bool cli_parse_region(const char *text, gridstep_region *region, gridstep_error *err);

/* LOW:HIGH, both finite and in that order. */
bool cli_parse_range(const char *text, double range[2], gridstep_error *err);

/* A number from 0 to 1. */
bool cli_parse_fraction(const char *text, double *fraction, gridstep_error *err);

/* A finite number that is not negative. */
bool cli_parse_tolerance(const char *text, double *tolerance, gridstep_error *err);

/* Any finite number, or with `is_positive` one above 0. */
bool cli_parse_number(const char *text, bool is_positive, double *number, gridstep_error *err);

/* Sets the view's kind and its struct_size. */
bool cli_parse_view(const char *text, gridstep_view *view, gridstep_error *err);
const char *cli_view_name(gridstep_view_kind kind);

#endif
