#include "apps/viewer/worker/edits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "apps/viewer/worker/saving.h"

#define DEFAULT_SOUP 0.35
enum { SOUP_ON_THE_PLANE = 256 };

static bool is_rule(const viewer_session *s)
{
    return cli_report_of(s->document->sim).rule != NULL;
}

static bool need_rule(const viewer_session *s, const char *what, gridstep_error *err)
{
    return is_rule(s) || base_invalid(err, "%s is for rules, and this is a model", what);
}

static void begin_change(viewer_session *s)
{
    if (!viewer_undo_push_cells(&s->undo, s->document))
        viewer_session_show_note(s, "This grid is too large to undo a change");
}

/* Ends a change that began with begin_change. An edit at the start's step makes a new start. */
static bool end_change(viewer_session *s, const viewer_command *command, bool ok,
                       gridstep_error *err)
{
    if (!ok && err->status == GRIDSTEP_INVALID) {
        if (!command->continues) viewer_undo_pop(&s->undo);
        return false;
    }
    viewer_document *d = s->document;
    d->is_edited = d->is_freshly_edited = true;
    d->is_start |= viewer_document_step(d) == d->start_step;
    viewer_session_changed(s);
    if (cli_is_model_failure(err->status)) gridstep_error_clear(err); /* it is shown already */
    return !err->status;
}

bool viewer_paint(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    gridstep_stroke stroke = command->stroke;
    stroke.struct_size = sizeof stroke;
    stroke.field = viewer_session_field(session, command->index);
    if (stroke.field && command->index >= cli_report_of(session->document->sim).field_count)
        return command->continues ||
               base_invalid(err, "'%s' is a constant, and only fields can be drawn on",
                            stroke.field);
    if (!command->continues) begin_change(session);
    return end_change(session, command,
                      gridstep_sim_paint(session->document->sim, &stroke, err) == GRIDSTEP_OK, err);
}

bool viewer_set_parameter(viewer_session *session, const viewer_command *command,
                          gridstep_error *err)
{
    viewer_parameter parameter;
    if (!viewer_document_parameter(session->document, command->index, &parameter)) return true;
    if (!command->continues) begin_change(session);
    const gridstep_status status =
        gridstep_sim_set_parameter(session->document->sim, parameter.name, command->value, err);
    return end_change(session, command, status == GRIDSTEP_OK, err);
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
    session->is_running = false;
    if (d->is_start) return true;
    if (!d->start && d->is_edited)
        return base_invalid(err, "this grid is too large to keep its start, so it cannot be reset");
    if (!d->start) return reopen(session, &d->params, err);
    begin_change(session);
    const bool has_diverged = session->has_diverged, ok = viewer_document_rewind(d, err);
    viewer_session_changed(session);
    session->has_diverged = has_diverged;
    return ok;
}

bool viewer_soup(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    viewer_document *d = session->document;
    gridstep_sim_params p = d->params;
    p.seed = session->options->sim.seed + ++session->soups;
    p.has_seed = true;
    if (!is_rule(session)) {
        if (!reopen(session, &p, err)) return false;
        viewer_session_show_note(session, "Started again with seed %" PRIu64, p.seed);
        return true;
    }
    if (p.soup == 0) p.soup = DEFAULT_SOUP;
    for (int axis = 0; axis < 2; axis++)
        if (!d->size[axis] && !p.soup_size[axis]) p.soup_size[axis] = SOUP_ON_THE_PLANE;
    for (int axis = 0; axis < 2 && (p.soup_size[0] || p.soup_size[1]); axis++)
        if (!p.soup_size[axis]) p.soup_size[axis] = d->size[axis];
    begin_change(session);
    if (!end_change(session, command,
                    gridstep_sim_soup(d->sim, p.soup, p.soup_size, p.seed, err) == GRIDSTEP_OK,
                    err))
        return false;
    d->is_start = true;
    d->is_edited = false; /* its seed reproduces it */
    d->start_step = 0;
    session->epoch += !d->size[0] || !d->size[1];
    viewer_session_show_note(session, "A soup of density %g, with seed %" PRIu64, p.soup, p.seed);
    return true;
}

/* ---- Other rules, models and files ---- */

static bool adopt_rule(viewer_session *s, const char *rule, gridstep_error *err)
{
    viewer_document *next;
    if (!need_rule(s, "a rule", err) || !viewer_document_derive(s->document, rule, &next, err))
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
    return adopt_rule(session, command->text, err);
}

bool viewer_open(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    const char *input = command->text;
    if (gridstep_file_kind_of(input) == GRIDSTEP_FILE_RULE) return adopt_rule(session, input, err);
    if (base_is_dash(input)) return base_invalid(err, "name a file or a built-in example");
    const gridstep_sim_params *was = &session->document->params;
    const gridstep_sim_params *params =
        GRIDSTEP_SIM_PARAMS(.input = input, .device = was->device, .strategy = was->strategy,
                            .on_warning = was->on_warning, .user = was->user,
                            .rules_dir = was->rules_dir);
    viewer_document *next;
    if (!viewer_document_open(params, NULL, &next, err)) return false;
    if (!viewer_save_pending_edits(session, err)) {
        viewer_document_close(next);
        return false;
    }
    session->outputs.stop = INT64_MAX;
    viewer_session_replace(session, next, true);
    return true;
}

bool viewer_reload(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    (void)command;
    viewer_document *old = session->document, *next = NULL;
    if (!old->is_from_model_file) return true;
    gridstep_error *error = &session->model_error;
    /* A run cannot continue from NaN, so the corrected model starts afresh. */
    if (!(session->not_finite.status ? viewer_document_open(&old->params, NULL, &next, error)
                                     : viewer_document_derive(old, NULL, &next, error))) {
        cli_name_options_in_error(error);
        cli_print_message("", error->message);
        return true;
    }
    if (memcmp(old->size, next->size, sizeof old->size) != 0) {
        next->is_edited = false; /* the edits do not fit it */
        if (!viewer_save_pending_edits(session, err)) viewer_session_show_error(session, err);
    }
    viewer_session_replace(session, next, false);
    viewer_notify_and_print(session->mailbox, VIEWER_NOTE,
                            base_strf("reloaded %s", next->name).text);
    return true;
}

/* ---- The clipboard ---- */

static const gridstep_region *region_of(const viewer_command *command)
{
    return command->region.size[0] ? &command->region : NULL;
}

bool viewer_copy(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    char *text;
    if (!need_rule(session, "copying", err) ||
        gridstep_sim_rle(session->document->sim, region_of(command), &text, err) != GRIDSTEP_OK)
        return false;
    viewer_notify(session->mailbox, VIEWER_CLIPBOARD, text);
    viewer_session_show_note(session, "Copied %s as RLE",
                             region_of(command) ? "the selection" : "the pattern");
    return true;
}

bool viewer_erase(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    gridstep_sim *sim = session->document->sim;
    gridstep_stats stats = {.struct_size = sizeof stats};
    if (!need_rule(session, "clearing", err) ||
        gridstep_sim_stats(sim, NULL, &stats, err) != GRIDSTEP_OK)
        return false;
    if (!stats.population) return true;
    begin_change(session);
    const gridstep_region *region = region_of(command) ? region_of(command) : &stats.live;
    return end_change(session, command, gridstep_sim_erase(sim, region, err) == GRIDSTEP_OK, err);
}

static bool are_same_rule(const char *a, const char *b)
{
    const size_t length = strcspn(a, ":");
    return length == strcspn(b, ":") && strncasecmp(a, b, length) == 0;
}

/* An empty grid takes the pattern's rule, and keeps its own size. */
static bool match_rule(viewer_session *s, const char *rule, gridstep_error *err)
{
    gridstep_stats stats = {.struct_size = sizeof stats};
    if (!rule || are_same_rule(rule, cli_report_of(s->document->sim).rule)) return true;
    if (gridstep_sim_stats(s->document->sim, NULL, &stats, err) != GRIDSTEP_OK) return false;
    if (stats.population) {
        viewer_session_show_note(s, "The pattern was made for %s; R changes the rule", rule);
        return true;
    }
    char *plain = strndup(rule, strcspn(rule, ":"));
    const bool ok = plain ? adopt_rule(s, plain, err) : base_out_of_memory(err);
    free(plain);
    return ok;
}

bool viewer_paste(viewer_session *session, const viewer_command *command, gridstep_error *err)
{
    gridstep_pattern *pattern;
    if (!need_rule(session, "pasting", err) ||
        gridstep_pattern_parse(command->text, &pattern, err) != GRIDSTEP_OK)
        return false;
    const gridstep_region box = gridstep_pattern_box(pattern);
    int64_t corner[2];
    for (int axis = 0; axis < 2; axis++)
        corner[axis] = command->region.origin[axis] - (int64_t)(box.size[axis] / 2);
    bool ok = match_rule(session, gridstep_pattern_rule(pattern), err);
    if (ok) {
        begin_change(session);
        ok = end_change(
            session, command,
            gridstep_sim_paste(session->document->sim, pattern, corner, err) == GRIDSTEP_OK, err);
    }
    gridstep_pattern_destroy(pattern);
    return ok;
}
