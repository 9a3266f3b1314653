/* The CSV file of --stats. */
#ifndef CLI_STATS_H
#define CLI_STATS_H

#include "base/output.h"

/* End it with base_output_commit or base_output_abandon on `out`. */
typedef struct {
    base_output out;
    uint64_t first_new_step; /* earlier steps have their rows already */
} cli_stats;

/* A run that `resumes` keeps the rows that the file has. */
bool cli_stats_open(cli_stats *stats, const char *path, bool resumes, gridstep_error *err);
bool cli_stats_add(cli_stats *stats, gridstep_sim *sim, uint64_t step, gridstep_error *err);

#endif
