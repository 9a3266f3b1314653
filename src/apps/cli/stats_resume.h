/* Reads the file of --stats that an earlier run left. */
#ifndef CLI_STATS_RESUME_H
#define CLI_STATS_RESUME_H

#include <stdio.h>

#include "base/error.h"

/* Copies its rows up to step `start`, in the columns of `header`. *next_step becomes the step after
 * the last of them. A file that is not there has no rows. */
bool cli_stats_copy_rows(const char *path, const char *header, uint64_t start, FILE *to,
                         uint64_t *next_step, gridstep_error *err);

#endif
