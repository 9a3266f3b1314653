/* The window's state, as plain data. Events change it (in window/), and the
 * panels draw it. */
#ifndef VIEWER_UI_H
#define VIEWER_UI_H

#include "apps/cli/options.h"
#include "apps/viewer/mailbox.h"
#include "apps/viewer/paint/kit.h"
#include "apps/viewer/panels/plot.h"
#include "apps/viewer/panels/prompt.h"
#include "apps/viewer/panels/toasts.h"

enum { VIEWER_MAX_ECHOES = 128 };

/* What the pointer is doing while a button is down. */
typedef struct {
    int button;       /* 0 for none */
    viewer_spot spot; /* the control that it holds, or one for VIEWER_NOTHING on the grid */
    viewer_tool tool;
    bool is_on_grid, has_acted;
    int64_t cell[3]; /* where a selection began, or a stroke has come to */
    double value;    /* that it paints, or has slid to */
} viewer_drag;

/* A stroke that is shown before the worker has made it. */
typedef struct {
    gridstep_stroke stroke;
    uint64_t command;
} viewer_echo;

typedef struct {
    const cli_options *options;
    viewer_mailbox *mailbox;
    viewer_facts facts;
    viewer_picture picture;
    viewer_wish wish;
    uint64_t commands_sent;
    bool is_running; /* as last asked, until the worker has caught up */
    double heard_at; /* when the worker last spoke, or was given something to do */

    viewer_rect stage; /* where the grid is */
    int cards_width;   /* of the part of it that they lie over */
    bool is_fitted, is_following, has_own_speed;
    bool has_cards, is_full_screen, must_quit;

    int pointer[2];
    viewer_drag drag;
    viewer_tool tool;
    double radius;
    double ink; /* the state or value to paint; NaN to choose one that stands out */
    gridstep_region selection;
    viewer_echo echoes[VIEWER_MAX_ECHOES];
    size_t echo_count;

    viewer_dialog dialog;
    viewer_prompt prompt;
    int example;                  /* the one marked in the menu */
    int first_knob, hidden_knobs; /* where there is no room for all */
    viewer_plot plot;
    viewer_toasts toasts;
} viewer_ui;

/* Takes the command's text. */
void viewer_ui_send(viewer_ui *ui, viewer_command command);

/* Sends a copy of the text. */
void viewer_ui_send_text(viewer_ui *ui, viewer_command command, const char *text);

void viewer_ui_tell(viewer_ui *ui, const char *format, ...) BASE_PRINTF(2, 3);

/* Takes in the worker's news. False if there was none. */
bool viewer_ui_listen(viewer_ui *ui);

static inline bool viewer_ui_is_ahead(const viewer_ui *ui)
{
    return ui->facts.commands_done < ui->commands_sent;
}

/* When the worker's silence becomes worth a mention; infinite if it has nothing to do. */
double viewer_ui_overdue_at(const viewer_ui *ui);

/* What the pen paints, or the eraser. */
double viewer_ui_ink(const viewer_ui *ui, bool is_erasing);

/* The colour that the picture gives to a state or a value. */
viewer_colour viewer_ui_colour(const viewer_ui *ui, double value);

#endif
