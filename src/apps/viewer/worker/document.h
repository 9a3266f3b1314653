/* A simulation, with where it came from and the start that a reset goes back to. */
#ifndef VIEWER_DOCUMENT_H
#define VIEWER_DOCUMENT_H

#include "apps/viewer/messages.h"

typedef struct {
    gridstep_sim *sim;
    gridstep_sim_params params; /* that would open it again, with the input below */
    char *input;                /* or NULL */
    char name[96];
    uint64_t first_parameter;              /* its index among the variables */
    double first_values[VIEWER_MAX_KNOBS]; /* of a model's parameters */
    uint64_t size[3];                      /* 0 along an unbounded axis */
    uint64_t bytes;                        /* roughly those of its cells */

    gridstep_clip *start; /* NULL before the first step, or if it is too large */
    uint64_t start_step;
    bool is_start;         /* the present state is to become the start */
    gridstep_clip *edited; /* a model's state after its last edit, in case it blows up */
    bool is_edited, is_freshly_edited;
    bool is_only_in_outputs; /* its edits were saved, but where another input would replace them */
    bool is_from_model_file;
} viewer_document;

/* Copies the input's name, and borrows the other strings. `profiler` may be NULL. */
bool viewer_document_open(const gridstep_sim_params *params, gridstep_profiler *profiler,
                          viewer_document **out, gridstep_error *err);

/* One that goes on from `old` under another rule, or with NULL from its model's file as it is now.
 * It starts where the old one would have under that rule or model. */
bool viewer_document_succeed(viewer_document *old, const char *rule, viewer_document **out,
                             gridstep_error *err);

/* Accepts NULL. */
void viewer_document_close(viewer_document *document);

/* The most memory that copies of the cells may take. */
uint64_t viewer_copy_budget(void);

/* A copy of the whole state, or NULL if there is no room for one. */
gridstep_clip *viewer_document_copy(viewer_document *document);

/* Call before stepping. */
void viewer_document_prepare(viewer_document *document);

/* Goes back to the start, which it must have. A model's parameters stay as they are. */
bool viewer_document_rewind(viewer_document *document, gridstep_error *err);

/* Describes one of a model's parameters. False past the last one, and for a rule. */
bool viewer_document_knob(const viewer_document *document, size_t index, viewer_knob *knob);

uint64_t viewer_document_step(const viewer_document *document);

#endif
