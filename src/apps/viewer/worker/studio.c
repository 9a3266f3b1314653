#include "apps/viewer/worker/studio.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/numbers.h"

/* What the window's thread and the display's server spend on a pixel, in seconds. On a small
 * machine that is taken from stepping too. */
#define SHOWING_A_PIXEL 3e-9
/* While it runs, counting the cells takes at most this share of the time. */
#define GLANCING_SHARE 0.03
#define RULE_PALETTE "ice"
#define GRID_LINES 0x3a425470u

/* A cost rises slowly, since one dear call may have been a kernel's build. */
static double new_cost(double before, double seconds)
{
    return fmin(seconds, 2 * before + 0.001);
}

static bool has_trail(const viewer_session *s)
{
    return cli_report_of(s->document->sim).axes == 1;
}

void viewer_studio_trace(viewer_studio *studio, const viewer_session *session,
                         const viewer_look *look)
{
    studio->lacks_row = false;
    gridstep_error ignored = {0}; /* drawing meets it again */
    if (has_trail(session) && look->subject == session->subject)
        viewer_trail_add(&studio->trail, session->document->sim, look->field, &ignored);
    gridstep_error_clear(&ignored);
}

void viewer_studio_rewind(viewer_studio *studio, viewer_session *session)
{
    const uint64_t from = session->stale_from;
    if (from == UINT64_MAX) return;
    session->stale_from = UINT64_MAX;
    studio->facts.stale_from = BASE_MIN(studio->facts.stale_from, from);
    viewer_trail_rewind(&studio->trail, from);
    studio->lacks_row = true;
}

/* ---- Facts ---- */

static void describe(viewer_facts *f, const viewer_session *s, const char *field)
{
    const viewer_document *d = s->document;
    const gridstep_report report = cli_report_of(d->sim);
    const char *trouble = s->model_mistake.status ? s->model_mistake.message : s->blow_up.message;
    snprintf(f->name, sizeof f->name, "%s", d->name);
    snprintf(f->rule, sizeof f->rule, "%s", report.rule ? report.rule : "");
    snprintf(f->device, sizeof f->device, "%s", report.device);
    snprintf(f->field, sizeof f->field, "%s", field ? field : "");
    snprintf(f->model_path, sizeof f->model_path, "%s", d->is_from_model_file ? d->input : "");
    snprintf(f->trouble, sizeof f->trouble, "%s", trouble ? trouble : "");
    if (report.model)
        f->palette = gridstep_palette_name(0);
    else
        f->palette = gridstep_sim_shape(d->sim).has_colours ? NULL : RULE_PALETTE;
    f->subject = s->subject;
    f->axes = report.axes;
    f->states = report.states;
    f->field_count = report.field_count;
    f->step = report.step;
    f->is_running = s->is_running;
    f->is_edited = d->is_edited;
    f->has_blown_up = s->blow_up.status && !s->model_mistake.status;
    f->knob_count = 0;
    while (viewer_document_knob(d, f->knob_count, &f->knobs[f->knob_count])) f->knob_count++;
}

/* After a failure, such as a blow-up, the last one stands. */
static void glance(viewer_studio *studio, const viewer_session *s, uint64_t field)
{
    viewer_facts *f = &studio->facts;
    const double began = base_now();
    const bool is_same = studio->glance_revision == s->revision && f->glance_field == field;
    if (is_same && (f->glance_step == f->step || (s->is_running && began < studio->next_glance)))
        return;
    gridstep_glance fresh;
    gridstep_error ignored = {0};
    if (gridstep_sim_glance(s->document->sim, viewer_session_field(s, field), &fresh, &ignored)) {
        f->glance = fresh;
        f->glance_step = f->step;
        f->glance_field = field;
        studio->glance_revision = s->revision;
    }
    gridstep_error_clear(&ignored);
    studio->glance_cost = new_cost(studio->glance_cost, base_now() - began);
    studio->next_glance = began + fmin(studio->glance_cost / GLANCING_SHARE, 1);
}

static void probe(viewer_facts *f, const viewer_session *s, const viewer_wish *wish)
{
    gridstep_error ignored = {0};
    for (int axis = 0; axis < 3; axis++) f->probe[axis] = wish->probe[axis];
    if (!gridstep_sim_value(s->document->sim, viewer_session_field(s, wish->look.field), f->probe,
                            &f->probe_value, &ignored))
        f->probe_value = NAN;
    gridstep_error_clear(&ignored);
}

/* ---- Pictures ---- */

static const char *palette_of(const viewer_facts *f, const viewer_look *look)
{
    return look->palette ? look->palette : f->palette;
}

static void choose_range(viewer_studio *studio, const viewer_look *look)
{
    viewer_facts *f = &studio->facts;
    double *range = f->range;
    range[0] = f->glance.min;
    range[1] = f->glance.max;
    if (studio->trail.count) viewer_trail_range(&studio->trail, look, range);
    if (look->range[0] < look->range[1]) {
        range[0] = look->range[0];
        range[1] = look->range[1];
    }
    if (!isfinite(range[0])) range[0] = 0;
    if (!(range[0] < range[1])) range[1] = range[0] + fmax(fabs(range[0]), 1);
}

static bool render(const viewer_session *s, const viewer_facts *f, viewer_picture *picture,
                   gridstep_error *err)
{
    const viewer_look *look = &picture->look;
    const viewer_camera *camera = &look->camera;
    const base_label slice = base_label_of("%c=%" PRId64, 'x' + look->slice_axis, look->slice_at);
    const gridstep_render_params params = {
        .struct_size = sizeof params,
        .size = {(uint64_t)look->size[0], (uint64_t)look->size[1]},
        .origin = {camera->origin[0], camera->origin[1]},
        .offset = {camera->offset[0], camera->offset[1]},
        .scale = camera->scale,
        .palette = palette_of(f, look),
        .off_grid = (uint32_t)VIEWER_OFF_GRID << 8 | 0xff,
        .lines = look->has_lines && camera->scale >= (f->states ? 6 : 16) ? GRID_LINES : 0,
        .field = viewer_session_field(s, look->field),
        .range = {f->states ? 0 : f->range[0], f->states ? 0 : f->range[1]},
        .slice = f->axes == 3 ? slice.text : NULL,
    };
    return gridstep_sim_render(s->document->sim, &params, *picture->pixels,
                               params.size[0] * params.size[1] * sizeof *picture->pixels, NULL,
                               err) == GRIDSTEP_OK;
}

bool viewer_studio_draw(viewer_studio *studio, const viewer_session *session,
                        const viewer_look *look, gridstep_error *err)
{
    viewer_picture *picture = &studio->picture;
    gridstep_sim *sim = session->document->sim;
    void *pixels =
        base_grow(picture->pixels, &picture->capacity,
                  (size_t)look->size[0] * (size_t)look->size[1], sizeof *picture->pixels);
    if (!pixels) return base_out_of_memory(err);
    picture->pixels = pixels;
    picture->look = *look;
    if (!gridstep_sim_colours(sim, palette_of(&studio->facts, look), studio->facts.colours, err) ||
        (has_trail(session) && !viewer_trail_add(&studio->trail, sim, look->field, err)))
        return false;
    choose_range(studio, look);
    if (!has_trail(session)) return render(session, &studio->facts, picture, err);
    viewer_trail_draw(&studio->trail, &studio->facts, picture);
    return true;
}

static bool redraw(viewer_studio *studio, viewer_session *s, const viewer_look *look)
{
    const uint64_t step = studio->facts.step;
    if (viewer_looks_equal(look, &studio->look) && studio->revision == s->revision &&
        studio->step == step)
        return false;
    studio->look = *look;
    studio->revision = s->revision;
    studio->step = step;

    const double began = base_now();
    gridstep_error err = {0};
    const bool ok = viewer_studio_draw(studio, s, look, &err);
    if (!ok && !studio->has_failed) viewer_session_complain(s, &err);
    gridstep_error_clear(&err);
    studio->has_failed = !ok;
    const double cost = base_now() - began + SHOWING_A_PIXEL * look->size[0] * look->size[1];
    studio->cost = new_cost(studio->cost, cost);
    return ok;
}

/* The one that --field names, if this subject has it. */
static uint64_t first_field(const viewer_session *s)
{
    const char *wanted = s->options->save.field, *name;
    for (uint64_t i = 0; wanted && (name = viewer_session_field(s, i)); i++)
        if (strcmp(name, wanted) == 0) return i;
    return 0;
}

void viewer_studio_publish(viewer_studio *studio, viewer_session *session, const viewer_wish *wish)
{
    viewer_facts *f = &studio->facts;
    const bool is_current = wish->look.subject == session->subject;
    const uint64_t field = is_current ? wish->look.field : first_field(session);
    if (f->subject != session->subject) {
        viewer_trail_clear(&studio->trail);
        f->glance_field = field;
        const gridstep_shape shape = gridstep_sim_shape(session->document->sim);
        f->glance = (gridstep_glance){shape.grid, {shape.is_bounded[0], shape.is_bounded[1]}};
    }
    describe(f, session, viewer_session_field(session, field));
    glance(studio, session, field);
    f->is_glance_stale = studio->glance_revision != session->revision;
    f->probe_value = NAN;
    if (is_current) probe(f, session, wish);
    const bool is_new = is_current && redraw(studio, session, &wish->look);
    viewer_publish(session->mailbox, f, is_new ? &studio->picture : NULL);
    f->stale_from = UINT64_MAX;
}

void viewer_studio_free(viewer_studio *studio)
{
    viewer_trail_clear(&studio->trail);
    free(studio->picture.pixels);
}
