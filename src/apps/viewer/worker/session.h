/* The worker's state: the open document, its undo history, its timeline and its outputs. */
#ifndef VIEWER_SESSION_H
#define VIEWER_SESSION_H

#include "apps/viewer/mailbox.h"
#include "apps/viewer/worker/outputs.h"
#include "apps/viewer/worker/probes.h"
#include "apps/viewer/worker/timeline.h"
#include "apps/viewer/worker/undo.h"

typedef struct {
    const cli_options *options;
    viewer_mailbox *mailbox;
    gridstep_profiler *profiler; /* with --profile */
    viewer_document *document;
    viewer_undo undo;
    viewer_timeline timeline;
    viewer_outputs outputs;
    viewer_probes probes;
    gridstep_pattern *to_paste; /* or NULL */
    char *draft;                /* the model's text, if the user has changed it and not saved it */
    uint64_t goal;              /* the step that it is running to at full speed, or UINT64_MAX */
    bool is_replaying;          /* to get there, through steps whose outputs were written */
    uint64_t drawn_at;          /* the step of the last edit on the grid */

    uint64_t documents;  /* rises whenever another one takes over */
    uint64_t epoch;      /* as in viewer_info */
    uint64_t revision;   /* rises with each change but a step */
    uint64_t stale_from; /* what was seen from this step on is no longer true; or UINT64_MAX */
    uint64_t soups;      /* made so far, each with the next seed */
    bool is_running;
    bool has_diverged; /* from the run that the command line describes */
    gridstep_error not_finite, model_error, draft_error;
    gridstep_status failure; /* of the device or the outputs, in mid-run */
} viewer_session;

/* Opens what the command line names. The caller closes the session, even after a failure. */
bool viewer_session_open(viewer_session *session, double started_at, gridstep_error *err);
void viewer_session_close(viewer_session *session);

void viewer_session_show_note(viewer_session *session, const char *format, ...) BASE_PRINTF(2, 3);

/* Shows and clears a failure. */
void viewer_session_show_error(viewer_session *session, gridstep_error *err);

/* Takes steps, and writes the outputs that fall due. It pauses at --steps and after a failure, and
 * if it is interruptible, it returns when the window sends something. False after any of those. */
bool viewer_session_step(viewer_session *session, uint64_t steps, bool is_interruptible);

/* Sets out for a step, and viewer_session_step then takes it there. */
bool viewer_session_go_to(viewer_session *session, uint64_t step, gridstep_error *err);

/* Stops running, and gives up any goal. */
void viewer_session_pause(viewer_session *session);

/* Puts it at a checkpoint. */
bool viewer_session_restore(viewer_session *session, const viewer_checkpoint *checkpoint,
                            gridstep_error *err);

/* Call after any other change to the cells or the step. */
void viewer_session_changed(viewer_session *session);

/* Takes a document in place of the present one, which undoing brings back. */
void viewer_session_replace(viewer_session *session, viewer_document *document, bool is_new_epoch);

bool viewer_session_undo(viewer_session *session, bool is_forward, gridstep_error *err);

/* The name of a model's field or constant, or NULL for a rule or an index past the last. */
const char *viewer_session_field(const viewer_session *session, uint64_t index);

#endif
