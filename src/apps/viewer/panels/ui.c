#include "apps/viewer/panels/ui.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/numbers.h"

#define OVERDUE_SECONDS 0.8

void viewer_ui_send(viewer_ui *ui, viewer_command command)
{
    if (!viewer_ui_is_ahead(ui)) ui->last_contact_at = base_now();
    viewer_send_settings(ui->mailbox,
                         &ui->settings); /* a command may depend on the speed or the view */
    command.epoch = ui->settings.view.epoch;
    ui->commands_sent += viewer_send(ui->mailbox, command);
}

void viewer_ui_send_text(viewer_ui *ui, viewer_command command, const char *text)
{
    command.text = strdup(text);
    if (command.text) viewer_ui_send(ui, command);
}

void viewer_ui_show_note(viewer_ui *ui, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    viewer_toasts_add(&ui->toasts, text, false);
}

double viewer_ui_overdue_at(const viewer_ui *ui)
{
    if (viewer_ui_is_ahead(ui) || !viewer_views_equal(&ui->settings.view, &ui->picture.view))
        return ui->last_contact_at + OVERDUE_SECONDS;
    return ui->is_running ? ui->last_contact_at + OVERDUE_SECONDS + 1 / ui->settings.speed
                          : INFINITY;
}

double viewer_ui_pen_value(const viewer_ui *ui, bool is_erasing)
{
    const viewer_info *f = &ui->info;
    if (!is_erasing && !isnan(ui->pen_value)) return ui->pen_value;
    if (f->states) return !is_erasing;
    /* The eraser paints the mean, and the pen the end of the range that is farther from it. */
    if (is_erasing) return f->stats.mean;
    return f->range[f->range[1] - f->stats.mean >= f->stats.mean - f->range[0]];
}

viewer_colour viewer_ui_colour(const viewer_ui *ui, double value)
{
    const viewer_info *f = &ui->info;
    if (!f->states) value = (value - f->range[0]) / (f->range[1] - f->range[0]) * GRIDSTEP_COLOURS;
    return viewer_opaque(f->colours[value > 0 ? (int)fmin(value, GRIDSTEP_COLOURS - 1) : 0]);
}
