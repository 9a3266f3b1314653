/* Describes differences in words and in JSON, for `diff` and `check`. */
#ifndef CLI_COMPARISON_H
#define CLI_COMPARISON_H

#include "apps/cli/json.h"
#include "base/text.h"
#include "gridstep.h"

/* Such as "(5, 9) of field 'u'". */
void cli_add_place(base_text *text, const gridstep_cell_pair *location);

/* One side's value, with the fewest digits that identify it in its type. */
base_str cli_value_text(const gridstep_cell_pair *location, int side);

/* Such as "3 cells differ". */
base_str cli_count_text(uint64_t cells);

/* The keys field, cell, expected and got, which are all null for NULL. */
json_t *cli_location_json(const gridstep_cell_pair *location);

/* The keys of cli_location_json for the first cell that differs, with differing_cells and largest.
 */
json_t *cli_comparison_json(const gridstep_comparison *found);

/* Whether any value differs at all, even within the tolerance. */
static inline bool cli_has_difference(const gridstep_comparison *found)
{
    return found->largest_at.axes || *found->largest_at.field;
}

#endif
