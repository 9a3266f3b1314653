/* The options of `gridstep run`. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"

enum { CLI_MOST_OUTPUTS = 64 };

typedef struct {
    gridstep_sim_params sim;
    bool has_soup, has_steps, has_until;
    uint64_t steps, until;

    const char *outputs[CLI_MOST_OUTPUTS];
    size_t output_count;
    uint64_t every; /* 0 for only at the end */
    gridstep_region region;
    uint64_t scale;

    const char *stats;
    uint64_t stats_every;
    bool verify, json;
    bool prints_data; /* an output goes to standard output, so no summary may */
} cli_options;

/* The strings stay in argv. */
bool cli_options_parse(int argc, char **argv, cli_options *options, gridstep_error *err);

#endif
