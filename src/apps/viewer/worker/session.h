/* The worker's state: the document that is open, its past and its files. */
#ifndef VIEWER_SESSION_H
#define VIEWER_SESSION_H

#include "apps/viewer/mailbox.h"
#include "apps/viewer/worker/records.h"
#include "apps/viewer/worker/undo.h"

typedef struct {
    const cli_options *options;
    viewer_mailbox *mailbox;
    gridstep_profiler *profiler; /* with --profile */
    viewer_document *document;
    viewer_undo undo;
    viewer_records records;

    uint64_t subject;    /* as in viewer_facts */
    uint64_t revision;   /* rises with each change but a step */
    uint64_t stale_from; /* what was seen from this step on is no longer true; or UINT64_MAX */
    uint64_t soups;      /* made so far, each with the next seed */
    bool is_running;
    bool has_strayed; /* from the run that the command line describes */
    gridstep_error blow_up, model_mistake;
    gridstep_status failure; /* of the device or the records, in mid-run */
} viewer_session;

/* Opens what the command line names. The caller closes the session, even after a failure. */
bool viewer_session_open(viewer_session *session, double started_at, gridstep_error *err);
void viewer_session_close(viewer_session *session);

void viewer_session_tell(viewer_session *session, const char *format, ...) BASE_PRINTF(2, 3);

/* Shows and clears a failure. */
void viewer_session_complain(viewer_session *session, gridstep_error *err);

/* Takes steps, with the records on the way. It pauses at --steps and after a failure, and if it
 * may, it gives way to the window. False after any of those. */
bool viewer_session_step(viewer_session *session, uint64_t steps, bool may_give_way);

/* Call after any other change to the cells or the step. */
void viewer_session_changed(viewer_session *session);

/* Takes a document in place of the present one, which undoing brings back. */
void viewer_session_replace(viewer_session *session, viewer_document *document,
                            bool is_new_subject);

bool viewer_session_undo(viewer_session *session, bool is_forward, gridstep_error *err);

/* The name of a model's field, or NULL for a rule or an index past the last. */
const char *viewer_session_field(const viewer_session *session, uint64_t index);

#endif
