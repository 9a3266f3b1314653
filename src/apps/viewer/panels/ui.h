/* The window's state, as plain data. Events change it (in window/), and the
 * panels draw it. */
#ifndef VIEWER_UI_H
#define VIEWER_UI_H

#include "apps/cli/options.h"
#include "apps/viewer/mailbox.h"
#include "apps/viewer/paint/painter.h"
#include "apps/viewer/panels/plot.h"
#include "apps/viewer/panels/prompt.h"
#include "apps/viewer/panels/toasts.h"

enum { VIEWER_MAX_PENDING_STROKES = 128 };

/* What the pointer is doing while a button is down. */
typedef struct {
    int button;             /* 0 for none */
    viewer_control control; /* the control that it holds, or one for VIEWER_NOTHING on the grid */
    viewer_tool tool;
    bool is_on_grid, has_acted;
    int64_t cell[3]; /* where a selection began, or a stroke has come to */
    double value;    /* that it paints, or has slid to */
} viewer_drag;

/* A stroke that is shown before the worker has made it. */
typedef struct {
    gridstep_stroke stroke;
    uint64_t command;
} viewer_pending_stroke;

typedef struct {
    const cli_options *options;
    viewer_mailbox *mailbox;
    viewer_info info;
    viewer_picture picture;
    viewer_settings settings;
    uint64_t commands_sent;
    bool is_running;        /* as last asked, until the worker has caught up */
    double last_contact_at; /* when the worker last published, or was sent a command */

    viewer_rect viewport; /* where the grid is */
    int cards_width;      /* of the part of it that they lie over */
    bool is_fitted, is_following, has_own_speed;
    bool has_cards, is_full_screen, must_quit;

    int pointer[2];
    viewer_drag drag;
    viewer_tool tool;
    double radius;
    double pen_value; /* the state or value to paint; NaN to choose one that stands out */
    gridstep_region selection;
    viewer_pending_stroke pending_strokes[VIEWER_MAX_PENDING_STROKES];
    size_t pending_stroke_count;

    viewer_dialog dialog;
    viewer_prompt prompt;
    int example;                            /* the one marked in the menu */
    int first_parameter, hidden_parameters; /* where there is no room for all */
    viewer_plot plot;
    viewer_scalar_plots scalars;
    viewer_toasts toasts;
} viewer_ui;

/* Takes the command's text. */
void viewer_ui_send(viewer_ui *ui, viewer_command command);

/* Sends a copy of the text. */
void viewer_ui_send_text(viewer_ui *ui, viewer_command command, const char *text);

void viewer_ui_show_note(viewer_ui *ui, const char *format, ...) BASE_PRINTF(2, 3);

static inline bool viewer_ui_is_ahead(const viewer_ui *ui)
{
    return ui->info.commands_done < ui->commands_sent;
}

/* When to show that the worker is busy; infinite if it has nothing to do. */
double viewer_ui_overdue_at(const viewer_ui *ui);

/* What the pen paints, or the eraser. */
double viewer_ui_pen_value(const viewer_ui *ui, bool is_erasing);

/* The colour that the picture gives to a state or a value. */
viewer_colour viewer_ui_colour(const viewer_ui *ui, double value);

#endif
