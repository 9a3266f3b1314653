/* The cells or fields of one step, wherever they are held, and how two such states differ. */
#ifndef REGRESSION_STATE_H
#define REGRESSION_STATE_H

#include <math.h>

#include "formats/snapshot.h"
#include "gridstep_regression.h"

/* It borrows everything. */
typedef struct {
    const char *name;

    /* Arrays. Of the model only the size, the type and the fields' names count, and a lone array's
     * name is empty. */
    const core_model *model;
    formats_read_fn *read;
    void *holder;
    int64_t origin[CORE_MAX_AXES]; /* what to call the first cell */

    /* Or, if `model` is NULL, a rule's cells. */
    core_rows cells;
    core_box live; /* holds all that are not 0 */
    core_domain domain;
    const core_rule *rule; /* for its colours; may be NULL */
} regression_state;

/* CORE_NONE if there is no such array from `first` up to `end`. */
int regression_array_named(const core_model *model, const char *name, int first, int end);

static inline int regression_field_named(const core_model *model, const char *name)
{
    return regression_array_named(model, name, 0, model->field_count);
}

/* ---- state_compare.c ---- */

/* The two are of one kind and shape, the expected one first. Each field of that one, or the one in
 * `params`, is compared with its namesake; a lone array goes with any. */
bool regression_states_compare(const regression_state states[2],
                               const gridstep_compare_params *params, gridstep_comparison *result,
                               gridstep_error *err);

/* Only within one type is -0 not 0. A NaN's bits depend on what made it, so all are alike. */
static inline bool regression_values_match(double a, double b, bool is_one_type)
{
    return a == b ? !is_one_type || !signbit(a) == !signbit(b) : isnan(a) && isnan(b);
}

/* Whether two values that do not match differ by more than is allowed. */
bool regression_values_differ(const gridstep_compare_params *params, double expected, double got);

/* ---- state_picture.c ---- */

/* Draws the surroundings of the first cell that differs into params->picture. */
bool regression_states_draw(const regression_state states[2], const gridstep_compare_params *params,
                            const gridstep_comparison *found, const char *title,
                            gridstep_error *err);

/* ---- state_file.c ---- */

/* What holds the state of a file. Start it as {0}, do not move it, and close it even after a
 * failure. */
typedef struct {
    regression_state state;
    base_input in;
    archive *archive;
    snapshot_cells *cells;
    archive_array *members[CORE_MAX_ARRAYS];
    core_pattern pattern;
    bool is_picture;
    core_model *model;
    void *values[CORE_MAX_ARRAYS];
} regression_state_file;

/* In any format. A pattern lies where it would on the grid that it names. */
bool regression_state_open(regression_state_file *file, const char *path, base_warner warner,
                           gridstep_error *err);

/* One state of a snapshot whose checksums have been verified. `model` is NULL for a rule. */
bool regression_state_open_saved(regression_state_file *file, archive *a, const char *prefix,
                                 const core_model *model, gridstep_error *err);

/* Moves a pattern that has no position to where it would lie on this grid. */
void regression_state_place(regression_state_file *file, const core_domain *domain);

void regression_state_close(regression_state_file *file);

#endif
