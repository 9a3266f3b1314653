/* What `diff` and `check` share: their options for comparing, and how a difference is told. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "apps/cli/arguments.h"
#include "apps/cli/json.h"
#include "base/text.h"
#include "gridstep_regression.h"

enum { CLI_ATOL = CLI_FIRST_OPTION, CLI_RTOL, CLI_PICTURE, CLI_AFTER_COMPARING };

/* Takes one of those three options. */
bool cli_take_comparing(gridstep_compare_params *params, int code, const char *value,
                        gridstep_error *err);

/* Such as "(5, 9) of field 'u'". */
void cli_add_place(base_text *text, const gridstep_spot *spot);

/* With as few digits as tell it from every other value of its type. */
base_label cli_value_text(const gridstep_spot *spot, int side);

/* Such as "3 cells differ". */
base_label cli_count_text(uint64_t cells);

/* The keys field, cell, expected and got, which are all null for NULL. */
json_t *cli_spot_json(const gridstep_spot *spot);

/* The same for the first cell that differs, with differing_cells and largest. */
json_t *cli_comparison_json(const gridstep_comparison *found);

#endif
