#include "apps/viewer/worker/session.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "apps/cli/profile.h"
#include "apps/cli/signals.h"
#include "base/numbers.h"

/* Star Wars, by Mirek Wojtowicz, never settles. */
#define DEMO_RULE "345/2/4"
#define DEMO_SOUP 0.5
enum { DEMO_WIDTH = 426, DEMO_HEIGHT = 244 };

/* A gridstep_warning_fn. */
static void warn(void *mailbox, const char *message)
{
    cli_warn(NULL, message);
    viewer_notify(mailbox, VIEWER_MISTAKE, strdup(message));
}

static gridstep_sim_params first_params(const viewer_session *s)
{
    gridstep_sim_params params = s->options->sim;
    params.on_warning = warn;
    params.user = s->mailbox;
    if (params.input || s->options->has_soup) return params;
    params.soup = DEMO_SOUP;
    if (!params.rule) params.rule = DEMO_RULE;
    if (!params.size[0] && !strchr(params.rule, ':')) {
        params.size[0] = DEMO_WIDTH;
        params.size[1] = DEMO_HEIGHT;
    }
    return params;
}

/* Measuring a model that has blown up fails with a message that says where. */
static void look_for_blow_up(viewer_session *s)
{
    gridstep_error_clear(&s->blow_up);
    gridstep_fault fault;
    gridstep_state state = {.struct_size = sizeof state};
    if (gridstep_sim_fault(s->document->sim, &fault))
        gridstep_sim_measure(s->document->sim, &state, &s->blow_up);
    s->is_running &= !s->blow_up.status;
}

bool viewer_session_open(viewer_session *session, double started_at, gridstep_error *err)
{
    viewer_session *s = session;
    if (s->options->profile && !(s->profiler = gridstep_profiler_create(started_at)))
        return base_out_of_memory(err);
    const gridstep_sim_params params = first_params(s);
    if (!viewer_document_open(&params, s->profiler, &s->document, err) ||
        !viewer_records_open(&s->records, s->options, s->document->sim, err))
        return false;
    s->subject = s->revision = 1;
    s->stale_from = UINT64_MAX;
    s->is_running = !s->options->paused && viewer_document_step(s->document) != s->records.stop;
    look_for_blow_up(s);
    return true;
}

void viewer_session_close(viewer_session *session)
{
    viewer_records_close(&session->records);
    viewer_undo_clear(&session->undo);
    viewer_document_close(session->document);
    gridstep_profiler_destroy(session->profiler);
    gridstep_error_clear(&session->blow_up);
    gridstep_error_clear(&session->model_mistake);
}

void viewer_session_tell(viewer_session *session, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    viewer_notify(session->mailbox, VIEWER_NOTE, strdup(text));
}

void viewer_session_complain(viewer_session *session, gridstep_error *err)
{
    viewer_announce(session->mailbox, VIEWER_MISTAKE, err->message);
    gridstep_error_clear(err);
}

/* The same for a failure in mid-run, which also pauses and spoils the exit status. */
static void fail(viewer_session *session, gridstep_error *err)
{
    session->failure = err->status;
    session->is_running = false;
    viewer_session_complain(session, err);
}

/* ---- Stepping ---- */

/* Two gridstep_progress_fn. */
static bool is_unsignalled(void *mailbox, uint64_t steps_done)
{
    (void)mailbox;
    (void)steps_done;
    return !cli_signal();
}

static bool is_undisturbed(void *mailbox, uint64_t steps_done)
{
    return is_unsignalled(mailbox, steps_done) && !viewer_is_wanted(mailbox);
}

/* False if no more steps should follow for now. */
static bool step_once(viewer_session *s, uint64_t steps, gridstep_progress_fn *may_go_on)
{
    gridstep_sim *sim = s->document->sim;
    const gridstep_report before = cli_report_of(sim);
    gridstep_error err = {0};
    gridstep_profiler_enter(s->profiler, cli_stepping_phase(&before));
    const gridstep_status status = gridstep_sim_step(sim, steps, may_go_on, s->mailbox, &err);
    gridstep_profiler_enter(s->profiler, GRIDSTEP_OUTPUT);
    if (status == GRIDSTEP_NOT_FINITE) {
        look_for_blow_up(s);
    } else if (status != GRIDSTEP_OK && status != GRIDSTEP_CANCELLED) {
        fail(s, &err);
        return false;
    }
    gridstep_error_clear(&err);
    const uint64_t step = cli_report_of(sim).step;
    if (step != before.step && !viewer_records_visit(&s->records, &err)) {
        fail(s, &err);
        return false;
    }
    s->is_running &= step != s->records.stop;
    return status == GRIDSTEP_OK && step != s->records.stop && may_go_on(s->mailbox, 0);
}

bool viewer_session_step(viewer_session *session, uint64_t steps, bool may_give_way)
{
    viewer_session *s = session;
    viewer_document_prepare(s->document);
    const uint64_t first = viewer_document_step(s->document);
    if (first < s->records.stop) steps = BASE_MIN(steps, s->records.stop - first);
    for (uint64_t done = 0;;) {
        const uint64_t wait = viewer_records_wait(&s->records);
        const bool goes_on = step_once(s, BASE_MIN(steps - done, wait),
                                       may_give_way ? is_undisturbed : is_unsignalled);
        done = viewer_document_step(s->document) - first;
        if (!goes_on || done == steps) return goes_on;
    }
}

/* ---- Other changes ---- */

/* The run that led to the present state has none of the old one's steps from `from` on. */
static void change_from(viewer_session *session, uint64_t from)
{
    session->revision++;
    session->stale_from = BASE_MIN(session->stale_from, from);
    session->has_strayed = true;
    look_for_blow_up(session);
    gridstep_error err = {0};
    if (!viewer_records_rewind(&session->records, from, &err)) fail(session, &err);
}

void viewer_session_changed(viewer_session *session)
{
    const uint64_t step = viewer_document_step(session->document);
    viewer_undo_note_step(&session->undo, step);
    change_from(session, step);
}

static void follow_document(viewer_session *s)
{
    const cli_job *job = &s->records.job;
    if (job->stats.out.stream || cli_outputs_films(&job->outputs))
        viewer_announce(s->mailbox, VIEWER_NOTE, "films and statistics end here");
    gridstep_error err = {0};
    s->records.options.sim.input = s->document->input; /* which no output may replace */
    if (!viewer_records_follow(&s->records, s->document->sim, &err))
        viewer_session_complain(s, &err);
    gridstep_error_clear(&s->model_mistake);
}

/* Whether the same camera, field and slice suit both. */
static bool are_alike(const viewer_document *a, const viewer_document *b)
{
    const gridstep_report first = cli_report_of(a->sim), second = cli_report_of(b->sim);
    return strcmp(a->name, b->name) == 0 && first.field_count == second.field_count &&
           first.axes == second.axes && memcmp(a->size, b->size, sizeof a->size) == 0;
}

void viewer_session_replace(viewer_session *session, viewer_document *document, bool is_new_subject)
{
    viewer_document *old = session->document;
    session->subject += is_new_subject || !are_alike(old, document);
    session->document = document;
    follow_document(session);
    viewer_undo_retire(&session->undo, old);
    viewer_session_changed(session);
}

bool viewer_session_undo(viewer_session *session, bool is_forward, gridstep_error *err)
{
    viewer_session *s = session;
    if (!viewer_undo_can_move(&s->undo, is_forward)) {
        viewer_session_tell(s, "Nothing to %s", is_forward ? "redo" : "undo");
        return true;
    }
    const viewer_document *old = s->document;
    uint64_t fork_step;
    if (!viewer_undo_move(&s->undo, is_forward, &s->document, &fork_step, err)) return false;
    if (old != s->document) {
        s->subject += !are_alike(old, s->document);
        follow_document(s);
    }
    s->is_running = false;
    change_from(s, fork_step);
    return true;
}

const char *viewer_session_field(const viewer_session *session, uint64_t index)
{
    const gridstep_sim *sim = session->document->sim;
    return index < cli_report_of(sim).field_count ? gridstep_sim_field_name(sim, index) : NULL;
}
