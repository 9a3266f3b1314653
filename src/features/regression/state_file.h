/* Opens a saved state of any format, without a device and without looking for its rule. */
#ifndef REGRESSION_STATE_FILE_H
#define REGRESSION_STATE_FILE_H

#include "formats/snapshot.h"

/* What holds the state of a file. Start it as {0}, do not move it, and close it even after a
 * failure. */
typedef struct {
    core_state state; /* a lone array's name is empty */
    base_input in;
    archive *archive;
    snapshot_cells *cells;
    archive_array *members[CORE_MAX_ARRAYS];
    core_pattern pattern;
    bool is_picture;
    core_model *model;
    core_values spans[CORE_MAX_ARRAYS];
} regression_state_file;

/* In any format. A pattern lies where it would on the grid that it names. */
bool regression_state_open(regression_state_file *file, const char *path, base_logger logger,
                           gridstep_error *err);

/* One state of a snapshot whose checksums have been verified. `model` is NULL for a rule. */
bool regression_state_open_saved(regression_state_file *file, archive *a, const char *prefix,
                                 core_model *model, gridstep_error *err);

/* Moves a pattern that has no position to where it would lie on this grid. */
void regression_state_place(regression_state_file *file, const core_domain *domain);

void regression_state_close(regression_state_file *file);

#endif
