/* The options of `gridstep run` and `record`, and of `view` and `sweep`, which have a few more. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base/text.h"

enum { CLI_MAX_OUTPUTS = 64, CLI_MAX_SETTINGS = 256 };

/* The values of --set, --init or --vary, up to a NULL. */
typedef struct {
    const char *items[CLI_MAX_SETTINGS + 1];
    size_t count;
} cli_settings;

bool cli_add_setting(cli_settings *settings, const char *value, gridstep_error *err);

/* Adds the value of a --rules-dir to a list with colons. */
bool cli_add_rules_dir(base_text *folders, const char *folder, gridstep_error *err);

typedef struct {
    gridstep_sim_params sim;
    cli_settings set, init; /* `sim` points into these */
    base_text rules_dir;    /* and into this */
    bool has_soup, has_steps, has_until;
    uint64_t steps, until;

    const char *outputs[CLI_MAX_OUTPUTS];
    size_t output_count;
    const char *golden; /* the -o of `record`, which is not among those */
    uint64_t every;     /* 0 for only at the end */
    uint64_t fps;       /* 0 for the usual */
    gridstep_region region;
    gridstep_save_params save; /* without the region */

    const char *stats;
    uint64_t stats_every;
    bool verify, profile, json;
    bool prints_data; /* an output goes to standard output, so no summary may */

    /* What started the processes that the grid is spread over, as a shell reads it; or NULL. */
    const char *launcher;

    /* A window needs no input, and no last step unless it is to quit there. */
    bool is_view, paused, quit;

    /* The rest is for a sweep. */
    bool is_sweep;
    const char **inputs; /* `sim` has the first */
    size_t input_count;
    cli_settings vary;
    const char *table, *sheet;
    uint64_t memory;
} cli_options;

/* argv[0] is the command, and the strings stay in argv. The caller frees *options even after a
 * failure. */
bool cli_options_parse(int argc, char **argv, cli_options *options, gridstep_error *err);
void cli_options_free(cli_options *options);

/* What arrays and pictures show. */
static inline gridstep_save_params cli_view_of(const cli_options *options)
{
    gridstep_save_params params = options->save;
    params.region = options->region.size[0] ? &options->region : NULL;
    return params;
}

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
