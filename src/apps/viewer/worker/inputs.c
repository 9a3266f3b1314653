/* The commands that replace the rule, the model or the whole input. */
#include <inttypes.h>
#include <stdlib.h>

#include "apps/viewer/worker/edits.h"
#include "apps/viewer/worker/saving.h"

bool viewer_adopt_rule(viewer_session *session, const char *rule, gridstep_error *err)
{
    viewer_session *s = session;
    viewer_document *next;
    if (!viewer_need_rule(s, "a rule", err) || !viewer_save_later_edits(s, err) ||
        !viewer_document_with_rule(s->document, rule, &next, err))
        return false;
    const gridstep_report was = cli_report_of(s->document->sim), now = cli_report_of(next->sim);
    viewer_session_replace(s, next, false);
    if (now.states < was.states)
        viewer_session_show_note(s,
                                 "Higher states became %" PRIu64 " for %s; Ctrl+Z brings them back",
                                 now.states - 1, now.rule);
    else
        viewer_session_show_note(s, "The rule is now %s", now.rule);
    return true;
}

bool viewer_change_rule(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    return viewer_adopt_rule(session, command->text, err);
}

bool viewer_open(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    const char *input = command->text;
    if (gridstep_file_kind_of(input) == GRIDSTEP_FILE_RULE)
        return viewer_adopt_rule(session, input, err);
    if (base_is_dash(input)) return base_invalid(err, "name a file or a built-in example");
    const gridstep_sim_params *was = &session->document->params;
    const gridstep_sim_params *params =
        GRIDSTEP_SIM_PARAMS(.input = input, .device = was->device, .strategy = was->strategy,
                            .on_warning = was->on_warning, .user = was->user,
                            .rules_dir = was->rules_dir);
    viewer_document *next;
    if (!viewer_document_open(params, NULL, &next, err)) return false;
    if (!viewer_save_pending_edits(session, err) ||
        (session->draft && !viewer_save_draft(session, NULL, err))) {
        viewer_document_close(next);
        return false;
    }
    session->outputs.stop = INT64_MAX;
    gridstep_error_clear(&session->draft_error);
    viewer_session_replace(session, next, true);
    return true;
}

/* ---- Models ---- */

/* The parameters that would open the present model with another text, or with NULL its file's. */
static gridstep_sim_params params_with(const viewer_document *d, const char *text)
{
    gridstep_sim_params params = d->params;
    params.text = text;
    /* A snapshot's text does not say what size it was given. */
    if (d->input && gridstep_file_kind_of(d->input) == GRIDSTEP_FILE_SNAPSHOT)
        memcpy(params.size, d->size, sizeof params.size);
    return params;
}

static bool adopt_model(viewer_session *s, const gridstep_sim_params *params, gridstep_error *err)
{
    viewer_document *old = s->document, *next = NULL;
    if (!viewer_save_later_edits(s, err)) return false;
    /* A run cannot continue from NaN, so the corrected model starts afresh. */
    if (!(s->not_finite.status ? viewer_document_open(params, NULL, &next, err)
                               : viewer_document_with_model(old, params, &next, err))) {
        cli_name_options_in_error(err);
        return false;
    }
    if (s->not_finite.status || memcmp(old->size, next->size, sizeof old->size) != 0 ||
        viewer_document_step(next) != viewer_document_step(old)) {
        next->is_edited = false; /* the edits do not fit it */
        if (!viewer_save_pending_edits(s, err)) viewer_session_show_error(s, err);
    }
    viewer_session_replace(s, next, false);
    return true;
}

bool viewer_reload(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    (void)command;
    (void)err;
    if (!session->document->is_from_model_file) return true;
    const gridstep_sim_params params = params_with(session->document, NULL);
    gridstep_error_clear(&session->model_error);
    if (adopt_model(session, &params, &session->model_error))
        viewer_notify_and_print(session->mailbox, VIEWER_NOTE,
                                base_strf("reloaded %s", session->document->name).text);
    else
        cli_print_message("", session->model_error.message);
    return true;
}

bool viewer_check_draft(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    viewer_session *s = session;
    char *draft = command->text ? strdup(command->text) : NULL;
    if (command->text && !draft) return base_out_of_memory(err);
    free(s->draft);
    s->draft = draft;
    viewer_command_kind next;
    if (viewer_peek(s->mailbox, &next) && next == VIEWER_DO_DRAFT) return true;
    gridstep_sim_params params = params_with(s->document, draft);
    params.on_warning = NULL;
    /* Without such a name, a broken text would be taken for a pattern. */
    const base_str name = base_strf("%.80s.yaml", s->document->name);
    if (!s->document->is_from_model_file) params.input = name.text;
    gridstep_error_clear(&s->draft_error);
    if (draft) gridstep_sim_validate(&params, &s->draft_error);
    cli_name_options_in_error(&s->draft_error);
    return true;
}

bool viewer_apply_draft(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    (void)command;
    if (!session->draft) return true;
    if (session->draft_error.status) return base_invalid(err, "%s", session->draft_error.message);
    const gridstep_sim_params params = params_with(session->document, session->draft);
    if (!adopt_model(session, &params, err)) return false;
    viewer_notify_and_print(session->mailbox, VIEWER_NOTE, "applied the model");
    return true;
}

bool viewer_save_model(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    const viewer_document *d = session->document;
    if (!gridstep_sim_model_text(d->sim)) return base_invalid(err, "a rule has no model to save");
    if (!viewer_save_draft(session, command->text, err)) return false;
    /* Its own file is being watched, and will be read again. */
    if (d->is_from_model_file && strcmp(d->input, command->text) == 0) return true;
    gridstep_sim_params params = params_with(d, NULL);
    params.input = command->text;
    return adopt_model(session, &params, err);
}
