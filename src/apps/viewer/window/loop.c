#include "apps/viewer/window/loop.h"

#include <SDL.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "apps/cli/signals.h"
#include "apps/viewer/panels/gui.h"
#include "apps/viewer/regions.h"
#include "apps/viewer/state/input.h"
#include "apps/viewer/state/navigation.h"
#include "apps/viewer/state/questions.h"
#include "base/clock.h"

/* A mouse may report a thousand times a second, and a title's change wakes the whole desktop. */
#define MIN_FRAME_TIME 0.008
#define MIN_TITLE_TIME 0.25
#define DEFAULT_DENSITY 0.5

typedef struct {
    viewer_display *display;
    viewer_watcher *watcher;
    viewer_ui ui;
    viewer_gui *gui;
    char watched[PATH_MAX];
    double drawn_at, titled_at;
    double draw_at; /* when the window next has something new to show */
} loop;

static void point_at(loop *l, int x, int y)
{
    const float ratio = viewer_display_ratio(l->display);
    viewer_on_motion(&l->ui, (int)((float)x * ratio), (int)((float)y * ratio));
}

static void take_drop(viewer_ui *ui, const SDL_DropEvent *event)
{
    if (event->type == SDL_DROPFILE) viewer_request(ui, VIEWER_DO_OPEN, event->file);
    SDL_free(event->file);
}

/* The widgets are laid out for each event that could change them, so that quick input loses
 * nothing, and meets the dialog that its first key has opened. */
static void on_button(loop *l, const SDL_MouseButtonEvent *event)
{
    const bool is_down = event->type == SDL_MOUSEBUTTONDOWN;
    point_at(l, event->x, event->y);
    viewer_gui_lay_out(l->gui);
    if (!is_down)
        viewer_on_release(&l->ui, event->button);
    else if (!l->ui.is_over_widgets)
        viewer_on_press(&l->ui, event->button);
    viewer_gui_button(l->gui, event->button, is_down);
}

/* False if it changes nothing on the screen. */
static bool dispatch(loop *l, const SDL_Event *event)
{
    viewer_ui *ui = &l->ui;
    switch (event->type) {
    case SDL_QUIT: viewer_do_action(ui, (viewer_action){VIEWER_QUIT}); return true;
    case SDL_KEYDOWN:
        viewer_gui_key(l->gui, event->key.keysym, viewer_on_key(ui, &event->key));
        return true;
    case SDL_TEXTINPUT:
        viewer_gui_text(l->gui, viewer_on_text(ui, event->text.text) ? "" : event->text.text);
        return true;
    case SDL_MOUSEMOTION: point_at(l, event->motion.x, event->motion.y); return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: on_button(l, &event->button); return true;
    case SDL_MOUSEWHEEL:
        viewer_gui_wheel(l->gui, event->wheel.x, event->wheel.y);
        if (!ui->is_over_widgets) viewer_on_wheel(ui, event->wheel.y);
        return true;
    case SDL_DROPFILE:
    case SDL_DROPTEXT: take_drop(ui, &event->drop); return true;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE && !SDL_GetMouseState(NULL, NULL))
            ui->pointer[0] = ui->pointer[1] = -1;
        return true;
    default: return false;
    }
}

static bool take_events(loop *l)
{
    const double wait = fmax(l->draw_at, l->drawn_at + MIN_FRAME_TIME) - base_now();
    const int milliseconds = isinf(wait) ? -1 : (int)ceil(1000 * fmax(wait, 0));
    bool has_changed = false;
    SDL_Event event;
    for (int got = SDL_WaitEventTimeout(&event, milliseconds); got; got = SDL_PollEvent(&event))
        has_changed |= dispatch(l, &event);
    return has_changed;
}

static void watch_model(loop *l)
{
    const char *path = l->ui.info.model_path;
    if (strcmp(path, l->watched) != 0 && !viewer_watcher_watch(l->watcher, path))
        viewer_ui_show_note(&l->ui, "The model's file cannot be watched, so it will not reload");
    memcpy(l->watched, path, sizeof l->watched);
    if (viewer_watcher_saw_change(l->watcher))
        viewer_ui_send(&l->ui, (viewer_command){VIEWER_DO_RELOAD});
}

/* "paused" is said only of what the window shows in full, so that a script can wait for it. */
static void update_title(loop *l, double now)
{
    const viewer_ui *ui = &l->ui;
    const viewer_info *f = &ui->info;
    const bool is_settled = isinf(viewer_ui_overdue_at(ui));
    if (!f->epoch || (ui->is_running && now < l->titled_at + MIN_TITLE_TIME)) return;
    l->titled_at = ui->is_running ? now : 0;
    char title[256];
    snprintf(title, sizeof title, "gridstep - %s%s - step %" PRIu64 "%s", f->name,
             f->is_edited || ui->editor.is_changed ? "*" : "", f->step,
             is_settled ? ", paused" : "");
    viewer_display_set_title(l->display, title);
}

static viewer_cursor cursor_of(const loop *l)
{
    const viewer_ui *ui = &l->ui;
    if (ui->is_over_widgets) return viewer_gui_is_over_text(l->gui) ? VIEWER_BEAM : VIEWER_ARROW;
    const viewer_tool tool = ui->drag.button ? ui->drag.tool : ui->tool;
    const bool moves_selection =
        ui->drag.button
            ? ui->drag.moves_selection
            : tool == VIEWER_SELECTOR && viewer_region_has(&ui->selection, ui->settings.probe);
    const bool moves =
        tool == VIEWER_HAND || moves_selection || viewer_is_solid(&ui->settings.view);
    return moves ? VIEWER_GRAB : VIEWER_CROSS;
}

static void send_settings(viewer_ui *ui)
{
    if (viewer_ui_is_aimed(ui))
        viewer_cell_at(ui, ui->pointer[0], ui->pointer[1], ui->settings.probe);
    viewer_choose_shrink(ui);
    if (ui->settings.view.size[0]) viewer_send_settings(ui->mailbox, &ui->settings);
}

static bool draw(loop *l, double now, gridstep_error *err)
{
    viewer_ui *ui = &l->ui;
    viewer_canvas canvas;
    if (!viewer_display_begin(l->display, &canvas, err)) return false;
    const double next_toast = viewer_toasts_expire(&ui->toasts, now);
    viewer_gui_draw(l->gui, &canvas, viewer_display_density(l->display));
    viewer_display_present(l->display);
    send_settings(ui);
    viewer_display_set_cursor(l->display, cursor_of(l));
    update_title(l, now);
    const double overdue_at = viewer_ui_overdue_at(ui);
    l->draw_at = fmin(next_toast, overdue_at > now ? overdue_at : INFINITY);
    l->drawn_at = now;
    return true;
}

static bool spin(loop *l, gridstep_error *err)
{
    viewer_ui *ui = &l->ui;
    while (!ui->must_quit && !cli_signal() && !viewer_has_ended(ui->mailbox)) {
        const double now = base_now();
        if (now >= fmax(l->draw_at, l->drawn_at + MIN_FRAME_TIME) && !draw(l, now, err))
            return false;
        send_settings(ui);
        const bool is_idle = isinf(viewer_ui_overdue_at(ui));
        if (take_events(l)) l->draw_at = 0;
        if (is_idle) ui->last_contact_at = base_now();
        if (viewer_ui_poll(ui)) l->draw_at = 0;
        if (viewer_gui_has_news(l->gui)) l->draw_at = 0;
        watch_model(l);
        viewer_display_set_full_screen(l->display, ui->is_full_screen);
    }
    return true;
}

bool viewer_loop(const cli_options *options, viewer_display *display, viewer_watcher *watcher,
                 viewer_mailbox *mailbox, gridstep_error *err)
{
    loop *l = calloc(1, sizeof *l);
    if (!l) return base_out_of_memory(err);
    l->display = display;
    l->watcher = watcher;
    viewer_ui *ui = &l->ui;
    ui->options = options;
    ui->mailbox = mailbox;
    ui->settings = (viewer_settings){.view = {.palette = options->save.palette, .has_lines = true},
                                     .speed = VIEWER_FRAME_RATE};
    ui->is_running = !options->paused;
    ui->has_sidebar = true;
    ui->density = DEFAULT_DENSITY;
    ui->info.goal = UINT64_MAX;
    ui->pointer[0] = ui->pointer[1] = -1;
    l->gui = viewer_gui_create(ui, viewer_watcher_notify, watcher);
    const bool ok = draw(l, base_now(), err) && spin(l, err);
    viewer_display_hide(display);
    viewer_gui_destroy(l->gui);
    viewer_ui_free(ui);
    free(l);
    return ok;
}
