/* The contents of a snapshot: a model's here, and a rule's in snapshot_rule.h and
 * snapshot_cells.h.
 *
 * A state is some members, whose names start with a prefix, and an object of the manifest. A
 * snapshot's own state has the prefix "" and the manifest itself; a recording adds others. */
#ifndef FORMATS_SNAPSHOT_H
#define FORMATS_SNAPSHOT_H

#include "formats/fields.h"
#include "formats/formats.h"
#include "formats/snapshot_cells.h"

static inline bool snapshot_is_model(const archive *a)
{
    return json_object_get(archive_manifest(a), "model") != NULL;
}

/* What language_read needs to make the model again. The strings are the archive's. */
typedef struct {
    const char *text, *boundary;
    uint64_t size[CORE_MAX_AXES];
    uint64_t seed;
} snapshot_model_source;

bool snapshot_put_model(json_t *manifest, const core_model *model, uint64_t seed,
                        gridstep_error *err);
bool snapshot_get_model_source(archive *a, snapshot_model_source *source, gridstep_error *err);

/* Gives the model the parameters that were saved. */
bool snapshot_get_params(archive *a, core_model *model, gridstep_error *err);

/* The values by name, or NULL if memory ran out. */
json_t *snapshot_params_json(const core_model *model, bool only_scalars);

/* Sets those of the model's scalars that such an object has. It may be NULL. */
bool snapshot_get_scalars(archive *a, json_t *values, core_model *model, gridstep_error *err);

core_origin snapshot_get_origin(const archive *a, const char *constant);

/* Records a constant's origin in the loaded manifest. The file does not change. */
bool snapshot_note_origin(archive *a, const char *constant, core_origin origin,
                          gridstep_error *err);

/* A field or a constant, which is read only as it is written. */
bool snapshot_add_array(archive_writer *w, const char *prefix, const core_model *model, int array,
                        core_read_fn *read, void *owner, gridstep_error *err);

/* As archive_open_array. */
bool snapshot_open_array(archive *a, const char *prefix, const core_model *model, int array,
                         archive_array **out, gridstep_error *err);

#endif
