/* The options of `gridstep run`. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/error.h"

enum { CLI_MOST_OUTPUTS = 64, CLI_MOST_SETTINGS = 256 };

/* The values of --set or of --init, up to a NULL. */
typedef struct {
    const char *items[CLI_MOST_SETTINGS + 1];
    size_t count;
} cli_settings;

typedef struct {
    gridstep_sim_params sim;
    cli_settings set, init; /* `sim` points into these */
    bool has_soup, has_steps, has_until;
    uint64_t steps, until;

    const char *outputs[CLI_MOST_OUTPUTS];
    size_t output_count;
    uint64_t every; /* 0 for only at the end */
    gridstep_region region;
    gridstep_save_params save; /* without the region */

    const char *stats;
    uint64_t stats_every;
    bool verify, json;
    bool prints_data; /* an output goes to standard output, so no summary may */
} cli_options;

/* The strings stay in argv. */
bool cli_options_parse(int argc, char **argv, cli_options *options, gridstep_error *err);

/* For --every and --stats-every, where 0 means never. */
static inline bool cli_is_multiple(uint64_t step, uint64_t every)
{
    return every && step % every == 0;
}

static inline uint64_t cli_steps_to_multiple(uint64_t step, uint64_t every)
{
    return every ? every - step % every : UINT64_MAX;
}

#endif
