/* Applies what the worker has published to the window's state. */
#include <SDL.h>
#include <math.h>
#include <stdlib.h>

#include "apps/viewer/state/editor.h"
#include "apps/viewer/state/input.h"
#include "apps/viewer/state/navigation.h"
#include "base/clock.h"

static void forget_pending_strokes(viewer_ui *ui)
{
    size_t kept = 0;
    for (size_t i = 0; i < ui->pending_stroke_count; i++)
        if (ui->pending_strokes[i].command > ui->info.commands_done)
            ui->pending_strokes[kept++] = ui->pending_strokes[i];
    ui->pending_stroke_count = kept;
}

static void apply_info(viewer_ui *ui)
{
    const viewer_info *f = &ui->info;
    ui->last_contact_at = base_now();
    if (!viewer_ui_is_ahead(ui)) {
        ui->is_running = f->is_running;
        ui->is_recording = f->is_recording;
        ui->is_pasting &= f->has_preview;
    }
    if (f->epoch != ui->settings.view.epoch) viewer_reset_view(ui);
    /* An edited model may have fewer constants. */
    const uint64_t arrays = f->field_count + f->constant_count;
    if (arrays && ui->settings.view.field >= arrays) viewer_set_field(ui, 0);
    if (ui->is_following) viewer_follow(ui);
    if (f->states && ui->pen_value >= (double)f->states) ui->pen_value = NAN;
    viewer_plot_rewind(&ui->plot, f->stale_from);
    if (f->stats_field == ui->settings.view.field && !f->is_stats_stale)
        viewer_plot_add(&ui->plot, f->stats_step, f->states ? f->population : f->stats.mean);
    viewer_scalar_plots_add(&ui->scalars, f);
    forget_pending_strokes(ui);
}

/* Takes the notice's text. */
static void apply_notice(viewer_ui *ui, viewer_notice notice)
{
    char *unused = notice.text;
    switch (notice.kind) {
    case VIEWER_CLIPBOARD:
        if (SDL_SetClipboardText(notice.text) != 0)
            viewer_toasts_add(&ui->toasts, SDL_GetError(), true);
        break;
    case VIEWER_IDENTITY:
        /* An empty one ends a search that gave nothing. */
        free(ui->identity);
        ui->identity = *notice.text ? notice.text : NULL;
        if (ui->identity) return;
        break;
    case VIEWER_MODEL_TEXT: viewer_editor_follow(ui, notice.text); return;
    case VIEWER_PREVIEW:
        unused = ui->preview.text;
        ui->preview = notice;
        break;
    default: viewer_toasts_add(&ui->toasts, notice.text, notice.kind == VIEWER_ERROR);
    }
    free(unused);
}

bool viewer_ui_poll(viewer_ui *ui)
{
    bool has_updates = viewer_collect(ui->mailbox, &ui->info, &ui->picture);
    if (has_updates) apply_info(ui);
    for (viewer_notice notice; viewer_next_notice(ui->mailbox, &notice); has_updates = true)
        apply_notice(ui, notice);
    if (has_updates) viewer_editor_follow(ui, NULL);
    return has_updates;
}
