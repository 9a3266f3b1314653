#include "apps/viewer/panels/steering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

static const double speeds[] = {1,   2,    5,    10,   30,    60,    120,    300,
                                600, 1200, 3000, 6000, 12000, 30000, 120000, INFINITY};

enum { PATTERN_SPEED = 30, GRID_SPEED = 60, MODEL_SPEED = 300, SECONDS_TO_STOP = 4 };
enum { MIN_VIEW = 32 };    /* in cells, round a small pattern on the plane */
enum { WHOLE_PIXELS = 6 }; /* the scale from which a model's cells get them too */

static bool is_bounded(const viewer_facts *f)
{
    return f->glance.is_bounded[0] && f->glance.is_bounded[1];
}

/* ---- The camera ---- */

static viewer_box box_of(const viewer_ui *ui, const gridstep_region *region)
{
    viewer_box box;
    for (int axis = 0; axis < 2; axis++) {
        box.origin[axis] = region->origin[viewer_grid_axis(&ui->wish.look, axis)];
        box.size[axis] = region->size[viewer_grid_axis(&ui->wish.look, axis)];
    }
    return box;
}

/* A rule's cells get whole pixels, or some would look larger than others. A model stays clear of
 * its cards. */
static void frame(viewer_ui *ui, viewer_box box, double share)
{
    viewer_look *look = &ui->wish.look;
    const int room[2] = {look->size[0] - (ui->facts.states ? 0 : ui->cards_width), look->size[1]};
    viewer_box least = box;
    if (!is_bounded(&ui->facts)) least.size[1] = BASE_MAX(box.size[1], MIN_VIEW);
    double scale = viewer_fitting_scale(least, room, share);
    if (scale > (ui->facts.states ? 1 : WHOLE_PIXELS)) scale = floor(scale);
    const bool is_clear = (double)box.size[0] * scale <= look->size[0] - 2 * ui->cards_width;
    look->camera = viewer_camera_on(box, is_clear ? look->size : room, scale);
}

void viewer_fit(viewer_ui *ui)
{
    const double share = ui->facts.states ? 1 : 0.975;
    frame(ui, box_of(ui, &ui->facts.glance.extent), is_bounded(&ui->facts) ? share : 0.8);
    ui->is_fitted = true;
}

void viewer_follow(viewer_ui *ui)
{
    const viewer_box live = box_of(ui, &ui->facts.glance.live);
    const viewer_look *look = &ui->wish.look;
    if (live.size[0] && !viewer_camera_shows(&look->camera, live, look->size)) frame(ui, live, 0.7);
}

void viewer_set_stage(viewer_ui *ui, viewer_rect stage, int cards_width)
{
    viewer_look *look = &ui->wish.look;
    const int dx = look->size[0] / 2 - stage.w / 2, dy = look->size[1] / 2 - stage.h / 2;
    const bool is_resized =
        look->size[0] != stage.w || look->size[1] != stage.h || cards_width != ui->cards_width;
    ui->cards_width = cards_width;
    ui->stage = stage;
    look->size[0] = stage.w;
    look->size[1] = stage.h;
    if (!is_resized || !look->subject) return;
    if (ui->is_fitted && is_bounded(&ui->facts))
        viewer_fit(ui);
    else
        viewer_camera_pan(&look->camera, dx, dy);
}

void viewer_pan(viewer_ui *ui, int dx, int dy)
{
    viewer_camera_pan(&ui->wish.look.camera, dx, dy);
    ui->is_fitted = ui->is_following = false;
}

void viewer_zoom(viewer_ui *ui, double scale, int x, int y)
{
    viewer_camera_zoom(&ui->wish.look.camera, scale, x - ui->stage.x, y - ui->stage.y);
    ui->is_fitted = ui->is_following = false;
}

void viewer_cell_at(const viewer_ui *ui, int x, int y, int64_t cell[3])
{
    const viewer_look *look = &ui->wish.look;
    cell[look->slice_axis] = look->slice_at;
    cell[viewer_grid_axis(look, 0)] = viewer_camera_cell(&look->camera, 0, x - ui->stage.x);
    cell[viewer_grid_axis(look, 1)] =
        ui->facts.axes == 1 ? 0 : viewer_camera_cell(&look->camera, 1, y - ui->stage.y);
}

/* ---- Speed, colours, fields and slices ---- */

void viewer_change_speed(viewer_ui *ui, int by)
{
    int rung = 0;
    while (speeds[rung] < ui->wish.speed) rung++;
    ui->wish.speed = speeds[BASE_CLAMP(rung + by, 0, (int)BASE_COUNT(speeds) - 1)];
    ui->has_own_speed = true;
}

void viewer_change_palette(viewer_ui *ui, int by)
{
    viewer_look *look = &ui->wish.look;
    const char *present = look->palette ? look->palette : ui->facts.palette;
    int count = 0, at = -1;
    for (const char *name; (name = gridstep_palette_name((size_t)count)); count++)
        if (present && strcmp(name, present) == 0) at = count;
    /* A rule's own colours come after the last palette. */
    const int choices = BASE_MAX(count + !ui->facts.palette, 1);
    at = ((at < 0 ? count : at) + by + choices) % choices;
    look->palette = gridstep_palette_name((size_t)at);
    viewer_ui_tell(ui, "Palette: %s", look->palette ? look->palette : "the rule's own");
}

void viewer_change_field(viewer_ui *ui, int by)
{
    viewer_look *look = &ui->wish.look;
    const int64_t count = (int64_t)ui->facts.field_count;
    if (count < 2) return;
    look->field = (uint64_t)(((int64_t)look->field + by + count) % count);
    look->range[0] = look->range[1] = 0;
    ui->ink = NAN;
    ui->plot.count = 0;
}

void viewer_set_slice(viewer_ui *ui, int64_t at)
{
    viewer_look *look = &ui->wish.look;
    const int64_t side = (int64_t)ui->facts.glance.extent.size[look->slice_axis];
    if (ui->facts.axes == 3) look->slice_at = BASE_CLAMP(at, 0, side - 1);
}

void viewer_turn_slice(viewer_ui *ui)
{
    viewer_look *look = &ui->wish.look;
    if (ui->facts.axes != 3) return;
    look->slice_axis = (look->slice_axis + 2) % 3;
    look->slice_at = (int64_t)ui->facts.glance.extent.size[look->slice_axis] / 2;
    viewer_fit(ui);
}

/* ---- A new subject ---- */

static double usual_speed(const viewer_facts *f)
{
    if (f->states)
        return is_bounded(f) && f->glance.extent.size[0] > 512 ? GRID_SPEED : PATTERN_SPEED;
    return f->axes == 2 ? MODEL_SPEED : GRID_SPEED;
}

/* The worker has checked these options against the first subject. */
static void obey_options(viewer_ui *ui)
{
    const cli_options *o = ui->options;
    viewer_look *look = &ui->wish.look;
    memcpy(look->range, o->save.range, sizeof look->range);
    if (o->save.slice) {
        look->slice_axis = o->save.slice[0] - 'x';
        look->slice_at = strtoll(o->save.slice + 2, NULL, 10);
        viewer_fit(ui);
    }
    if (o->region.size[0] && look->slice_axis == 2) frame(ui, box_of(ui, &o->region), 1);
    if (o->save.scale)
        viewer_zoom(ui, (double)o->save.scale, ui->stage.x + ui->stage.w / 2,
                    ui->stage.y + ui->stage.h / 2);
    ui->is_fitted &= !o->region.size[0];

    /* A far --steps is reached soon, and with --quit as soon as can be. */
    const uint64_t steps = o->has_until ? o->until - ui->facts.step : o->steps;
    const double needed = o->quit ? INFINITY : (double)steps / SECONDS_TO_STOP;
    for (size_t i = 0; !ui->has_own_speed && ui->wish.speed < needed; i++)
        ui->wish.speed = fmax(ui->wish.speed, speeds[i]);
}

void viewer_meet_subject(viewer_ui *ui)
{
    const viewer_facts *f = &ui->facts;
    viewer_look *look = &ui->wish.look;
    const bool is_first = !look->subject;
    look->subject = f->subject;
    look->field = f->glance_field;
    look->range[0] = look->range[1] = 0;
    look->slice_axis = 2;
    look->slice_at = f->axes == 3 ? (int64_t)f->glance.extent.size[2] / 2 : 0;
    viewer_fit(ui);
    if (!ui->has_own_speed) ui->wish.speed = usual_speed(f);
    ui->radius = f->states ? 0 : fmin(ceil((double)f->glance.extent.size[0] / 64), 64);
    ui->ink = NAN;
    ui->selection = (gridstep_region){0};
    ui->drag = (viewer_drag){0};
    ui->plot.count = 0;
    ui->first_knob = 0;
    if (is_first && f->subject == 1) obey_options(ui);
}
