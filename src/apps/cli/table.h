/* A sweep's results, a row a member: as CSV, as a table to read, or in JSON. Rows are written in
 * order, and the text of one that comes early is held until then. */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "apps/cli/members.h"
#include "apps/cli/summary.h"
#include "base/output.h"

typedef enum {
    CLI_FINISHED,
    CLI_NOT_FINITE,
    CLI_STOPPED,
    CLI_FAILED,
    CLI_NOT_CONVERGED
} cli_outcome;

/* How a member ended. Its strings are those of the simulation. */
typedef struct {
    cli_outcome outcome;
    cli_summary summary; /* only the report, if there is an error */
    cli_verdict verdict;
    gridstep_error error;
} cli_result;

/* A row may come less than so many before its turn. */
enum { CLI_MAX_HELD_ROWS = 1 << 17 };

/* Each name once. */
typedef struct {
    char **items;
    size_t count, capacity;
} cli_names;

/* Start it as {0}, and end with cli_table_free. */
typedef struct {
    const cli_members *members;
    base_output csv;
    bool has_rules;
    cli_names fields, scalars; /* of all the models */
    int widths[CLI_MAX_AXES];
    bool has_begun;
    uint64_t rows; /* that are written */
    char **held;   /* a ring, by index; NULL until it is needed */
} cli_table;

bool cli_table_open(cli_table *table, const cli_members *members, gridstep_error *err);

/* Adds the columns that a member needs. They are fixed from the first row on. */
bool cli_table_expect(cli_table *table, const gridstep_sim *sim, gridstep_error *err);

bool cli_table_add(cli_table *table, uint64_t index, const cli_result *result, gridstep_error *err);

/* Whether that member's row has been added. */
bool cli_table_has(const cli_table *table, uint64_t index);

/* After at least one row. JSON is left where the object's further keys go. */
bool cli_table_end(cli_table *table, gridstep_error *err);

void cli_table_free(cli_table *table);

#endif
