/* The recordings that `gridstep check` goes through, and the reports on them. */
#ifndef CLI_CHECKS_H
#define CLI_CHECKS_H

#include "apps/cli/comparison.h"

typedef struct {
    char *path;
    gridstep_check_result result;
    gridstep_error failure; /* if it could not be checked */
    double seconds;
} cli_check_item;

/* Start it as {0}. */
typedef struct {
    cli_check_item *items;
    size_t count, capacity;
    size_t done; /* fewer than all after a signal */
} cli_checks;

static inline bool cli_check_passed(const cli_check_item *item)
{
    return !item->failure.status && (!item->result.verdict || item->result.is_updated);
}

/* ---- check_files.c ---- */

/* Adds a file, or every .snap file below a folder in sorted order. A folder that has none or cannot
 * be read becomes an item that has failed. */
bool cli_checks_add(cli_checks *checks, const char *path, gridstep_error *err);
void cli_checks_free(cli_checks *checks);

/* ---- check_report.c ---- */

/* What was found, on one line and without the file's name. */
void cli_check_describe(const cli_check_item *item, base_text *text);

/* Both reports leave out the recordings that were not reached. The first returns the exit status of
 * printing. */
int cli_checks_print_json(const cli_checks *checks);
bool cli_checks_write_junit(const cli_checks *checks, const char *path, gridstep_error *err);

#endif
