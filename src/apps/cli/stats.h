/* The CSV file of --stats. */
#ifndef CLI_STATS_H
#define CLI_STATS_H

#include "apps/cli/names.h"
#include "apps/cli/options.h"
#include "base/output.h"

/* End it with base_output_commit or base_output_discard on `out`. */
typedef struct {
    base_output out;
    gridstep_sim *sim;
    uint64_t first_new_step; /* earlier steps have their rows already */
} cli_stats;

/* In a run it has no placeholders. */
static inline cli_template cli_stats_name(const cli_options *options)
{
    return (cli_template){.text = options->stats,
                          .placeholders = options->command == CLI_SWEEP ? CLI_INDEX : 0};
}

/* A simulation that is past step 0 keeps the rows that the file has up to its step. */
bool cli_stats_open(cli_stats *stats, const char *path, gridstep_sim *sim, gridstep_error *err);
/* Like cli_stats_open, but keeps only the rows up to `last_kept`. */
bool cli_stats_reopen(cli_stats *stats, const char *path, gridstep_sim *sim, uint64_t last_kept,
                      gridstep_error *err);
bool cli_stats_add(cli_stats *stats, uint64_t step, gridstep_error *err);

#endif
