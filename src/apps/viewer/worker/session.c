#include "apps/viewer/worker/session.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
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
    viewer_notify(mailbox, VIEWER_ERROR, strdup(message));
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

/* Measuring a model that holds a NaN or an infinity, or whose loop gave up, fails with a message
 * that says where. */
static void check_finite(viewer_session *s)
{
    gridstep_error_clear(&s->not_finite);
    gridstep_state state = {.struct_size = sizeof state};
    if (cli_report_of(s->document->sim).has_failed)
        gridstep_sim_measure(s->document->sim, &state, &s->not_finite);
    s->is_running &= !s->not_finite.status;
}

static void send_model_text(viewer_session *s)
{
    const char *text = gridstep_sim_model_text(s->document->sim);
    viewer_notify(s->mailbox, VIEWER_MODEL_TEXT, strdup(text ? text : ""));
}

bool viewer_session_open(viewer_session *session, double started_at, gridstep_error *err)
{
    viewer_session *s = session;
    if (s->options->profile && !(s->profiler = gridstep_profiler_create(started_at)))
        return base_out_of_memory(err);
    const gridstep_sim_params params = first_params(s);
    if (!viewer_document_open(&params, s->profiler, &s->document, err) ||
        !viewer_outputs_open(&s->outputs, s->options, s->document->sim, err))
        return false;
    s->epoch = s->revision = 1;
    s->stale_from = s->goal = UINT64_MAX;
    viewer_timeline_restart(&s->timeline, viewer_document_step(s->document));
    send_model_text(s);
    s->is_running = !s->options->paused && viewer_document_step(s->document) != s->outputs.stop;
    check_finite(s);
    return true;
}

void viewer_session_close(viewer_session *session)
{
    viewer_outputs_close(&session->outputs);
    viewer_undo_clear(&session->undo);
    viewer_timeline_restart(&session->timeline, 0);
    viewer_document_close(session->document);
    gridstep_pattern_destroy(session->to_paste);
    free(session->draft);
    gridstep_error_clear(&session->draft_error);
    gridstep_profiler_destroy(session->profiler);
    gridstep_error_clear(&session->not_finite);
    gridstep_error_clear(&session->model_error);
}

void viewer_session_show_note(viewer_session *session, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    viewer_notify(session->mailbox, VIEWER_NOTE, strdup(text));
}

void viewer_session_show_error(viewer_session *session, gridstep_error *err)
{
    viewer_notify_and_print(session->mailbox, VIEWER_ERROR, err->message);
    gridstep_error_clear(err);
}

/* Shows a failure in mid-run, pauses, and keeps its status for the exit. */
static void fail(viewer_session *session, gridstep_error *err)
{
    session->failure = err->status;
    session->is_running = false;
    viewer_session_show_error(session, err);
}

/* ---- Stepping ---- */

/* This and is_undisturbed are of the type gridstep_progress_fn. */
static bool is_unsignalled(void *mailbox, uint64_t steps_done)
{
    (void)mailbox;
    (void)steps_done;
    return !cli_signal();
}

static bool is_undisturbed(void *mailbox, uint64_t steps_done)
{
    return is_unsignalled(mailbox, steps_done) && !viewer_has_input(mailbox);
}

/* False if no more steps should follow for now. */
static bool step_once(viewer_session *s, uint64_t steps, gridstep_progress_fn *may_continue)
{
    gridstep_sim *sim = s->document->sim;
    const gridstep_report before = cli_report_of(sim);
    gridstep_error err = {0};
    gridstep_profiler_enter(s->profiler, cli_stepping_phase(&before));
    const gridstep_status status = gridstep_sim_step(sim, steps, may_continue, s->mailbox, &err);
    gridstep_profiler_enter(s->profiler, GRIDSTEP_OUTPUT);
    viewer_probes_add(&s->probes, sim);
    gridstep_sim_clear_traces(sim);
    if (cli_is_model_failure(status)) {
        check_finite(s);
    } else if (status != GRIDSTEP_OK && status != GRIDSTEP_CANCELLED) {
        fail(s, &err);
        return false;
    }
    gridstep_error_clear(&err);
    const uint64_t step = cli_report_of(sim).step;
    const viewer_checkpoint *edit = viewer_timeline_next_edit(&s->timeline, before.step);
    if ((step != before.step && !s->is_replaying && !viewer_outputs_write_due(&s->outputs, &err)) ||
        (edit && edit->step == step && !viewer_session_restore(s, edit, &err))) {
        fail(s, &err);
        return false;
    }
    viewer_timeline_advance(&s->timeline, s->document, cli_report_of(sim).seconds - before.seconds,
                            s->goal);
    if (s->goal != UINT64_MAX) {
        s->is_running &= step != s->goal;
        return status == GRIDSTEP_OK && s->is_running && may_continue(s->mailbox, 0);
    }
    const bool has_stopped = step != before.step && cli_report_of(sim).stopped;
    if (has_stopped && !s->options->quit)
        viewer_notify_and_print(s->mailbox, VIEWER_NOTE,
                                base_strf("the stop condition holds at step %" PRIu64, step).text);
    const bool is_at_end = step == s->outputs.stop || has_stopped;
    s->is_running &= !is_at_end;
    return status == GRIDSTEP_OK && !is_at_end && may_continue(s->mailbox, 0);
}

bool viewer_session_step(viewer_session *session, uint64_t steps, bool is_interruptible)
{
    viewer_session *s = session;
    viewer_timeline_prepare(&s->timeline, s->document);
    const uint64_t first = viewer_document_step(s->document);
    if (first < s->outputs.stop) steps = BASE_MIN(steps, s->outputs.stop - first);
    for (uint64_t done = 0;;) {
        const uint64_t now = first + done;
        const viewer_checkpoint *edit = viewer_timeline_next_edit(&s->timeline, now);
        uint64_t wait = BASE_MIN(s->goal, edit ? edit->step : UINT64_MAX) - now;
        if (!s->is_replaying) wait = BASE_MIN(wait, viewer_outputs_steps_until_due(&s->outputs));
        const bool goes_on = step_once(s, BASE_MIN(steps - done, wait),
                                       is_interruptible ? is_undisturbed : is_unsignalled);
        done = viewer_document_step(s->document) - first;
        if (!goes_on || done == steps) return goes_on;
    }
}

/* ---- Going to a step ---- */

void viewer_session_pause(viewer_session *session)
{
    viewer_session *s = session;
    gridstep_error err = {0};
    if (s->is_replaying &&
        !viewer_outputs_rewind(&s->outputs, viewer_document_step(s->document), &err))
        fail(s, &err);
    s->is_running = s->is_replaying = false;
    s->goal = UINT64_MAX;
}

bool viewer_session_restore(viewer_session *session, const viewer_checkpoint *checkpoint,
                            gridstep_error *err)
{
    const bool ok = viewer_document_restore(session->document, checkpoint->state, err);
    session->revision++;
    session->timeline.stepping = 0;
    session->probes.count = 0;
    check_finite(session);
    return ok;
}

bool viewer_session_go_to(viewer_session *session, uint64_t step, gridstep_error *err)
{
    viewer_session *s = session;
    viewer_session_pause(s);
    viewer_timeline_prepare(&s->timeline, s->document);
    const uint64_t now = viewer_document_step(s->document);
    const viewer_checkpoint *nearest = viewer_timeline_before(&s->timeline, step);
    if (step < now && !s->timeline.count)
        return base_invalid(err, "this grid is too large to keep its past");
    if (step < now && !nearest)
        return base_invalid(err, "the timeline starts at step %" PRIu64,
                            viewer_timeline_first(&s->timeline, now));
    /* Going forward, no step may be skipped that an output needs. */
    const bool may_skip = !s->outputs.options.outputs.count && !s->outputs.options.stats;
    s->is_replaying = nearest && (step < now || (nearest->step > now && may_skip));
    if (s->is_replaying && !viewer_session_restore(s, nearest, err)) return false;
    s->goal = step;
    s->is_running = viewer_document_step(s->document) != step && !s->not_finite.status;
    return true;
}

/* ---- Other changes ---- */

/* Discards what was recorded for the steps from `from` on, which a change has invalidated. */
static void change_from(viewer_session *session, uint64_t from)
{
    if (session->goal != UINT64_MAX) viewer_session_pause(session);
    session->revision++;
    session->probes.count = 0;
    session->drawn_at = BASE_MIN(session->drawn_at, viewer_document_step(session->document));
    session->stale_from = BASE_MIN(session->stale_from, from);
    session->has_diverged = true;
    check_finite(session);
    gridstep_error err = {0};
    if (!viewer_outputs_rewind(&session->outputs, from, &err)) fail(session, &err);
}

void viewer_session_changed(viewer_session *session)
{
    const uint64_t step = viewer_document_step(session->document);
    viewer_undo_note_step(&session->undo, step);
    viewer_timeline_fork(&session->timeline, step);
    change_from(session, step);
}

static void follow_document(viewer_session *s)
{
    const cli_job *job = &s->outputs.job;
    s->documents++;
    if (job->stats.out.stream || cli_outputs_films(&job->outputs))
        viewer_notify_and_print(s->mailbox, VIEWER_NOTE, "films and statistics end here");
    gridstep_error err = {0};
    s->outputs.options.sim.input = s->document->input; /* which no output may replace */
    if (!viewer_outputs_follow(&s->outputs, s->document->sim, &err))
        viewer_session_show_error(s, &err);
    gridstep_error_clear(&s->model_error);
    viewer_timeline_restart(&s->timeline, viewer_document_step(s->document));
    send_model_text(s);
}

/* Whether the same camera, field and slice suit both. */
static bool are_alike(const viewer_document *a, const viewer_document *b)
{
    const gridstep_report first = cli_report_of(a->sim), second = cli_report_of(b->sim);
    return strcmp(a->name, b->name) == 0 && first.field_count == second.field_count &&
           first.axes == second.axes && memcmp(a->size, b->size, sizeof a->size) == 0;
}

void viewer_session_replace(viewer_session *session, viewer_document *document, bool is_new_epoch)
{
    viewer_document *old = session->document;
    if (session->goal != UINT64_MAX) viewer_session_pause(session);
    session->epoch += is_new_epoch || !are_alike(old, document);
    session->document = document;
    follow_document(session);
    viewer_undo_push_document(&session->undo, old);
    viewer_session_changed(session);
}

bool viewer_session_undo(viewer_session *session, bool is_forward, gridstep_error *err)
{
    viewer_session *s = session;
    if (!viewer_undo_can_move(&s->undo, is_forward)) {
        viewer_session_show_note(s, "Nothing to %s", is_forward ? "redo" : "undo");
        return true;
    }
    /* What is undone is kept for redoing, so it has to be there. */
    viewer_session_pause(s);
    const viewer_checkpoint *last = viewer_timeline_last_edit(&s->timeline);
    if (!is_forward && last && last->step > viewer_document_step(s->document) &&
        !viewer_session_restore(s, last, err))
        return false;
    const viewer_document *old = s->document;
    uint64_t fork_step;
    if (!viewer_undo_move(&s->undo, is_forward, &s->document, &fork_step, err)) return false;
    if (old != s->document) {
        s->epoch += !are_alike(old, s->document);
        follow_document(s);
    }
    const uint64_t step = viewer_document_step(s->document);
    if (step == fork_step && step <= s->timeline.end)
        viewer_timeline_fork(&s->timeline, step);
    else
        viewer_timeline_restart(&s->timeline, step);
    change_from(s, fork_step);
    return true;
}

const char *viewer_session_field(const viewer_session *session, uint64_t index)
{
    const viewer_document *d = session->document;
    return index < d->array_count ? cli_field_name(d->sim, index) : NULL;
}
