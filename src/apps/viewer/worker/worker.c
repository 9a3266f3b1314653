#include "apps/viewer/worker/worker.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/signals.h"
#include "apps/viewer/worker/edits.h"
#include "apps/viewer/worker/film.h"
#include "apps/viewer/worker/renderer.h"
#include "apps/viewer/worker/saving.h"
#include "apps/viewer/worker/throttle.h"
#include "base/clock.h"
#include "base/numbers.h"

enum { ROWS_A_FRAME = 10 };

/* A step that is reached within this time appears at once, with no picture of those on the way. */
#define UNSEEN_SECONDS 0.25

struct viewer_worker {
    pthread_t thread;
    double started_at;
    viewer_session session;
    viewer_renderer renderer;
    viewer_throttle throttle;
    viewer_film film;
    viewer_settings settings;
    bool is_throttled; /* since it last began to run */
    int status;
};

/* After a new epoch, no step is taken until the window has chosen a view and shown it. */
static bool may_run(const viewer_worker *w)
{
    return w->session.is_running && w->renderer.view.epoch == w->session.epoch;
}

/* A space-time view has a row for every step until that would be too many to follow, and then rows
 * at even intervals, however late the pictures are. */
static uint64_t step(viewer_worker *w, uint64_t steps, bool is_interruptible)
{
    viewer_session *s = &w->session;
    if (w->renderer.lacks_row) viewer_renderer_add_row(&w->renderer, s, &w->settings.view);
    const bool adds_rows = w->renderer.spacetime.count && isfinite(w->throttle.speed);
    const uint64_t stride = viewer_throttle_stride(&w->throttle);
    const uint64_t part = adds_rows ? base_ceil_div(stride, ROWS_A_FRAME) : steps;
    /* A film's frames are evenly spaced too, and it leaves out the way to a goal. */
    const bool is_filmed = w->film.file && s->goal == UINT64_MAX;
    const uint64_t spacing = is_filmed && isfinite(w->throttle.speed) ? stride : steps;
    uint64_t done = 0;
    for (bool goes_on = true; goes_on && done < steps;) {
        const uint64_t before = viewer_document_step(s->document);
        const uint64_t to_frame = BASE_MIN(spacing - done % spacing, steps - done);
        goes_on = viewer_session_step(s, BASE_MIN(part, to_frame), is_interruptible && !is_filmed);
        const uint64_t taken = viewer_document_step(s->document) - before;
        done += taken;
        if (is_filmed && taken && (taken == to_frame || !goes_on))
            viewer_film_add(&w->film, s, &w->settings.view);
        viewer_renderer_add_row(&w->renderer, s, &w->settings.view);
    }
    return done;
}

static void run(viewer_worker *w, bool is_interruptible)
{
    const double began = base_now();
    const double speed = w->session.goal == UINT64_MAX ? w->settings.speed : INFINITY;
    if (!w->is_throttled || w->throttle.speed != speed)
        viewer_throttle_start(&w->throttle, speed, began);
    w->is_throttled = true;
    if (began < viewer_throttle_due_at(&w->throttle)) return;
    const gridstep_sim *sim = w->session.document->sim;
    const gridstep_report before = cli_report_of(sim);
    const uint64_t steps =
        step(w,
             viewer_throttle_batch(&w->throttle, began, w->renderer.cost, before.steps_per_launch,
                                   w->renderer.info.is_tree),
             is_interruptible);
    viewer_throttle_add_batch(&w->throttle, steps,
                              cli_report_of(sim).cell_updates - before.cell_updates, began,
                              base_now());
    if (!w->session.is_running) viewer_session_pause(&w->session);
}

static bool go_to(viewer_worker *w, uint64_t step, gridstep_error *err)
{
    viewer_session *s = &w->session;
    viewer_command_kind next;
    /* A drag along the timeline sends more steps than could be shown. */
    if (viewer_peek(s->mailbox, &next) && next == VIEWER_DO_GO_TO) return true;
    if (!viewer_session_go_to(s, step, err)) return false;
    for (const double end = base_now() + UNSEEN_SECONDS; s->is_running && base_now() < end;) {
        if (viewer_peek(s->mailbox, &next) && next == VIEWER_DO_GO_TO) break;
        run(w, false);
    }
    return true;
}

static bool step_back(viewer_worker *w, bool is_frame, gridstep_error *err)
{
    viewer_session *s = &w->session;
    const uint64_t now = viewer_document_step(s->document), from = s->is_replaying ? s->goal : now;
    const uint64_t past = from - viewer_timeline_first(&s->timeline, now);
    viewer_throttle_start(&w->throttle, w->settings.speed, base_now());
    const uint64_t steps = is_frame ? viewer_throttle_stride(&w->throttle) : 1;
    if (past) return go_to(w, from - BASE_MIN(steps, past), err);
    viewer_session_pause(s);
    viewer_session_show_note(s, "There is no earlier step to go back to");
    return true;
}

static bool step_by_hand(viewer_worker *w, bool is_frame)
{
    viewer_session_pause(&w->session);
    const double began = base_now();
    viewer_throttle_start(&w->throttle, w->settings.speed, began);
    const uint64_t steps = step(w, is_frame ? viewer_throttle_stride(&w->throttle) : 1, false);
    viewer_throttle_add_batch(&w->throttle, steps, 0, began, base_now());
    return true;
}

static bool save_picture(viewer_worker *w, gridstep_error *err)
{
    viewer_view view = w->settings.view;
    view.shrink = 1;
    return view.epoch != w->session.epoch ||
           (viewer_renderer_draw(&w->renderer, &w->session, &view, err) &&
            viewer_save_picture(&w->session, &w->renderer.picture, err));
}

/* A format for one array or a picture gets the one in view, and any other gets all. */
static bool save_as(viewer_worker *w, const char *path, gridstep_error *err)
{
    base_str slice;
    gridstep_save_params params =
        viewer_save_params(&w->renderer, &w->session, &w->settings.view, &slice);
    const gridstep_file_kind kind = gridstep_file_kind_of(path);
    if (kind != GRIDSTEP_FILE_PICTURE)
        params = *GRIDSTEP_SAVE_PARAMS(.field = kind == GRIDSTEP_FILE_ARRAY ? params.field : NULL,
                                       .keep_comments = true);
    return viewer_save_as(&w->session, path, &params, err);
}

static bool execute(viewer_worker *w, const viewer_command *command, gridstep_error *err)
{
    viewer_session *s = &w->session;
    /* A command meant for one document must not be applied to the next. */
    const bool is_late = command->epoch != s->epoch;
    if (command->saves_first && !viewer_save_pending_edits(s, err)) return false;
    switch (command->kind) {
    case VIEWER_DO_RUN:
        viewer_session_pause(s);
        s->is_running = !s->not_finite.status;
        return true;
    case VIEWER_DO_STEP_BACK: return step_back(w, false, err);
    case VIEWER_DO_FRAME_BACK: return step_back(w, true, err);
    case VIEWER_DO_GO_TO: return is_late || go_to(w, command->step, err);
    case VIEWER_DO_STEP: return step_by_hand(w, false);
    case VIEWER_DO_FRAME: return step_by_hand(w, true);
    case VIEWER_DO_RESET: return viewer_reset(s, command, err);
    case VIEWER_DO_UNDO: return viewer_session_undo(s, false, err);
    case VIEWER_DO_REDO: return viewer_session_undo(s, true, err);
    case VIEWER_DO_PAINT: return is_late || viewer_paint(s, command, err);
    case VIEWER_DO_SET_PARAMETER: return is_late || viewer_set_parameter(s, command, err);
    case VIEWER_DO_SOUP: return viewer_soup(s, command, err);
    case VIEWER_DO_COPY: return viewer_copy(s, command, err);
    case VIEWER_DO_ERASE: return is_late || viewer_erase(s, command, err);
    case VIEWER_DO_CUT:
        return is_late || (viewer_copy(s, command, err) && viewer_erase(s, command, err));
    case VIEWER_DO_MOVE: return is_late || viewer_move(s, command, err);
    case VIEWER_DO_FILL: return is_late || viewer_fill_at_random(s, command, err);
    case VIEWER_DO_IDENTIFY: return is_late || viewer_identify(s, command, err);
    case VIEWER_DO_PREVIEW: return viewer_preview_paste(s, command, err);
    case VIEWER_DO_TURN_PASTE: return viewer_turn_paste(s, command, err);
    case VIEWER_DO_PASTE: return viewer_paste(s, command, err);
    case VIEWER_DO_RULE: return viewer_change_rule(s, command, err);
    case VIEWER_DO_OPEN: return viewer_open(s, command, err);
    case VIEWER_DO_RELOAD: return viewer_reload(s, command, err);
    case VIEWER_DO_SAVE: return viewer_save(s, err);
    case VIEWER_DO_SAVE_AS: return is_late || save_as(w, command->text, err);
    case VIEWER_DO_DRAFT: return viewer_check_draft(s, command, err);
    case VIEWER_DO_APPLY: return viewer_apply_draft(s, command, err);
    case VIEWER_DO_SAVE_DRAFT: return viewer_save_model(s, command, err);
    case VIEWER_DO_RECORD:
        viewer_film_end(&w->film, s);
        return !command->text || is_late ||
               viewer_film_begin(&w->film, command->text, s, &w->renderer, &w->settings.view, err);
    case VIEWER_DO_PICTURE: return save_picture(w, err);
    default: s->is_running = false; return true;
    }
}

/* With --quit nobody may be watching, so whatever pauses the run for good ends it. */
static bool is_finished(const viewer_worker *w)
{
    const viewer_session *s = &w->session;
    return s->options->quit &&
           (viewer_document_step(s->document) == s->outputs.stop ||
            cli_report_of(s->document->sim).stopped || s->not_finite.status || s->failure);
}

/* False if it is time to quit. */
static bool execute_all(viewer_worker *w)
{
    viewer_command command;
    while (!is_finished(w) && viewer_next_command(w->session.mailbox, &command)) {
        if (command.kind == VIEWER_DO_QUIT) return false;
        /* The settings may have changed just before the command was sent. */
        w->settings = viewer_wait_for_input(w->session.mailbox, 0);
        gridstep_error err = {0};
        if (!execute(w, &command, &err)) viewer_session_show_error(&w->session, &err);
        if (!w->session.is_running) viewer_session_pause(&w->session);
        viewer_film_follow(&w->film, &w->session);
        viewer_renderer_rewind(&w->renderer, &w->session);
        free(command.text);
        w->renderer.info.commands_done++;
    }
    return !is_finished(w);
}

static void publish(viewer_worker *w)
{
    w->is_throttled &= may_run(w);
    w->renderer.info.steps_per_second = w->is_throttled ? w->throttle.steps_per_second : 0;
    w->renderer.info.updates_per_second = w->is_throttled ? w->throttle.updates_per_second : 0;
    w->renderer.info.is_recording = w->film.file;
    w->renderer.info.frames = w->film.frames;
    viewer_renderer_publish(&w->renderer, &w->session, &w->settings);
}

static void serve(viewer_worker *w)
{
    while (!is_finished(w)) {
        publish(w);
        const double due = w->is_throttled ? viewer_throttle_due_at(&w->throttle) : 0;
        w->settings = viewer_wait_for_input(w->session.mailbox, may_run(w) ? due : INFINITY);
        const uint64_t revision = w->session.revision;
        if (!execute_all(w)) return;
        /* Where batches are long, an edit or a new view is shown before the next one. */
        const bool is_stale = revision != w->session.revision ||
                              !viewer_views_equal(&w->settings.view, &w->renderer.view);
        if (is_stale && may_run(w) && w->renderer.cost > 1.0 / VIEWER_FRAME_RATE / 2) publish(w);
        if (may_run(w)) run(w, true);
    }
}

static void *work(void *worker)
{
    viewer_worker *w = worker;
    gridstep_error err = {0};
    if (viewer_session_open(&w->session, w->started_at, &err)) {
        serve(w);
        viewer_film_end(&w->film, &w->session);
        w->status = viewer_session_finish(&w->session, w->started_at);
    } else {
        w->status = cli_signal() ? CLI_EXIT_SIGNAL + cli_signal() : cli_fail(&err);
    }
    gridstep_error_clear(&err);
    viewer_end(w->session.mailbox);
    viewer_renderer_free(&w->renderer);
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
