#include "apps/viewer/worker/renderer.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/viewer/worker/arrays.h"
#include "apps/viewer/worker/overlays.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/numbers.h"

/* What the window's thread and the display's server spend on a pixel, in seconds. On a small
 * machine that is taken from stepping too. */
#define SHOWING_A_PIXEL 3e-9
/* While it runs, counting the cells takes at most this share of the time. */
#define STATS_TIME_SHARE 0.03
#define GRID_LINES 0x3a425470u

/* An estimate rises slowly, since one slow call may have included building a kernel. */
static double new_cost(double before, double seconds)
{
    return fmin(seconds, 2 * before + 0.001);
}

static bool has_spacetime(const viewer_session *s)
{
    return cli_report_of(s->document->sim).axes == 1;
}

void viewer_renderer_add_row(viewer_renderer *renderer, const viewer_session *session,
                             const viewer_view *view)
{
    renderer->lacks_row = false;
    gridstep_error ignored = {0}; /* drawing reports the same error */
    if (has_spacetime(session) && view->epoch == session->epoch)
        viewer_spacetime_add(&renderer->spacetime, session->document->sim, view->field, &ignored);
    gridstep_error_clear(&ignored);
}

void viewer_renderer_rewind(viewer_renderer *renderer, viewer_session *session)
{
    const uint64_t from = session->stale_from;
    if (from == UINT64_MAX) return;
    session->stale_from = UINT64_MAX;
    renderer->info.stale_from = BASE_MIN(renderer->info.stale_from, from);
    viewer_spacetime_rewind(&renderer->spacetime, from);
    renderer->lacks_row = true;
}

/* ---- Info ---- */

static void list_scalars(viewer_info *f, const gridstep_sim *sim)
{
    cli_scalar scalar;
    f->scalar_count = 0;
    for (uint64_t i = 0; cli_next_scalar(sim, &i, &scalar); f->scalar_count++) {
        if (f->scalar_count >= VIEWER_MAX_SCALARS) continue;
        viewer_parameter *own = &f->scalars[f->scalar_count];
        *own = (viewer_parameter){.value = scalar.value, .is_whole = scalar.is_whole};
        snprintf(own->name, sizeof own->name, "%s", scalar.name);
    }
}

static void list_formats(viewer_info *f, gridstep_sim *sim)
{
    gridstep_format format;
    f->formats = 0;
    for (size_t i = 0; i < 64 && gridstep_format_at(i, &format); i++) {
        const base_str name = base_strf("a%s", format.extension);
        if (gridstep_sim_check_save(sim, name.text, NULL, NULL, NULL) == GRIDSTEP_OK)
            f->formats |= UINT64_C(1) << i;
    }
}

static void describe_time(viewer_info *f, const viewer_session *s)
{
    f->step = viewer_document_step(s->document);
    f->timeline[0] = viewer_timeline_first(&s->timeline, f->step);
    f->timeline[1] = BASE_MAX(s->timeline.end, f->step);
    f->start_step = s->document->start_step;
    f->goal = s->goal;
    f->is_running = s->is_running;
    f->probe_count = s->probes.count;
    memcpy(f->probes, s->probes.of, f->probe_count * sizeof *f->probes);
}

static void describe(viewer_info *f, const viewer_session *s)
{
    const viewer_document *d = s->document;
    const gridstep_report report = cli_report_of(d->sim);
    const char *error_text = s->model_error.status ? s->model_error.message : s->not_finite.message;
    snprintf(f->name, sizeof f->name, "%s", d->name);
    snprintf(f->rule, sizeof f->rule, "%s", report.rule ? report.rule : "");
    snprintf(f->device, sizeof f->device, "%s",
             strcmp(report.strategy, "hashlife") == 0 ? "HashLife" : report.device);
    for (uint64_t i = 0; i < BASE_MAX(d->array_count, 1); i++)
        snprintf(f->arrays[i], sizeof *f->arrays, "%s",
                 report.rule ? "" : viewer_session_field(s, i));
    snprintf(f->draft_error, sizeof f->draft_error, "%s",
             s->draft_error.status ? s->draft_error.message : "");
    snprintf(f->model_path, sizeof f->model_path, "%s", d->is_from_model_file ? d->input : "");
    snprintf(f->error_text, sizeof f->error_text, "%s", error_text ? error_text : "");
    if (report.model)
        f->palette = gridstep_palette_name(0);
    else
        f->palette = report.has_colours ? NULL : VIEWER_RULE_PALETTE;
    f->epoch = s->epoch;
    f->axes = report.axes;
    f->is_bounded = report.is_bounded[0] && report.is_bounded[1];
    f->is_tree = strcmp(report.strategy, "hashlife") == 0;
    f->can_jump = report.can_jump;
    f->states = report.states;
    f->field_count = report.field_count;
    f->constant_count = d->array_count - report.field_count;
    f->grid = report.grid;
    memcpy(f->spacing, report.spacing, sizeof f->spacing);
    f->is_stopped = report.stopped;
    f->is_edited = d->is_edited;
    f->has_drawing = d->is_edited && d->has_drawing;
    f->has_late_edits = d->is_edited && d->has_late_edits;
    f->has_preview = s->to_paste;
    f->is_draft_saved = !s->draft;
    f->is_not_finite = s->not_finite.status && !s->model_error.status;
    f->parameter_count = 0;
    while (viewer_document_parameter(d, f->parameter_count, &f->parameters[f->parameter_count]))
        f->parameter_count++;
    list_scalars(f, d->sim);
    describe_time(f, s);
}

static double population_of(gridstep_sim *sim, const gridstep_stats *stats)
{
    gridstep_exact exact = {.struct_size = sizeof exact};
    const bool is_past =
        stats->population == UINT64_MAX && gridstep_sim_exact(sim, &exact, NULL) == GRIDSTEP_OK;
    return is_past ? fmin(strtod(exact.population, NULL), DBL_MAX) : (double)stats->population;
}

/* Updates the statistics. After a failure, such as a NaN, the previous ones stay. */
static void update_stats(viewer_renderer *renderer, const viewer_session *s, uint64_t field)
{
    viewer_info *f = &renderer->info;
    const double began = base_now();
    const bool is_same = renderer->stats_revision == s->revision && f->stats_field == field;
    if (is_same && (f->stats_step == f->step || (s->is_running && began < renderer->next_stats)))
        return;
    gridstep_stats fresh = {.struct_size = sizeof fresh};
    gridstep_error ignored = {0};
    if (gridstep_sim_stats(s->document->sim, viewer_session_field(s, field), &fresh, &ignored) ==
        GRIDSTEP_OK) {
        f->stats = fresh;
        f->population = population_of(s->document->sim, &fresh);
        f->stats_step = f->step;
        f->stats_field = field;
        renderer->stats_revision = s->revision;
    }
    gridstep_error_clear(&ignored);
    renderer->stats_cost = new_cost(renderer->stats_cost, base_now() - began);
    renderer->next_stats = began + fmin(renderer->stats_cost / STATS_TIME_SHARE, 1);
}

/* ---- Pictures ---- */

static const char *palette_of(const viewer_info *f, const viewer_view *view)
{
    return view->palette ? view->palette : f->palette;
}

static void choose_range(viewer_renderer *renderer, const viewer_view *view)
{
    viewer_info *f = &renderer->info;
    double *range = f->range;
    range[0] = f->stats.min;
    range[1] = f->stats.max;
    if (renderer->spacetime.count) viewer_spacetime_range(&renderer->spacetime, view, range);
    if (view->range[0] < view->range[1]) {
        range[0] = view->range[0];
        range[1] = view->range[1];
    }
    if (!isfinite(range[0])) range[0] = 0;
    if (!(range[0] < range[1])) range[1] = range[0] + fmax(fabs(range[0]), 1);
}

gridstep_save_params viewer_save_params(const viewer_renderer *renderer,
                                        const viewer_session *session, const viewer_view *view,
                                        base_str *slice)
{
    const viewer_info *f = &renderer->info;
    *slice = base_strf("%c=%" PRId64, 'x' + view->slice_axis, view->slice_at);
    return *GRIDSTEP_SAVE_PARAMS(.palette = palette_of(f, view),
                                 .field = viewer_session_field(session, view->field),
                                 .range = {view->range[0], view->range[1]},
                                 .slice =
                                     f->axes == 3 && !viewer_is_solid(view) ? slice->text : NULL,
                                 .view = viewer_is_solid(view) ? &view->solid : NULL);
}

static bool render(const viewer_session *s, viewer_info *f, viewer_picture *picture,
                   gridstep_error *err)
{
    const viewer_view *view = &picture->view;
    const viewer_camera *camera = &view->camera;
    const base_str slice = base_strf("%c=%" PRId64, 'x' + view->slice_axis, view->slice_at);
    const gridstep_render_params params = {
        .struct_size = sizeof params,
        .size = {(uint64_t)picture->size[0], (uint64_t)picture->size[1]},
        .origin = {camera->origin[0], camera->origin[1]},
        .offset = {camera->offset[0], camera->offset[1]},
        .scale = camera->scale,
        .palette = palette_of(f, view),
        .off_grid = (uint32_t)VIEWER_OFF_GRID << 8 | 0xff,
        .lines = view->has_lines && camera->scale >= (f->states ? 6 : 16) ? GRID_LINES : 0,
        .field = viewer_session_field(s, view->field),
        .range = {f->states ? 0 : f->range[0], f->states ? 0 : f->range[1]},
        .slice = f->axes == 3 ? slice.text : NULL,
        .view = viewer_is_solid(view) ? &view->solid : NULL,
    };
    const uint64_t pixels = params.size[0] * params.size[1];
    const double began = base_now();
    gridstep_rendering shown = {.struct_size = sizeof shown};
    if (gridstep_sim_render(s->document->sim, &params, *picture->pixels,
                            pixels * sizeof *picture->pixels, &shown, err) != GRIDSTEP_OK)
        return false;
    f->level = shown.level;
    if (params.view) f->ray_seconds = (base_now() - began) / (double)pixels;
    return true;
}

bool viewer_renderer_draw(viewer_renderer *renderer, const viewer_session *session,
                          const viewer_view *view, gridstep_error *err)
{
    viewer_picture *picture = &renderer->picture;
    gridstep_sim *sim = session->document->sim;
    void *pixels =
        base_grow(picture->pixels, &picture->capacity,
                  (size_t)view->size[0] * (size_t)view->size[1], sizeof *picture->pixels);
    if (!pixels) return base_out_of_memory(err);
    picture->pixels = pixels;
    picture->view = *view;
    for (int axis = 0; axis < 2; axis++)
        picture->size[axis] = BASE_MAX(view->size[axis] / BASE_MAX(view->shrink, 1), 1);
    viewer_sample_cut(sim, picture);
    viewer_sample_arrows(sim, picture);
    if (gridstep_sim_colours(sim, palette_of(&renderer->info, view), renderer->info.colours, err) !=
            GRIDSTEP_OK ||
        (has_spacetime(session) &&
         !viewer_spacetime_add(&renderer->spacetime, sim, view->field, err)))
        return false;
    choose_range(renderer, view);
    if (!has_spacetime(session)) return render(session, &renderer->info, picture, err);
    viewer_spacetime_draw(&renderer->spacetime, &renderer->info, picture);
    return true;
}

static bool redraw(viewer_renderer *renderer, viewer_session *s, const viewer_view *view)
{
    const uint64_t step = renderer->info.step;
    if (viewer_views_equal(view, &renderer->view) && renderer->revision == s->revision &&
        renderer->step == step)
        return false;
    renderer->view = *view;
    renderer->revision = s->revision;
    renderer->step = step;

    const double began = base_now();
    gridstep_error err = {0};
    const bool ok = viewer_renderer_draw(renderer, s, view, &err);
    if (!ok && !renderer->has_failed) viewer_session_show_error(s, &err);
    gridstep_error_clear(&err);
    renderer->has_failed = !ok;
    const double cost = base_now() - began + SHOWING_A_PIXEL * view->size[0] * view->size[1];
    renderer->cost = new_cost(renderer->cost, cost);
    return ok;
}

/* The field or constant that --field names, if this document has it, or else 0. */
static uint64_t first_field(const viewer_session *s)
{
    const char *wanted = s->options->save.field, *name;
    for (uint64_t i = 0; wanted && (name = viewer_session_field(s, i)); i++)
        if (strcmp(name, wanted) == 0) return i;
    return 0;
}

void viewer_renderer_publish(viewer_renderer *renderer, viewer_session *session,
                             const viewer_settings *settings)
{
    viewer_info *f = &renderer->info;
    const bool is_current = settings->view.epoch == session->epoch;
    const uint64_t field = is_current ? settings->view.field : first_field(session);
    if (f->epoch != session->epoch) {
        viewer_spacetime_clear(&renderer->spacetime);
        f->stats_field = field;
        f->population = 0;
        f->stats = (gridstep_stats){.extent = cli_report_of(session->document->sim).grid};
    }
    if (renderer->revision != session->revision) list_formats(f, session->document->sim);
    describe(f, session);
    update_stats(renderer, session, field);
    f->is_stats_stale = renderer->stats_revision != session->revision;
    memcpy(f->probe, settings->probe, sizeof f->probe);
    f->probe_value = is_current ? viewer_value_at(session->document->sim, field, f->probe) : NAN;
    const bool is_new = is_current && redraw(renderer, session, &settings->view);
    viewer_publish(session->mailbox, f, is_new ? &renderer->picture : NULL);
    f->stale_from = UINT64_MAX;
}

void viewer_renderer_free(viewer_renderer *renderer)
{
    viewer_spacetime_clear(&renderer->spacetime);
    free(renderer->picture.pixels);
}
