#include "apps/viewer/state/ui.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/numbers.h"

#define OVERDUE_SECONDS 0.8

void viewer_ui_free(viewer_ui *ui)
{
    free(ui->picture.pixels);
    free(ui->preview.text);
    free(ui->identity);
    free(ui->question.command.text);
    free(ui->editor.text);
    free(ui->editor.running);
}

static bool changes_cells(viewer_command_kind kind)
{
    return kind == VIEWER_DO_PAINT || kind == VIEWER_DO_PASTE ||
           (kind >= VIEWER_DO_ERASE && kind <= VIEWER_DO_FILL);
}

void viewer_ui_send(viewer_ui *ui, viewer_command command)
{
    if (!viewer_ui_is_ahead(ui)) ui->last_contact_at = base_now();
    viewer_send_settings(ui->mailbox,
                         &ui->settings); /* a command may depend on the speed or the view */
    if (command.kind == VIEWER_DO_RECORD) ui->is_recording = command.text;
    command.epoch = ui->settings.view.epoch;
    ui->commands_sent += viewer_send(ui->mailbox, command);
    if (changes_cells(command.kind)) ui->last_edit = ui->commands_sent;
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

bool viewer_ui_is_aimed(const viewer_ui *ui)
{
    return ui->settings.view.epoch && !viewer_is_solid(&ui->settings.view) &&
           !ui->is_over_widgets && viewer_rect_has(ui->viewport, ui->pointer[0], ui->pointer[1]);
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
    /* The pen paints the end of the range that is farther from the mean. The eraser paints a
     * field's mean, and the other end of a constant, which is likely to be a mask. */
    const bool is_high = f->range[1] - f->stats.mean >= f->stats.mean - f->range[0];
    if (is_erasing && ui->settings.view.field < f->field_count) return f->stats.mean;
    return f->range[is_high != is_erasing];
}

const uint8_t *viewer_ui_colour(const viewer_ui *ui, double value)
{
    const viewer_info *f = &ui->info;
    if (!f->states) value = (value - f->range[0]) / (f->range[1] - f->range[0]) * GRIDSTEP_COLOURS;
    return f->colours[value > 0 ? (int)fmin(value, GRIDSTEP_COLOURS - 1) : 0];
}
