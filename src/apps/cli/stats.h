/* The CSV file of --stats. */
#ifndef CLI_STATS_H
#define CLI_STATS_H

#include "apps/cli/names.h"
#include "apps/cli/options.h"
#include "base/output.h"

/* Start it as {0}, and end with cli_stats_discard. It must not move while it is open. */
typedef struct {
    base_output out;
    gridstep_sim *sim;
    uint64_t every;
    uint64_t first_new_step; /* earlier steps have their rows already */
    gridstep_error error;    /* of a row that was written while the simulation stepped */
} cli_stats;

/* In a run it has no placeholders. */
static inline cli_template cli_stats_name(const cli_options *options)
{
    return (cli_template){.text = options->stats,
                          .placeholders = options->command == CLI_SWEEP ? CLI_INDEX : 0};
}

/* From now on, stepping writes rows. A simulation that is past step 0 keeps the rows that the file
 * has up to its step. */
bool cli_stats_open(cli_stats *stats, const char *path, gridstep_sim *sim, uint64_t every,
                    gridstep_error *err);

/* Opens it again after cli_stats_commit, and keeps only the rows up to `last_kept`. */
bool cli_stats_reopen(cli_stats *stats, const char *path, uint64_t last_kept, gridstep_error *err);

/* Writes the row of the present step, if it is due and stepping has not written it. Fails if any
 * row has. */
bool cli_stats_write_due(cli_stats *stats, uint64_t step, gridstep_error *err);

/* Both accept one that is not open. */
bool cli_stats_commit(cli_stats *stats, gridstep_error *err);
void cli_stats_discard(cli_stats *stats);

#endif
