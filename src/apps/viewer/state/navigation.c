#include "apps/viewer/state/navigation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

static const double speeds[] = {1,   2,    5,    10,   30,    60,    120,   300,
                                600, 1200, 3000, 6000, 12000, 30000, 120000};
enum { LISTED_SPEEDS = BASE_COUNT(speeds), DOUBLINGS = 45 };

enum { PATTERN_SPEED = 30, GRID_SPEED = 60, MODEL_SPEED = 300, SECONDS_TO_STOP = 4 };
enum { MIN_VIEW = 32 };    /* in cells, round a small pattern on the plane */
enum { WHOLE_PIXELS = 6 }; /* the scale from which a model's cells get them too */

enum { MAX_SHRINK = 4, MAX_SOLID_ZOOM = 16 };

#define LONGEST_FRAME 0.04   /* of a volume or a surface that moves, in seconds */
#define DEGREES_ACROSS 200.0 /* that a drag of the view's height turns it by */
/* From straight below to straight above, since the first view is 25 degrees up. */
#define MIN_ELEVATION (-115.0)
#define MAX_ELEVATION 65.0

/* ---- The camera ---- */

static viewer_box box_of(const viewer_ui *ui, const gridstep_region *region)
{
    viewer_box box;
    for (int axis = 0; axis < 2; axis++) {
        box.origin[axis] = region->origin[viewer_grid_axis(&ui->settings.view, axis)];
        box.size[axis] = region->size[viewer_grid_axis(&ui->settings.view, axis)];
    }
    return box;
}

/* A rule's cells get whole pixels, or some would look larger than others. */
static void frame(viewer_ui *ui, viewer_box box, double share)
{
    viewer_view *view = &ui->settings.view;
    viewer_box padded = box;
    if (!ui->info.is_bounded) padded.size[1] = BASE_MAX(box.size[1], MIN_VIEW);
    double scale = viewer_fitting_scale(padded, view->size, share);
    if (scale > (ui->info.states ? 1 : WHOLE_PIXELS)) scale = floor(scale);
    view->camera = viewer_camera_on(box, view->size, scale);
}

void viewer_fit(viewer_ui *ui)
{
    gridstep_view *solid = &ui->settings.view.solid;
    solid->zoom = 1;
    solid->shift[0] = solid->shift[1] = 0;
    const double share = ui->info.states ? 1 : 0.975;
    frame(ui, box_of(ui, &ui->info.stats.extent), ui->info.is_bounded ? share : 0.8);
    ui->is_fitted = true;
}

void viewer_follow(viewer_ui *ui)
{
    const viewer_box live = box_of(ui, &ui->info.stats.live);
    const viewer_view *view = &ui->settings.view;
    if (live.size[0] && !viewer_camera_shows(&view->camera, live, view->size)) frame(ui, live, 0.7);
}

void viewer_set_viewport(viewer_ui *ui, viewer_rect viewport)
{
    viewer_view *view = &ui->settings.view;
    const int dx = view->size[0] / 2 - viewport.w / 2, dy = view->size[1] / 2 - viewport.h / 2;
    const bool is_resized = view->size[0] != viewport.w || view->size[1] != viewport.h;
    ui->viewport = viewport;
    view->size[0] = viewport.w;
    view->size[1] = viewport.h;
    if (!is_resized || !view->epoch) return;
    const gridstep_view solid = view->solid;
    if (ui->is_fitted && ui->info.is_bounded)
        viewer_fit(ui);
    else
        viewer_camera_pan(&view->camera, dx, dy);
    view->solid = solid;
}

void viewer_pan(viewer_ui *ui, int dx, int dy)
{
    gridstep_view *solid = &ui->settings.view.solid;
    if (solid->kind) {
        const double degrees = DEGREES_ACROSS / ui->viewport.h;
        solid->azimuth = remainder(solid->azimuth + dx * degrees, 360);
        solid->elevation =
            BASE_CLAMP(solid->elevation - dy * degrees, MIN_ELEVATION, MAX_ELEVATION);
        return;
    }
    viewer_camera_pan(&ui->settings.view.camera, dx, dy);
    ui->is_fitted = ui->is_following = false;
}

void viewer_shift(viewer_ui *ui, int dx, int dy)
{
    double *shift = ui->settings.view.solid.shift;
    const double side = BASE_MIN(ui->viewport.w, ui->viewport.h);
    shift[0] = BASE_CLAMP(shift[0] + dx / side, -MAX_SOLID_ZOOM, MAX_SOLID_ZOOM);
    shift[1] = BASE_CLAMP(shift[1] + dy / side, -MAX_SOLID_ZOOM, MAX_SOLID_ZOOM);
}

void viewer_zoom(viewer_ui *ui, double scale, int x, int y)
{
    gridstep_view *solid = &ui->settings.view.solid;
    if (solid->kind) {
        const double zoom = solid->zoom * sqrt(scale / ui->settings.view.camera.scale);
        solid->zoom = BASE_CLAMP(zoom, 0.25, MAX_SOLID_ZOOM);
        return;
    }
    viewer_camera_zoom(&ui->settings.view.camera, scale, x - ui->viewport.x, y - ui->viewport.y);
    ui->is_fitted = ui->is_following = false;
}

void viewer_cell_at(const viewer_ui *ui, int x, int y, int64_t cell[3])
{
    const viewer_view *view = &ui->settings.view;
    cell[view->slice_axis] = view->slice_at;
    cell[viewer_grid_axis(view, 0)] = viewer_camera_cell(&view->camera, 0, x - ui->viewport.x);
    cell[viewer_grid_axis(view, 1)] =
        ui->info.axes == 1 ? 0 : viewer_camera_cell(&view->camera, 1, y - ui->viewport.y);
}

/* ---- Speed, colours, fields and slices ---- */

/* HashLife has no top speed, so on the plane the levels go on, and double a frame's steps. */
static double speed_at(const viewer_ui *ui, int level)
{
    if (level < LISTED_SPEEDS) return speeds[BASE_MAX(level, 0)];
    const int doublings = level - LISTED_SPEEDS;
    return ui->info.can_jump && doublings < DOUBLINGS ? ldexp(VIEWER_FRAME_RATE, 12 + doublings)
                                                      : INFINITY;
}

void viewer_change_speed(viewer_ui *ui, int by)
{
    /* One level down from full speed is the one that it has reached. */
    const bool leaves_full = isinf(ui->settings.speed) && by < 0 && ui->info.can_jump;
    const double speed = leaves_full ? fmax(ui->info.steps_per_second, speed_at(ui, LISTED_SPEEDS))
                                     : ui->settings.speed;
    int level = 0;
    while (speed_at(ui, level) < speed) level++;
    ui->settings.speed = speed_at(ui, level + by);
    ui->has_own_speed = true;
}

void viewer_change_palette(viewer_ui *ui, int by)
{
    viewer_view *view = &ui->settings.view;
    const char *present = view->palette ? view->palette : ui->info.palette;
    int count = 0, at = -1;
    for (const char *name; (name = gridstep_palette_name((size_t)count)); count++)
        if (present && strcmp(name, present) == 0) at = count;
    /* A rule's own colours come after the last palette. */
    const int choices = BASE_MAX(count + !ui->info.palette, 1);
    at = ((at < 0 ? count : at) + by + choices) % choices;
    view->palette = gridstep_palette_name((size_t)at);
    viewer_ui_show_note(ui, "Palette: %s", view->palette ? view->palette : "the rule's own");
}

void viewer_set_field(viewer_ui *ui, uint64_t field)
{
    viewer_view *view = &ui->settings.view;
    if (field == view->field) return;
    view->field = field;
    view->range[0] = view->range[1] = 0;
    view->solid.has_level = false;
    ui->pen_value = NAN;
    ui->plot.count = 0;
}

void viewer_change_field(viewer_ui *ui, int by)
{
    const int64_t count = (int64_t)(ui->info.field_count + ui->info.constant_count);
    viewer_set_field(ui, (uint64_t)(((int64_t)ui->settings.view.field + by + count) % count));
}

void viewer_set_slice(viewer_ui *ui, int64_t at)
{
    viewer_view *view = &ui->settings.view;
    const int64_t side = (int64_t)ui->info.stats.extent.size[view->slice_axis];
    view->solid.kind = GRIDSTEP_VIEW_SLICE;
    view->slice_at = BASE_CLAMP(at, 0, side - 1);
    view->cut[0][view->slice_axis] = view->cut[1][view->slice_axis] = view->slice_at;
}

void viewer_set_slice_axis(viewer_ui *ui, int axis)
{
    viewer_view *view = &ui->settings.view;
    view->solid.kind = GRIDSTEP_VIEW_SLICE;
    view->slice_axis = axis;
    view->slice_at = (int64_t)ui->info.stats.extent.size[axis] / 2;
    view->has_cut = false;
    viewer_fit(ui);
}

void viewer_set_solid(viewer_ui *ui, gridstep_view_kind kind)
{
    gridstep_view *solid = &ui->settings.view.solid;
    /* A volume's level is the value that is clear, which makes a poor surface. */
    if (kind != solid->kind) solid->has_level = false;
    solid->kind = kind;
}

void viewer_choose_shrink(viewer_ui *ui)
{
    viewer_view *view = &ui->settings.view;
    const double frames = ui->info.ray_seconds * view->size[0] * view->size[1] / LONGEST_FRAME;
    const bool moves = ui->is_running || ui->drag.button || ui->is_adjusting;
    view->shrink =
        viewer_is_solid(view) && moves ? (int)BASE_CLAMP(ceil(sqrt(frames)), 1, MAX_SHRINK) : 1;
}

static bool find_array(const viewer_info *f, const char *name, uint64_t *index)
{
    for (*index = 0; *index < f->field_count + f->constant_count; ++*index)
        if (strcmp(f->arrays[*index], name) == 0) return true;
    return false;
}

/* The first pair is u and v, or two whose names differ only by an x and a y at the end. */
static void guess_arrows(const viewer_info *f, uint64_t pair[2])
{
    for (pair[0] = 0; pair[0] < f->field_count + f->constant_count; pair[0]++) {
        const char *name = f->arrays[pair[0]];
        const int last = (int)strlen(name) - 1;
        const base_str next = base_strf("%.*s%c", last, name, name[last] + 1);
        if (strchr("xXu", name[last]) && find_array(f, next.text, &pair[1])) return;
    }
    pair[0] = 0;
    pair[1] = f->field_count + f->constant_count > 1;
}

void viewer_toggle_arrows(viewer_ui *ui)
{
    viewer_view *view = &ui->settings.view;
    if (ui->info.axes < 2 || ui->info.field_count + ui->info.constant_count < 2) {
        viewer_ui_show_note(ui, "Arrows need two axes and two fields");
        return;
    }
    view->has_arrows = !view->has_arrows;
    if (view->has_arrows)
        viewer_ui_show_note(ui, "Arrows of %s across and %s down; the sidebar has the other fields",
                            ui->info.arrays[view->arrow_fields[0]],
                            ui->info.arrays[view->arrow_fields[1]]);
    view->solid.kind = GRIDSTEP_VIEW_SLICE;
}

/* ---- A new document ---- */

static double default_speed(const viewer_info *f)
{
    if (f->states)
        return f->is_bounded && f->stats.extent.size[0] > 512 ? GRID_SPEED : PATTERN_SPEED;
    return f->axes == 2 ? MODEL_SPEED : GRID_SPEED;
}

/* The worker has checked these options against the first document. */
static void apply_options(viewer_ui *ui)
{
    const cli_options *o = ui->options;
    viewer_view *view = &ui->settings.view;
    memcpy(view->range, o->save.range, sizeof view->range);
    if (o->save.slice || o->region.size[0] || o->save.scale) view->solid.kind = GRIDSTEP_VIEW_SLICE;
    if (o->save.slice) {
        view->slice_axis = o->save.slice[0] - 'x';
        view->slice_at = strtoll(o->save.slice + 2, NULL, 10);
        viewer_fit(ui);
    }
    if (o->region.size[0] && view->slice_axis == 2) frame(ui, box_of(ui, &o->region), 1);
    if (o->save.scale)
        viewer_zoom(ui, (double)o->save.scale, ui->viewport.x + ui->viewport.w / 2,
                    ui->viewport.y + ui->viewport.h / 2);
    ui->is_fitted &= !o->region.size[0];
    if (ui->info.axes == 3) {
        const gridstep_view_kind kind = o->view.struct_size ? o->view.kind : view->solid.kind;
        view->solid = o->view;
        view->solid.struct_size = sizeof view->solid;
        view->solid.kind = kind;
    }
    if (view->solid.zoom == 0) view->solid.zoom = 1;

    /* The speed is raised so that a distant --steps is reached soon, and with --quit it is
     * unlimited. */
    const uint64_t steps = o->has_until ? o->until - ui->info.step : o->steps;
    const double needed = o->quit ? INFINITY : (double)steps / SECONDS_TO_STOP;
    for (int i = 0; !ui->has_own_speed && ui->settings.speed < needed; i++)
        ui->settings.speed = fmax(ui->settings.speed, speed_at(ui, i));
}

void viewer_reset_view(viewer_ui *ui)
{
    const viewer_info *f = &ui->info;
    viewer_view *view = &ui->settings.view;
    const bool is_first = !view->epoch;
    view->epoch = f->epoch;
    view->field = f->stats_field;
    view->range[0] = view->range[1] = 0;
    view->slice_axis = 2;
    view->slice_at = f->axes == 3 ? (int64_t)f->stats.extent.size[2] / 2 : 0;
    view->solid = *GRIDSTEP_VIEW(.kind = f->axes == 3 ? GRIDSTEP_VIEW_VOLUME : GRIDSTEP_VIEW_SLICE);
    view->has_cut = view->has_arrows = false;
    guess_arrows(f, view->arrow_fields);
    viewer_fit(ui);
    if (!ui->has_own_speed) ui->settings.speed = default_speed(f);
    ui->radius = f->states ? 0 : fmin(ceil((double)f->stats.extent.size[0] / 64), 64);
    ui->pen_value = NAN;
    ui->selection = (gridstep_region){0};
    ui->drag = (viewer_drag){0};
    ui->plot.count = 0;
    ui->scalars.count = 0;
    if (ui->tool == (f->states ? VIEWER_CUT_TOOL : VIEWER_SELECTOR)) ui->tool = VIEWER_PEN;
    free(ui->identity);
    ui->identity = NULL;
    if (is_first && f->epoch == 1) apply_options(ui);
}
