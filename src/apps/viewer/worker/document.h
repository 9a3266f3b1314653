/* A simulation, with where it came from and the start that a reset goes back to. */
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "apps/viewer/worker/constants.h"

/* A copy of a state on the host, which several states of the undo list may share. */
typedef struct {
    gridstep_sim *sim;
    viewer_constants *constants; /* NULL if none had been painted */
    size_t ref_count;
} viewer_backup;

/* Both accept NULL. */
viewer_backup *viewer_backup_hold(viewer_backup *copy);
void viewer_backup_release(viewer_backup *copy);

/* Constants that are shared count in full for each. */
uint64_t viewer_backup_bytes(const viewer_backup *copy);

typedef struct {
    gridstep_sim *sim;
    gridstep_sim_params params; /* that would open it again, with the two strings below */
    char *input, *text;         /* or NULL */
    char *saved_as;             /* the file that the user has chosen for it, or NULL */
    char name[96];
    uint64_t array_count; /* a model's fields and constants, which its parameters follow */
    double first_values[VIEWER_MAX_PARAMETERS]; /* of a model's parameters */
    uint64_t size[3];                           /* 0 along an unbounded axis */
    uint64_t bytes;                             /* roughly those of its cells */

    viewer_backup *start; /* NULL before the first step, or if it is too large */
    uint64_t start_step;
    bool is_start; /* the present state is to become the start */
    viewer_painted_constants constants;
    bool is_edited;
    bool has_drawing, has_late_edits; /* as in viewer_info, if it is edited */
    bool is_only_in_outputs; /* its edits were saved, but where another input would replace them */
    bool is_from_model_file;
} viewer_document;

/* Copies the input's name and text, and borrows the other strings. `profiler` may be NULL. */
bool viewer_document_open(const gridstep_sim_params *params, gridstep_profiler *profiler,
                          viewer_document **out, gridstep_error *err);

/* Each creates a document that continues from `old`: under another rule, or under the model that
 * the parameters give. Its start is the one that `old` would have had under that. */
bool viewer_document_with_rule(viewer_document *old, const char *rule, viewer_document **out,
                               gridstep_error *err);
bool viewer_document_with_model(viewer_document *old, const gridstep_sim_params *params,
                                viewer_document **out, gridstep_error *err);

/* Accepts NULL. */
void viewer_document_close(viewer_document *document);

/* The memory limit for copies of the cells. */
uint64_t viewer_copy_budget(void);

/* A copy of the whole state, or NULL if there is no room for one. */
viewer_backup *viewer_document_copy(viewer_document *document);

bool viewer_document_restore(viewer_document *document, const viewer_backup *from,
                             gridstep_error *err);

/* Call before stepping, to keep a copy of the start. */
void viewer_document_prepare(viewer_document *document);

/* Goes back to the start, which it must have. A model's parameters and constants stay as they are.
 */
bool viewer_document_rewind(viewer_document *document, gridstep_error *err);

/* Describes one of a model's parameters. False past the last one, and for a rule. */
bool viewer_document_parameter(const viewer_document *document, size_t index,
                               viewer_parameter *parameter);

uint64_t viewer_document_step(const viewer_document *document);

#endif
