/* Reading a command line: the getopt_long loop, and the kinds of value that options take. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <getopt.h>

#include "base/error.h"

/* An option's code in a `struct option`; CLI_OPERAND is a word that is no option. */
enum { CLI_OPERAND = 1, CLI_FIRST_OPTION = 256 };

/* Receives one option or operand. A failure's message gets the option's name put before it. */
typedef bool cli_option_fn(void *context, int code, const char *value, gridstep_error *err);

/* `-o` is the short form of an option whose code is 'o'. */
bool cli_parse(int argc, char **argv, const struct option *options, cli_option_fn *take,
               void *context, gridstep_error *err);

/* A whole number from `least` to `most`, which may be written like 1e6 or 2.5e3. */
bool cli_parse_count(const char *text, uint64_t least, uint64_t most, uint64_t *count,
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
bool cli_parse_share(const char *text, double *share, gridstep_error *err);

#endif
