#include "apps/viewer/worker/worker.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/signals.h"
#include "apps/viewer/worker/edits.h"
#include "apps/viewer/worker/pace.h"
#include "apps/viewer/worker/saving.h"
#include "apps/viewer/worker/studio.h"
#include "base/clock.h"
#include "base/numbers.h"

enum { ROWS_A_FRAME = 10 };

struct viewer_worker {
    pthread_t thread;
    double started_at;
    viewer_session session;
    viewer_studio studio;
    viewer_pace pace;
    viewer_wish wish;
    bool is_paced; /* since it last began to run */
    int status;
};

/* Until the window has chosen a look for a new subject and seen it, no step is taken. */
static bool may_run(const viewer_worker *w)
{
    return w->session.is_running && w->studio.look.subject == w->session.subject;
}

/* A space-time view has a row for every step until that would be too many to follow, and then rows
 * at even intervals, however late the pictures are. */
static uint64_t step(viewer_worker *w, uint64_t steps, bool may_give_way)
{
    viewer_session *s = &w->session;
    if (w->studio.lacks_row) viewer_studio_trace(&w->studio, s, &w->wish.look);
    const bool is_traced = w->studio.trail.count && isfinite(w->pace.speed);
    const uint64_t part =
        is_traced ? base_ceil_div(viewer_pace_stride(&w->pace), ROWS_A_FRAME) : steps;
    uint64_t done = 0;
    for (bool goes_on = true; goes_on && done < steps;) {
        const uint64_t before = viewer_document_step(s->document);
        goes_on = viewer_session_step(s, BASE_MIN(part, steps - done), may_give_way);
        done += viewer_document_step(s->document) - before;
        viewer_studio_trace(&w->studio, s, &w->wish.look);
    }
    return done;
}

static void run(viewer_worker *w)
{
    const double began = base_now();
    if (!w->is_paced || w->pace.speed != w->wish.speed)
        viewer_pace_start(&w->pace, w->wish.speed, began);
    w->is_paced = true;
    if (began < viewer_pace_due_at(&w->pace)) return;
    const gridstep_sim *sim = w->session.document->sim;
    const gridstep_report before = cli_report_of(sim);
    const uint64_t steps =
        step(w, viewer_pace_batch(&w->pace, began, w->studio.cost, before.steps_per_launch), true);
    viewer_pace_count(&w->pace, steps, cli_report_of(sim).cell_updates - before.cell_updates, began,
                      base_now());
}

static bool step_by_hand(viewer_worker *w, bool is_frame)
{
    w->session.is_running = false;
    const double began = base_now();
    viewer_pace_start(&w->pace, w->wish.speed, began);
    const uint64_t steps = step(w, is_frame ? viewer_pace_stride(&w->pace) : 1, false);
    viewer_pace_count(&w->pace, steps, 0, began, base_now());
    return true;
}

static bool save_picture(viewer_worker *w, gridstep_error *err)
{
    return w->wish.look.subject != w->session.subject ||
           (viewer_studio_draw(&w->studio, &w->session, &w->wish.look, err) &&
            viewer_save_picture(&w->session, &w->studio.picture, err));
}

static bool obey(viewer_worker *w, const viewer_command *command, gridstep_error *err)
{
    viewer_session *s = &w->session;
    /* What was aimed at one input must not land on the next. */
    const bool is_late = command->subject != s->subject;
    switch (command->verb) {
    case VIEWER_DO_RUN: s->is_running = !s->blow_up.status; return true;
    case VIEWER_DO_STEP: return step_by_hand(w, false);
    case VIEWER_DO_FRAME: return step_by_hand(w, true);
    case VIEWER_DO_RESET: return viewer_reset(s, command, err);
    case VIEWER_DO_UNDO: return viewer_session_undo(s, false, err);
    case VIEWER_DO_REDO: return viewer_session_undo(s, true, err);
    case VIEWER_DO_PAINT: return is_late || viewer_paint(s, command, err);
    case VIEWER_DO_TURN: return is_late || viewer_turn(s, command, err);
    case VIEWER_DO_SOUP: return viewer_soup(s, command, err);
    case VIEWER_DO_COPY: return viewer_copy(s, command, err);
    case VIEWER_DO_ERASE: return is_late || viewer_erase(s, command, err);
    case VIEWER_DO_CUT:
        return is_late || (viewer_copy(s, command, err) && viewer_erase(s, command, err));
    case VIEWER_DO_PASTE: return viewer_paste(s, command, err);
    case VIEWER_DO_RULE: return viewer_change_rule(s, command, err);
    case VIEWER_DO_OPEN: return viewer_open(s, command, err);
    case VIEWER_DO_RELOAD: return viewer_reload(s, command, err);
    case VIEWER_DO_SAVE: return viewer_save(s, err);
    case VIEWER_DO_PICTURE: return save_picture(w, err);
    default: s->is_running = false; return true;
    }
}

/* With --quit nobody may be watching, so whatever pauses the run for good ends it. */
static bool is_finished(const viewer_worker *w)
{
    const viewer_session *s = &w->session;
    return s->options->quit && (viewer_document_step(s->document) == s->records.stop ||
                                s->blow_up.status || s->failure);
}

/* False if it is time to quit. */
static bool obey_all(viewer_worker *w)
{
    viewer_command command;
    while (!is_finished(w) && viewer_next_command(w->session.mailbox, &command)) {
        if (command.verb == VIEWER_DO_QUIT) return false;
        /* The wish may have changed just before the command was sent. */
        w->wish = viewer_await(w->session.mailbox, 0);
        gridstep_error err = {0};
        if (!obey(w, &command, &err)) viewer_session_complain(&w->session, &err);
        viewer_studio_rewind(&w->studio, &w->session);
        free(command.text);
        w->studio.facts.commands_done++;
    }
    return !is_finished(w);
}

static void publish(viewer_worker *w)
{
    w->is_paced &= may_run(w);
    w->studio.facts.steps_per_second = w->is_paced ? w->pace.steps_per_second : 0;
    w->studio.facts.updates_per_second = w->is_paced ? w->pace.updates_per_second : 0;
    viewer_studio_publish(&w->studio, &w->session, &w->wish);
}

static void serve(viewer_worker *w)
{
    while (!is_finished(w)) {
        publish(w);
        const double due = w->is_paced ? viewer_pace_due_at(&w->pace) : 0;
        w->wish = viewer_await(w->session.mailbox, may_run(w) ? due : INFINITY);
        const uint64_t revision = w->session.revision;
        if (!obey_all(w)) return;
        /* Where batches are long, an edit or a new look is shown before the next one. */
        const bool is_stale =
            revision != w->session.revision || !viewer_looks_equal(&w->wish.look, &w->studio.look);
        if (is_stale && may_run(w) && w->studio.cost > 1.0 / VIEWER_FRAME_RATE / 2) publish(w);
        if (may_run(w)) run(w);
    }
}

static void *work(void *worker)
{
    viewer_worker *w = worker;
    gridstep_error err = {0};
    if (viewer_session_open(&w->session, w->started_at, &err)) {
        serve(w);
        w->status = viewer_conclude(&w->session, w->started_at);
    } else {
        w->status = cli_signal() ? CLI_EXIT_SIGNAL + cli_signal() : cli_fail(&err);
    }
    gridstep_error_clear(&err);
    viewer_end(w->session.mailbox);
    viewer_studio_free(&w->studio);
    viewer_session_close(&w->session);
    return NULL;
}

bool viewer_worker_start(const cli_options *options, viewer_mailbox *mailbox, double started_at,
                         viewer_worker **out, gridstep_error *err)
{
    viewer_worker *w = *out = calloc(1, sizeof *w);
    if (!w) return base_out_of_memory(err);
    w->started_at = started_at;
    w->session.options = options;
    w->session.mailbox = mailbox;
    const int failure = pthread_create(&w->thread, NULL, work, w);
    if (!failure) return true;
    free(w);
    return base_fail(err, GRIDSTEP_NO_MEMORY, "cannot start a thread: %s", strerror(failure));
}

int viewer_worker_finish(viewer_worker *worker)
{
    viewer_send(worker->session.mailbox, (viewer_command){VIEWER_DO_QUIT});
    pthread_join(worker->thread, NULL);
    const int status = worker->status;
    free(worker);
    return status;
}
