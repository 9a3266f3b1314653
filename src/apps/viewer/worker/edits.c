#include "apps/viewer/worker/edits.h"

#include <inttypes.h>

#include "apps/viewer/worker/arrays.h"
#include "apps/viewer/worker/saving.h"

#define DEFAULT_SOUP 0.35
enum { SOUP_ON_THE_PLANE = 256 };

bool viewer_need_rule(const viewer_session *session, const char *what, gridstep_error *err)
{
    return cli_report_of(session->document->sim).rule ||
           base_invalid(err, "%s is for rules, and this is a model", what);
}

static void keep_for_undo(viewer_session *s)
{
    if (!viewer_undo_push_cells(&s->undo, s->document))
        viewer_session_show_note(s, "This grid is too large to undo a change");
}

bool viewer_begin_edit(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    if (command->continues) return true;
    if (!viewer_save_later_edits(session, err)) return false;
    keep_for_undo(session);
    return true;
}

bool viewer_end_edit(viewer_session *session, const viewer_command *command, bool ok,
                     gridstep_error *err)
{
    viewer_session *s = session;
    if (!ok && err->status == GRIDSTEP_INVALID) {
        if (!command->continues) viewer_undo_pop(&s->undo);
        return false;
    }
    viewer_document *d = s->document;
    d->is_edited = true;
    d->is_start |= viewer_document_step(d) == d->start_step;
    viewer_session_changed(s);
    if (command->kind != VIEWER_DO_SET_PARAMETER) {
        /* A reset keeps the parameters and the constants. */
        const bool is_constant = viewer_array(d->sim, command->index).role == GRIDSTEP_CONSTANT;
        d->has_late_edits = !d->is_start && (d->has_late_edits || !is_constant);
        d->has_drawing = true;
        s->drawn_at = viewer_document_step(d);
    }
    if (cli_is_model_failure(err->status)) gridstep_error_clear(err); /* it is shown already */
    return !err->status;
}

bool viewer_set_parameter(viewer_session *session, const viewer_command *command,
                          gridstep_error *err)
{
    viewer_parameter parameter;
    if (!viewer_document_parameter(session->document, command->index, &parameter)) return true;
    if (!viewer_begin_edit(session, command, err)) return false;
    const gridstep_status status =
        gridstep_sim_set_parameter(session->document->sim, parameter.name, command->value, err);
    return viewer_end_edit(session, command, status == GRIDSTEP_OK, err);
}

/* ---- Starting again ---- */

static bool reopen(viewer_session *s, const gridstep_sim_params *params, gridstep_error *err)
{
    viewer_document *fresh;
    if (!viewer_document_open(params, NULL, &fresh, err)) return false;
    viewer_session_replace(s, fresh, false);
    return true;
}

bool viewer_reset(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    (void)command;
    viewer_document *d = session->document;
    viewer_session_pause(session);
    if (d->is_start) return true;
    if (!d->start && d->is_edited)
        return base_invalid(err, "this grid is too large to keep its start, so it cannot be reset");
    if (!d->start) return reopen(session, &d->params, err);
    keep_for_undo(session);
    const bool has_diverged = session->has_diverged, ok = viewer_document_rewind(d, err);
    viewer_session_changed(session);
    session->has_diverged = has_diverged;
    d->has_late_edits = false;
    return ok;
}

bool viewer_soup(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    viewer_document *d = session->document;
    gridstep_sim_params p = d->params;
    p.seed = session->options->sim.seed + ++session->soups;
    p.has_seed = true;
    if (cli_report_of(d->sim).model) {
        if (!reopen(session, &p, err)) return false;
        viewer_session_show_note(session, "Started again with seed %" PRIu64, p.seed);
        return true;
    }
    if (p.soup == 0) p.soup = DEFAULT_SOUP;
    for (int axis = 0; axis < 2; axis++)
        if (!d->size[axis] && !p.soup_size[axis]) p.soup_size[axis] = SOUP_ON_THE_PLANE;
    for (int axis = 0; axis < 2 && (p.soup_size[0] || p.soup_size[1]); axis++)
        if (!p.soup_size[axis]) p.soup_size[axis] = d->size[axis];
    keep_for_undo(session);
    if (!viewer_end_edit(session, command,
                         gridstep_sim_soup(d->sim, p.soup, p.soup_size, p.seed, err) == GRIDSTEP_OK,
                         err))
        return false;
    d->is_start = true;
    d->is_edited = d->has_drawing = d->has_late_edits = false; /* its seed reproduces it */
    d->start_step = 0;
    session->epoch += !d->size[0] || !d->size[1];
    viewer_session_show_note(session, "A soup of density %g, with seed %" PRIu64, p.soup, p.seed);
    return true;
}
