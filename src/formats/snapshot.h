/* What a snapshot holds of a rule or a model.
 *
 * A state is some members, whose names start with a prefix, and an object of the manifest. A
 * snapshot's own state has the prefix "" and the manifest itself; a recording adds others. */
#ifndef FORMATS_SNAPSHOT_H
#define FORMATS_SNAPSHOT_H

#include "formats/archive.h"
#include "formats/fields.h"
#include "formats/formats.h"

/* ---- Rules ---- */

bool snapshot_put_rule(json_t *manifest, const core_rule *rule, const core_domain *domain,
                       gridstep_error *err);

/* The caller releases *rule, even after a failure. */
bool snapshot_get_rule(archive *a, const core_rule **rule, gridstep_error *err);
bool snapshot_get_grid(archive *a, core_domain *domain, int *states, gridstep_error *err);

/* A grid's cells are read only as they are written, and the plane's at once. */
bool snapshot_add_cells(archive_writer *w, const char *prefix, core_rows cells,
                        const core_domain *domain, core_box live, gridstep_error *err);

typedef struct snapshot_cells snapshot_cells;

/* Fails at once if the members do not suit the grid. The caller closes *out, even then. */
bool snapshot_open_cells(archive *a, const char *prefix, snapshot_cells **out, gridstep_error *err);

/* Every live cell lies in the box, and that on the grid. Quickest from the top down. */
core_rows snapshot_cells_rows(snapshot_cells *cells);
core_box snapshot_cells_box(const snapshot_cells *cells);

/* Whether what was read is what was written. */
bool snapshot_check_cells(snapshot_cells *cells, gridstep_error *err);

/* Of the cells read so far. It may be one that the snapshot's own rule lacks. */
int snapshot_highest_state(const snapshot_cells *cells);

/* Reads and checks them all, in constant memory. */
bool snapshot_scan_cells(snapshot_cells *cells, gridstep_error *err);

/* Moves them all into a pattern, checked. */
bool snapshot_take_cells(snapshot_cells *cells, core_pattern *pattern, gridstep_error *err);

/* Accepts NULL. */
void snapshot_close_cells(snapshot_cells *cells);

/* ---- Models ---- */

static inline bool snapshot_is_model(const archive *a)
{
    return json_object_get(archive_manifest(a), "model") != NULL;
}

/* What language_read needs to make the model again. The strings are the archive's. */
typedef struct {
    const char *text, *boundary;
    uint64_t size[CORE_MAX_AXES];
    uint64_t seed;
} snapshot_recipe;

bool snapshot_put_model(json_t *manifest, const core_model *model, uint64_t seed,
                        gridstep_error *err);
bool snapshot_get_recipe(archive *a, snapshot_recipe *recipe, gridstep_error *err);

/* Gives the model the parameters that were saved. */
bool snapshot_get_params(archive *a, core_model *model, gridstep_error *err);

core_origin snapshot_get_origin(const archive *a, const char *constant);

/* Adds to what the open archive knows, and not to its file. */
bool snapshot_note_origin(archive *a, const char *constant, core_origin origin,
                          gridstep_error *err);

/* A field or a constant, which is read only as it is written. */
bool snapshot_add_array(archive_writer *w, const char *prefix, const core_model *model, int array,
                        formats_read_fn *read, void *holder, gridstep_error *err);

/* As archive_open_array. */
bool snapshot_open_array(archive *a, const char *prefix, const core_model *model, int array,
                         archive_array **out, gridstep_error *err);

/* ---- Both ---- */

/* `state` is the manifest, or the object of another state. */
bool snapshot_get_step(archive *a, json_t *state, uint64_t *step, gridstep_error *err);

#endif
