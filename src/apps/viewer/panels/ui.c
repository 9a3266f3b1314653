#include "apps/viewer/panels/ui.h"

#include <SDL.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "apps/viewer/panels/steering.h"
#include "base/clock.h"
#include "base/numbers.h"

#define PATIENCE 0.8

void viewer_ui_send(viewer_ui *ui, viewer_command command)
{
    if (!viewer_ui_is_ahead(ui)) ui->heard_at = base_now();
    viewer_wish_for(ui->mailbox, &ui->wish); /* a command may depend on the speed or the look */
    command.subject = ui->wish.look.subject;
    ui->commands_sent += viewer_send(ui->mailbox, command);
}

void viewer_ui_send_text(viewer_ui *ui, viewer_command command, const char *text)
{
    command.text = strdup(text);
    if (command.text) viewer_ui_send(ui, command);
}

void viewer_ui_tell(viewer_ui *ui, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    viewer_toasts_add(&ui->toasts, text, false);
}

static void forget_echoes(viewer_ui *ui)
{
    size_t kept = 0;
    for (size_t i = 0; i < ui->echo_count; i++)
        if (ui->echoes[i].command > ui->facts.commands_done) ui->echoes[kept++] = ui->echoes[i];
    ui->echo_count = kept;
}

static void take_facts(viewer_ui *ui)
{
    const viewer_facts *f = &ui->facts;
    ui->heard_at = base_now();
    if (!viewer_ui_is_ahead(ui)) ui->is_running = f->is_running;
    if (f->subject != ui->wish.look.subject) viewer_meet_subject(ui);
    if (ui->is_following) viewer_follow(ui);
    if (f->states && ui->ink >= (double)f->states) ui->ink = NAN;
    viewer_plot_rewind(&ui->plot, f->stale_from);
    if (f->glance_field == ui->wish.look.field && !f->is_glance_stale)
        viewer_plot_add(&ui->plot, f->glance_step,
                        f->states ? (double)f->glance.population : f->glance.mean);
    forget_echoes(ui);
}

bool viewer_ui_listen(viewer_ui *ui)
{
    bool has_news = viewer_collect(ui->mailbox, &ui->facts, &ui->picture);
    if (has_news) take_facts(ui);
    for (viewer_notice notice; viewer_next_notice(ui->mailbox, &notice); has_news = true) {
        if (notice.tone != VIEWER_CLIPBOARD)
            viewer_toasts_add(&ui->toasts, notice.text, notice.tone == VIEWER_MISTAKE);
        else if (SDL_SetClipboardText(notice.text) != 0)
            viewer_toasts_add(&ui->toasts, SDL_GetError(), true);
        free(notice.text);
    }
    return has_news;
}

double viewer_ui_overdue_at(const viewer_ui *ui)
{
    if (viewer_ui_is_ahead(ui) || !viewer_looks_equal(&ui->wish.look, &ui->picture.look))
        return ui->heard_at + PATIENCE;
    return ui->is_running ? ui->heard_at + PATIENCE + 1 / ui->wish.speed : INFINITY;
}

double viewer_ui_ink(const viewer_ui *ui, bool is_erasing)
{
    const viewer_facts *f = &ui->facts;
    if (!is_erasing && !isnan(ui->ink)) return ui->ink;
    if (f->states) return !is_erasing;
    /* The mean is the ground, and the end of the range that is farther from it shows best. */
    if (is_erasing) return f->glance.mean;
    return f->range[f->range[1] - f->glance.mean >= f->glance.mean - f->range[0]];
}

viewer_colour viewer_ui_colour(const viewer_ui *ui, double value)
{
    const viewer_facts *f = &ui->facts;
    if (!f->states) value = (value - f->range[0]) / (f->range[1] - f->range[0]) * GRIDSTEP_COLOURS;
    return viewer_opaque(f->colours[value > 0 ? (int)fmin(value, GRIDSTEP_COLOURS - 1) : 0]);
}
