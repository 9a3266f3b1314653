/* The window's state, as plain data. The rest of state/ changes it, and the panels draw it. */
#ifndef VIEWER_UI_H
#define VIEWER_UI_H

#include <SDL_keyboard.h>

#include "apps/cli/options.h"
#include "apps/viewer/mailbox.h"
#include "apps/viewer/state/actions.h"
#include "apps/viewer/state/plot.h"
#include "apps/viewer/state/toasts.h"

enum { VIEWER_MAX_PENDING_STROKES = 128 };

typedef struct {
    int x, y, w, h;
} viewer_rect;

/* What the pointer is doing on the grid while a button is down. */
typedef struct {
    int button; /* 0 for none */
    viewer_tool tool;
    bool has_acted, moves_selection;
    int64_t start[3], cell[3]; /* where it began, and where it has come to */
    double value;              /* that it paints */
} viewer_drag;

/* A stroke that is shown before the worker has made it. */
typedef struct {
    gridstep_stroke stroke;
    uint64_t command;
} viewer_pending_stroke;

typedef struct {
    bool is_open, has_focus;
    char *text;       /* NULL until a document is open */
    unsigned version; /* rises when the text is replaced, rather than typed */
    bool is_changed;  /* since it was read or saved */
    char *running;    /* the text of the model that runs */
    bool is_outdated; /* that was replaced by another text than the user's */
} viewer_editor;

/* A command that waits for the user's consent, since it would lose something. */
typedef struct {
    enum { VIEWER_ASK_EDITS, VIEWER_ASK_DRAFT, VIEWER_ASK_REPLACE } about;
    viewer_command command;
} viewer_question;

typedef struct {
    const cli_options *options;
    viewer_mailbox *mailbox;
    viewer_info info;
    viewer_picture picture;
    viewer_settings settings;
    uint64_t commands_sent;
    uint64_t last_edit;            /* what that came to with the last command that changes cells */
    bool is_running, is_recording; /* as last asked, until the worker has caught up */
    double last_contact_at;        /* when the worker last published, or was sent a command */

    viewer_rect viewport; /* where the grid is */
    bool is_fitted, is_following, has_own_speed;
    bool has_sidebar, is_full_screen, must_quit;
    bool is_typing;       /* a dialog or a text field takes the keys */
    bool is_over_widgets; /* the pointer is theirs */
    bool has_menu;        /* open */
    bool is_adjusting;    /* a slider is being dragged */
    SDL_Keysym last_key;  /* that went down, and may be about to make a character */
    bool is_key_held;

    int pointer[2];
    viewer_drag drag;
    viewer_tool tool;
    double radius;
    double pen_value; /* the state or value to paint; NaN to choose one that stands out */
    double density;   /* of a random fill */
    gridstep_region selection;
    viewer_pending_stroke pending_strokes[VIEWER_MAX_PENDING_STROKES];
    size_t pending_stroke_count;
    bool is_pasting;
    viewer_notice preview; /* of that; its text may be NULL */
    char *identity;        /* a VIEWER_IDENTITY, which is empty during the search; or NULL */

    viewer_dialog dialog;
    viewer_question question;
    viewer_editor editor;
    viewer_plot plot;
    viewer_scalar_plots scalars;
    viewer_toasts toasts;
} viewer_ui;

void viewer_ui_free(viewer_ui *ui);

/* Takes the command's text. */
void viewer_ui_send(viewer_ui *ui, viewer_command command);

/* Sends a copy of the text. */
void viewer_ui_send_text(viewer_ui *ui, viewer_command command, const char *text);

void viewer_ui_show_note(viewer_ui *ui, const char *format, ...) BASE_PRINTF(2, 3);

static inline bool viewer_ui_is_ahead(const viewer_ui *ui)
{
    return ui->info.commands_done < ui->commands_sent;
}

static inline bool viewer_rect_has(viewer_rect r, int x, int y)
{
    return x >= r.x && y >= r.y && x < r.x + r.w && y < r.y + r.h;
}

/* Whether the pointer is on some cell of a flat view. */
bool viewer_ui_is_aimed(const viewer_ui *ui);

/* When to show that the worker is busy; infinite if it has nothing to do. */
double viewer_ui_overdue_at(const viewer_ui *ui);

/* What the pen paints, or the eraser. */
double viewer_ui_pen_value(const viewer_ui *ui, bool is_erasing);

/* The red, green and blue that the picture gives to a state or a value. */
const uint8_t *viewer_ui_colour(const viewer_ui *ui, double value);

#endif
